"""Reading responses from a notebook's untrusted JSON."""

import subprocess
import sys

import pytest

from slr_widgets import DataError
from slr_widgets.state.saved_work import read_responses


def create_cell(text="4", question_id="q1", **fields):
    state = {"text": text, "question_id": question_id}
    entry = {"kind": "response", "fingerprint": "0", "state": state, **fields}
    return {"source": "", "metadata": {"slr_widgets": {"version": 1, "entries": [entry]}}}


def test_read_responses_lists_distinct_texts_and_prefers_current_ones():
    cells = [
        *(create_cell(text) for text in ("4", "5", "4")),
        create_cell("old", set_aside=True),
        create_cell("only", "q2", set_aside=True),
        create_cell("practice", None),
        create_cell(kind="points", state=[]),
    ]
    assert read_responses({"cells": cells}) == {"q1": ["4", "5"], "q2": ["only"]}


@pytest.mark.parametrize(
    "cell",
    [
        None,
        {"source": "", "metadata": []},
        {"source": "", "metadata": {"slr_widgets": {"version": 2, "entries": []}}},
        {"source": "", "metadata": {"slr_widgets": {"version": 1, "entries": {}}}},
        create_cell(text=4),
        create_cell(text="4" * 10_001),
        create_cell(question_id=[]),
        create_cell(state=float("nan")),
        create_cell(kind="points", state="x" * 1_000_000),
    ],
    ids=range(9),
)
def test_read_responses_rejects_malformed_cell(cell):
    with pytest.raises(DataError):
        read_responses({"cells": [cell]})


@pytest.mark.slow
def test_saved_work_module_imports_no_widget_library():
    code = "import sys, slr_widgets.state.saved_work; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"ipywidgets", "traitlets", "IPython"} & set(modules)
