"""Reading and saving files, against pandas with the file's dialect specified."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from slr_widgets import Dataset, read_data

from .timing import measure_best_times


def create_frame(row_count):
    rng = np.random.default_rng(0)
    hours = rng.uniform(0, 40, row_count)
    return pd.DataFrame({"hours": hours, "score": 45 + 1.3 * hours + rng.normal(0, 6, row_count)})


def generate_rows():
    """Yield (measure, our seconds, peer, its seconds, the maximum ratio)."""
    unrounded = create_frame(1_000_000)
    frame = unrounded.round({"hours": 2, "score": 4})
    named = frame.assign(pupil=[f"pupil {index}" for index in range(len(frame))])
    cases = [
        ("CSV, 100 rows", frame[:100], {}, None),
        ("CSV, 100,000 rows", frame[:100_000], {}, None),
        ("CSV, 1,000,000 rows", frame, {}, 3),
        ("CSV with 17 digits, 1,000,000 rows", unrounded, {}, 3),
        ("CSV with names, 1,000,000 rows", named, {}, 3),
        ("European CSV, 1,000,000 rows", frame, {"sep": ";", "decimal": ","}, 3),
    ]
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "data.csv")
        read_file = partial(read_data, path, x="hours", y="score")
        for measure, table, dialect, target in cases:
            table.to_csv(path, index=False, **dialect)
            ours, peer = measure_best_times(
                read_file, partial(pd.read_csv, path, **dialect), rounds=7
            )
            yield f"Read {measure}", ours, "pandas.read_csv", peer, target

        book = Path(directory, "data.xlsx")
        frame[:10_000].to_excel(book, index=False)
        ours, peer = measure_best_times(
            partial(read_data, book), partial(pd.read_excel, book), rounds=3
        )
        yield "Read workbook, 10,000 rows", ours, "pandas.read_excel", peer, None

        table = frame[:200_000]
        write_file = partial(Dataset(table.hours, table.score).to_csv, path)
        ours, peer = measure_best_times(
            write_file, partial(table.to_csv, path, index=False), rounds=3
        )
        yield "Save CSV, 200,000 rows", ours, "DataFrame.to_csv", peer, None
