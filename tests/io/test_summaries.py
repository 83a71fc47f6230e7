"""Rows of totals and means are excluded, and rows of data never are."""

import random
import statistics

import pytest

from slr_widgets import read_data
from slr_widgets.io import AmbiguityError

X, Y = [0.5, 2, 3.25, 4, 6.5], [12.5, 18, 21.5, 30, 41.25]
ROWS = [f"{x},{y}" for x, y in zip(X, Y, strict=True)]
PLAIN = "x,y\n" + "".join(f"{row}\n" for row in ROWS)
NAMED = "plant,x,y\n" + "".join(f"p{index},{row}\n" for index, row in enumerate(ROWS))
NAMES = ["Max", "Min", "Total", "Sum", "SOM", "SD", "Mean", "N", "Média", "Total Wine", "Range"]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (NAMED + "Total,16.25,123.25\n", "Total"),
        (NAMED + ",,\nSumma,16.25,123.25\nMedel,3.3,24.7\n", "Medel"),
        (NAMED.replace("p0", "Total,16.25,123.25\np0"), "Total"),
        (NAMED.replace("p2", "A total,2.5,30.5\np2") + "B total,13.75,92.75\n", "B total"),
        (NAMED.replace("p2", "Subtotal,2.5,30.5\np2"), "Subtotal"),
        (PLAIN + "Total,123.25\n", "Total"),
        (NAMED + "Mean,3.25,24.65\nMedian,3.25,21.5\nMax,6.5,41.25\n", "Max"),
        (NAMED + "Min,0.5,12.5\nMax,6.5,41.25\nSD,2.25,11.25\n", "SD"),
    ],
)
def test_row_with_label_and_arithmetic_is_excluded_unless_kept(text, label):
    data = read_data(text)
    assert (data.x.tolist(), data.y.tolist(), data.dropped) == (X, Y, 0)
    assert label in data.notes[0]
    kept = read_data(text, summary_rows="keep", missing="Total")
    assert kept.n + kept.dropped == text.replace(",,\n", "").count("\n") - 1


@pytest.mark.parametrize(
    "text",
    [
        PLAIN + "16.25,123.25\n",
        NAMED + ",3.25,24.65\n",
        NAMED + "Samtals,16.25,123.25\nMeðaltal,3.25,24.7\n",
        NAMED + "Class average,7,40\n",
        NAMED + "Total,16.25,24.65\n",
        NAMED + "Mean,3.25,24.65\nSD,2.25,11.25\nCV,0.69,0.46\n",
    ],
)
def test_last_row_with_one_sign_raises_question(text):
    with pytest.raises(AmbiguityError, match="summary_rows="):
        read_data(text)
    assert read_data(text, summary_rows="drop").y.tolist() == Y
    assert read_data(text, summary_rows="keep").n == text.count("\n") - 1


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,4\n3,6\n",
        "home,away\n0,0\n1,0\n0,2\n0,1\n1,2\n0,0\n",
        "pupil,x,y\nAnn,1,50\nBob,3,70\nMax,2,60\n",
        "pupil,x,y\nAnn,1,50\nBob,3,70\nMax,2,60\nDev,5,81\n",
        "pupil,x,y\nAnn,1,50\nBob,3,70\nMax,3,70\nDev,5,81\n",
        "code,x,y,coastal\nKEN,60,2,1\nMLI,30,1,0\nSOM,25,4,1\nSWE,61,6,1\n",
        NAMED.replace("p2", "Total"),
        NAMED + "Totalville,7,40\n",
        NAMED + "Total Wine,7,40\n",
        NAMED + "SOM,7,40\n",
        "rating,x,y\nPoor,1,2\nAverage,2,5\nGood,4,7\nAverage,3,3\n",
        "car,x,y\nA,1,5\nA,2,3\nA GT,2,9\nB,4,1\nB,6,2\nB GT,6,2\n",
    ],
)
def test_data_resembling_a_summary_is_kept(text):
    table_width = text.partition("\n")[0].count(",") + 1
    columns = ("x", "y") if table_width > 2 else ()
    assert read_data(text, *columns).n == text.count("\n") - 1


@pytest.mark.parametrize(
    ("word", "north", "south", "grand"),
    [
        ("Result", "2.5,30.5", "13.75,92.75", "Grand Total,16.25,123.25"),
        ("Count", "2,2", "3,3", "Grand Count,5,5"),
        ("Maks", "2,18", "6.5,41.25", "Grand Maks,6.5,41.25"),
    ],
)
def test_spreadsheet_subtotals_are_excluded(word, north, south, grand):
    rows = [f"{site},{row}" for site, row in zip("NNSSS", ROWS, strict=True)]
    lines = ["site,x,y", *rows[:2], f"N {word},{north}", *rows[2:], f"S {word},{south}", grand]
    data = read_data("\n".join(lines))
    assert (data.x.tolist(), data.y.tolist()) == (X, Y)
    assert f"N {word}" in data.notes[0]


def test_subtotals_are_excluded_from_long_table():
    lines = ["site,x,y"]
    for site in "NES":
        lines += [f"{site},{i % 7},{i % 11}" for i in range(9_000)] + [f"{site} Count,9000,9000"]
    data = read_data("\n".join([*lines, "Grand Count,27000,27000"]))
    assert (data.n, data.x.max()) == (27_000, 6)


def create_random_column(rng, row_count):
    first = rng.randint(1, 3)
    return rng.choice(
        [
            lambda: rng.choices([0, 1, 2, 3], [8, 5, 2, 1], k=row_count),
            lambda: rng.choices(range(1, 6), k=row_count),
            lambda: rng.choices(range(40, 100), k=row_count),
            lambda: [round(rng.uniform(0, 20), 1) for _ in range(row_count)],
            lambda: list(range(2000 + first, 2000 + first + row_count)),
            lambda: list(range(202000 + first, 202000 + first + row_count)),
        ]
    )()


def create_random_table(rng):
    """Return the text, the true points, and whether a labelled summary row follows them."""
    row_count = rng.randint(3, 12)
    x, y = (create_random_column(rng, row_count) for _ in "xy")
    names = [rng.choice(NAMES) if rng.random() < 0.04 else f"P{i}" for i in range(row_count)]
    headings = ["id" if column[0] > 200_000 else "value" for column in (x, y)]
    rows = [["name", f"{headings[0]} a", f"{headings[1]} b"], *zip(names, x, y, strict=True)]
    if has_summary := rng.random() < 0.25:
        label, summarize = rng.choice([("Total", sum), ("Mean", statistics.fmean)])
        rows.append([label, round(summarize(x), 2), round(summarize(y), 2)])
    first_column = 0 if has_summary else rng.choice([0, 0, 1])
    text = "".join(",".join(map(str, row[first_column:])) + "\n" for row in rows)
    return text, rows[0][1:], (x, y), has_summary


@pytest.mark.slow
def test_random_tables_lose_no_row_and_rarely_raise_question():
    rng = random.Random(13)
    table_counts, question_counts = [0, 0], [0, 0]
    for _ in range(4_000):
        text, columns, expected, has_summary = create_random_table(rng)
        table_counts[has_summary] += 1
        try:
            data = read_data(text, *columns)
        except AmbiguityError:
            question_counts[has_summary] += 1
            assert read_data(text, *columns, summary_rows="keep").n == text.count("\n") - 1
        else:
            assert (data.x.tolist(), data.y.tolist()) == expected, text
    print(f"Questions: {question_counts} of {table_counts} tables, without and with a summary")
    assert question_counts[False] <= 0.02 * table_counts[False]
    assert question_counts[True] <= 0.05 * table_counts[True]
