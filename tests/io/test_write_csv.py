import csv
import io
import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slr_widgets import DataError, Dataset, datasets, read_data
from slr_widgets.data.dataset import EDITED_NOTE
from slr_widgets.io.writing import encode_csv

FLOATS = st.floats(-1e300, 1e300) | st.integers(-3, 6).map(float)
EDGE_CASES = ["=1+1", "'a", "NA", "Total", "name", "007", " a ", "a\rb", "slr-widgets", "2020", ""]
LABEL_FIELDS = ["x_label", "y_label", "x_unit", "y_unit"]
TEXTS = st.text(max_size=6) | st.sampled_from(EDGE_CASES)


def format_csv(data):
    return encode_csv(data).decode("utf-8-sig")


def assert_round_trip(data):
    restored = read_data(encode_csv(data))
    assert restored.replace(source="") == data.replace(source="")
    assert (restored.x.tobytes(), restored.y.tobytes()) == (data.x.tobytes(), data.y.tobytes())


@pytest.mark.slow
@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.tuples(FLOATS, FLOATS, TEXTS, TEXTS), max_size=6),
    st.dictionaries(st.sampled_from(LABEL_FIELDS), TEXTS),
    st.sets(st.sampled_from(["names", "groups"])),
)
def test_round_trip_preserves_values_and_labels(points, labels, fields):
    x, y, names, groups = ([point[i] for point in points] for i in range(4))
    texts = {"names": names, "groups": groups}
    assert_round_trip(Dataset(x, y, **labels, **{field: texts[field] for field in fields}))


def test_round_trip_preserves_float_bits():
    assert_round_trip(Dataset(*np.random.default_rng(1).lognormal(0, 30, (2, 5000))))


def test_round_trip_preserves_day_zero_after_edits():
    data = Dataset(np.array(["1990-03-02", "1990-04-01", "1991-01-01"], "M8[D]"), [1, 5, 4])
    for edited in data, data.without_point(0), data.with_point_moved(1, 1 / 7, 2):
        assert_round_trip(edited)


def test_plain_data_has_no_metadata_column():
    data = Dataset(
        [4, 7.5, 9], [2, 10, 3], x_label="speed", x_unit="mph", groups=["a", "b, c", "a"]
    )
    assert format_csv(data) == 'speed (mph),y,group\n4,2,a\n7.5,10,"b, c"\n9,3,a\n'


def test_formula_like_text_is_escaped():
    text = format_csv(Dataset([-1, 2], [3, 4], x_label="=1+1", names=["@A1", " -2+3"]))
    header, first, second = csv.reader(io.StringIO(text))
    assert (header[0], first[2], second[2]) == ("'=1+1", "'@A1", "' -2+3")
    assert pd.read_csv(io.StringIO(text)).iloc[:, :2].to_numpy().tolist() == [[-1, 3], [2, 4]]


def test_total_appended_to_saved_file_is_excluded():
    text = format_csv(Dataset([1, 2, 4], [3, 5, 6], names=["=a", "b", "c"]))
    assert read_data(text + "7,14,Total,\n").x.tolist() == [1, 2, 4]


def test_failed_write_preserves_existing_file(tmp_path, monkeypatch):
    path = tmp_path / "data.csv"
    Dataset([1, 2], [3, 5]).to_csv(path)

    def raise_disk_full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(DataError, match="No space"):
        Dataset([7, 8], [9, 9]).to_csv(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("x,y\n1,3\n2,5\n", [path])


PLAIN_TEXTS = [
    "Ann",
    "Max",
    "Total",
    "a b",
    "7 up",
    "a,b",
    "1;2",
    "x",
    "y",
    "id",
    "month",
    "kg",
    "é",
]
PLAIN_NUMBERS = [0, 1, 2, 3, 6, 1.234, 950, 2019, 2020, 202001, 202002, 202003, -999]


@pytest.mark.slow
def test_round_trip_of_plain_files_preserves_everything():
    rng, plain_count = np.random.default_rng(3), 0
    for _ in range(400):
        row_count = rng.integers(1, 7)
        x, y = (rng.choice(rng.choice(PLAIN_NUMBERS, 4), row_count) for _ in "xy")
        fields = {f"{axis}_label": str(rng.choice(PLAIN_TEXTS)) for axis in "xy"}
        for role in rng.choice(["names", "groups"], rng.integers(3)):
            fields[role] = rng.choice(PLAIN_TEXTS, row_count).tolist()
            fields[f"{role}_label"] = str(rng.choice([role[:-1], *PLAIN_TEXTS]))
        data = Dataset(x, y, **fields)
        assert read_data(encode_csv(data)).replace(source="", notes=()) == data, format_csv(data)
        plain_count += "slr-widgets" not in format_csv(data)
    assert plain_count > 150


@pytest.mark.parametrize("title", datasets.CATALOGUE)
def test_builtin_dataset_is_saved_as_plain_columns(title):
    data = datasets.CATALOGUE[title].load()
    restored = read_data(encode_csv(data))
    assert "slr-widgets" not in format_csv(data)
    assert restored.replace(source=data.source, dropped=data.dropped, notes=data.notes) == data


def test_text_columns_keep_their_headings():
    text = "hours,score,Student,Class\n1,52,Ada,7A\n2,61,Max,7B\n4,68,Cho,7A\n"
    assert format_csv(read_data(text, names="Student", groups="Class")) == text
    assert read_data(text) == read_data(text, names="Student", groups="Class")


@pytest.mark.parametrize("levels", [("no", "yes"), ("yes", "no"), ("=a", "False")])
def test_round_trip_preserves_levels(levels):
    data = Dataset([0, 1, 1, 0], [3, 5, 6, 1], x_levels=levels)
    assert_round_trip(data)
    assert ("slr-widgets" in format_csv(data)) == (levels != ("no", "yes"))


@pytest.mark.parametrize("resave", [False, True])
def test_edited_note_survives_saving(resave):
    text = format_csv(datasets.engel().with_point_moved(0, y=900))
    if resave:
        text = pd.read_csv(io.StringIO(text))[::-1].to_csv(index=False, sep=";", decimal=",")
    data = read_data(text)
    assert (data.n, data.source, data.remarks) == (235, datasets.engel().source, (EDITED_NOTE,))


def test_renamed_or_swapped_headings_override_metadata():
    data = Dataset([1, 2, 4], [3, 5, 9], x_label="dose", x_unit="drops", y_label="growth")
    frame = pd.read_csv(io.StringIO(format_csv(data)))
    renamed = read_data(frame.rename(columns={"growth": "height (cm)"}).to_csv(index=False))
    assert (renamed.x_unit, renamed.y_label, renamed.y_unit) == ("drops", "height", "cm")
    text = frame.iloc[:, [1, 0, 2]].to_csv(index=False)
    assert read_data(text) == data.swapped()
    assert read_data(text, "dose", "growth") == data
