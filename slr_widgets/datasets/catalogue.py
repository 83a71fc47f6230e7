"""The shipped data sets by title, for a menu."""

from collections.abc import Callable
from dataclasses import dataclass

from slr_widgets.data.dataset import Dataset

from . import loaders
from .tables import Table, table


@dataclass(frozen=True)
class Example:
    """One entry of the catalogue: a loader function and its arguments."""

    function: Callable[..., Dataset]
    arguments: tuple[str, ...] = ()

    def load(self) -> Dataset:
        """Load the default pair of columns. Its labels are column names of `table`."""
        return self.function(*self.arguments)

    def table(self) -> Table:
        """Load every column."""
        return table(self.function.__name__, *self.arguments)

    def code(self, x: str | None = None, y: str | None = None) -> str:
        """Return Python code that loads the columns `x` and `y`, or the default ones."""
        default, name = self.load(), self.function.__name__
        x, y = x or default.x_label, y or default.y_label
        if (x, y) == (default.x_label, default.y_label):
            return f"slr.datasets.{name}({_format_arguments(*self.arguments)})"
        table_call = f"slr.datasets.table({_format_arguments(name, *self.arguments)})"
        return f"{table_call}.pair({_format_arguments(x, y)})"


def _format_arguments(*arguments: str) -> str:
    return ", ".join(map(repr, arguments))


CATALOGUE = {
    "Cars: stopping distance and speed": Example(loaders.cars),
    "Penguins: body measurements": Example(loaders.penguins),
    "Iris: flower measurements": Example(loaders.iris),
    "Galton: heights of parents and children": Example(loaders.galton),
    "Florida: votes by county in 2000": Example(loaders.florida),
    "Engel: food spending and income": Example(loaders.engel),
    "Mauna Loa: weekly CO₂": Example(loaders.co2),
    "Anscombe I: a plain cloud": Example(loaders.anscombe, ("I",)),
    "Anscombe II: a curve": Example(loaders.anscombe, ("II",)),
    "Anscombe III: one outlier": Example(loaders.anscombe, ("III",)),
    "Anscombe IV: one point sets the slope": Example(loaders.anscombe, ("IV",)),
    "Datasaurus": Example(loaders.datasaurus, ("dino",)),
    "Worked example: videos and followers": Example(loaders.followers),
    "Worked example: three points": Example(loaders.three_points),
    "Worked example: four points": Example(loaders.four_points),
    "Worked example: five points": Example(loaders.five_points),
}
