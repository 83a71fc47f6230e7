"""One function for each shipped data set."""

from slr_widgets.data.dataset import Dataset

from .tables import table


def followers() -> Dataset:
    """Followers against videos posted: 14 points, for working with a table of sums.

    The published example gives only ten follower counts. The last four here are a
    reconstruction, one of many that yield its slope and intercept.
    """
    return table("followers").pair("videos", "followers")


def three_points() -> Dataset:
    """(1, 2), (2, 1) and (4, 3), whose line is ŷ = 1 + (3/7)x."""
    return table("three_points").pair("x", "y")


def four_points() -> Dataset:
    """(−2, −3), (−1, −1), (1, 2) and (4, 3), whose line is ŷ = −5/21 + (41/42)x."""
    return table("four_points").pair("x", "y")


def five_points() -> Dataset:
    """Five points with whole-number means and residuals, whose line is ŷ = 14 + 4x."""
    return table("five_points").pair("x", "y")


def cars() -> Dataset:
    """Stopping distance (ft) against speed (mph) for 50 cars of the 1920s."""
    return table("cars").pair("speed", "stopping distance")


def iris(x: str = "sepal width", y: str = "sepal length") -> Dataset:
    """Two measurements (cm) of 150 iris flowers, grouped by species.

    Parameters
    ----------
    x, y : {"sepal length", "sepal width", "petal length", "petal width"}
    """
    return table("iris").pair(x, y)


def anscombe(which: int | str = 1) -> Dataset:
    """One of Anscombe's four sets of 11 points, which share a line and look nothing alike.

    Parameters
    ----------
    which : {1, 2, 3, 4, "I", "II", "III", "IV"}
    """
    numerals = {"1": "I", "2": "II", "3": "III", "4": "IV"}
    return table("anscombe", numerals.get(str(which), str(which))).pair("x", "y")


def datasaurus(shape: str = "dino") -> Dataset:
    """One of 13 pictures of 142 points, all with nearly the same means, spreads and r.

    Parameters
    ----------
    shape : str
        "dino", "away", "h_lines", "v_lines", "x_shape", "star", "high_lines", "dots",
        "circle", "bullseye", "slant_up", "slant_down" or "wide_lines".
    """
    return table("datasaurus", shape).pair("x", "y")


def galton() -> Dataset:
    """The heights (in) of 928 adult children against the mean height of their parents.

    Heights are binned, so up to 48 points share a spot. Galton multiplied women's heights by 1.08.
    """
    return table("galton").pair("mid-parent height", "child height")


def penguins(x: str = "flipper length", y: str = "body mass") -> Dataset:
    """Two measurements of 342 Antarctic penguins, grouped by species.

    Two more birds were not measured, and are counted in ``dropped``.

    Parameters
    ----------
    x, y : {"bill length", "bill depth", "flipper length", "body mass"}
        Lengths are in mm and mass is in g.
    """
    return table("penguins").pair(x, y)


def florida() -> Dataset:
    """Votes for Buchanan against votes for Bush in 2000, in Florida's 67 named counties.

    These are the counts that textbooks use, not the final ones.
    """
    return table("florida").pair("Bush votes", "Buchanan votes")


def engel() -> Dataset:
    """Food spending against income, in francs a year, for 235 Belgian households in the 1850s."""
    return table("engel").pair("income", "food spending")


def co2() -> Dataset:
    """Weekly CO₂ (ppm) at Mauna Loa from 1958 to 2001, with dates as x.

    Day 0 is 1958-03-29. The 59 weeks with no reading are counted in ``dropped``.
    """
    return table("co2").pair("date", "CO₂")
