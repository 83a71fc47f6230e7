"""Seeded random layouts and corrupted files: each gives the right values or a DataError."""

import io
import random
from contextlib import suppress

import pandas as pd
import pytest

from slr_widgets import DataError, read_data
from slr_widgets.io import read_table
from slr_widgets.io.extraction import extract_dataset
from slr_widgets.io.options import ReadOptions

pytestmark = pytest.mark.filterwarnings("error")

CELLS = ["", "1", "2", "3", "0", "2.5", "1,234", "2020", "NA", "-", "x", "y", "kg", "Total", "Mean"]
CELLS += ["Max", '"', "# a", "5%", "03/04/2020", "2020-01-01", "1e999", "=A1", "a: b", "\0", "---"]
CELLS += ["21-03-01", "01/02/65", "x: 1", "(1, 2)", "$4", "٣", "1e308", "4 Mar 20", "slr-widgets"]
CELLS += ["2020-01-01T01:00+01:00", "0001-01-01", "'", "\x0c", "\u2028", "sep=;", "202001", "TRUE"]
CELLS += ["2008-09", "1:02:03"]
OPTIONS = [{}] * 6 + [{"header": True}, {"header": 2}, {"header": False}, {"across": True}]
OPTIONS += [{"decimal": ","}, {"dayfirst": False}, {"missing": 0}, {"summary_rows": "drop"}]
OPTIONS += [{"parse_dates": True}, {"separator": " "}]


def read_in_every_way(source, options):
    """Return the datasets from default, named and suggested columns, where there is no error."""
    results = []
    for columns in (), ("x", "y"):
        with suppress(DataError):
            results.append(read_data(source, *columns, **options))
    with suppress(DataError):
        table = read_table(source, ReadOptions(**options))
        x, y, *_ = table.get_candidates()
        results.append(extract_dataset(table, x.name, y.name, groups=x.name).dataset)
    return results


def create_random_text(rng):
    cells = CELLS[1:6] + rng.sample(CELLS, 4)
    width, separator = rng.randint(1, 4), rng.choice(",;\t |")
    rows = [
        rng.choices(cells, k=width if rng.random() < 0.8 else rng.randint(0, 4))
        for _ in range(rng.randint(0, 8))
    ]
    rows.insert(0, rng.choice([[], ["x", "y", "z", "w"][:width]]))
    return "".join(separator.join(row) + "\n" for row in rows)


def corrupt_bytes(content, rng, replacements, edit_count):
    for _ in range(edit_count):
        start = rng.randrange(len(content) + 1)
        content = content[:start] + rng.choice(replacements) + content[start + rng.randint(0, 1) :]
    return content


@pytest.mark.slow
def test_random_layout_gives_dataset_or_data_error():
    rng, success_count = random.Random(0), 0
    for _ in range(400):
        text = create_random_text(rng)
        results = read_in_every_way(text, rng.choice(OPTIONS))
        assert all(data.n + data.dropped <= len(text) / 2 for data in results), text
        success_count += bool(results)
    assert success_count > 40


@pytest.mark.slow
@pytest.mark.parametrize(("row_count", "round_count"), [(8, 300), (1_200, 20)])
def test_corrupt_text_keeps_every_intact_row_or_raises(row_count, round_count):
    rng, success_count = random.Random(1), 0
    points = {f"plot {i}": (i * 7 + 0.5, i * i % 97 + 0.25) for i in range(row_count)}
    lines = {f"{name},{x},{y}".encode(): (x, y) for name, (x, y) in points.items()}
    replacements = [cell.encode() for cell in [*CELLS, *",;\t\r\n"]] + [b"\xff", b"\x81"]
    for _ in range(round_count):
        body = corrupt_bytes(b"\n".join(lines), rng, replacements, rng.randint(1, 2))
        intact = {lines[line] for line in body.split(b"\n") if line in lines}
        with suppress(DataError):
            data = read_data(b"who,x,y\n" + body, "x", "y")
            assert intact <= set(zip(data.x, data.y, strict=True)), body
            assert data.n <= row_count + 2
            success_count += 1
    assert success_count > round_count / 5


@pytest.mark.slow
def test_corrupt_workbook_gives_original_values_or_raises():
    rng, file, outcomes = random.Random(2), io.BytesIO(), []
    pd.DataFrame({"x": [1, 2, 4], "y": [2, 1, 7]}).to_excel(file, index=False)
    for _ in range(60):
        content = bytearray(file.getvalue())
        content[rng.randrange(len(content))] ^= 0xFF
        results = read_in_every_way(content, {})
        assert all((data.x.tolist(), data.y.tolist()) == ([1, 2, 4], [2, 1, 7]) for data in results)
        outcomes.append(len(results))
    assert outcomes.count(3) >= 10  # the byte was in a part that is not read, such as a timestamp
    assert outcomes.count(0) >= 10
