import pytest

import slr_widgets as slr
from slr_widgets.state.saved_work import read_responses
from support.controls import get_controls, get_markup

BOX = "box = slr.ResponseBox('Slope?', question_id='q1')"


def test_response_box_stores_raw_text_and_shows_no_verdict(open_notebook):
    notebook = open_notebook(BOX)
    get_controls(notebook["box"])["Your answer"].value = "<0,43 g"
    assert read_responses(notebook.to_json()) == {"q1": ["<0,43 g"]}
    markup = get_markup(notebook.reopen()["box"])
    assert "Saved: &lt;0,43 g" in markup
    assert "slr-verdict" not in markup and "cannot be saved" not in markup
    get_controls(notebook["box"])["Your answer"].value = " "
    assert read_responses(notebook.to_json()) == {}


@pytest.mark.parametrize("options", [{"has_extension": False}, {"is_writable": False}])
def test_response_box_warns_before_any_input_if_it_cannot_save(open_notebook, options):
    box = open_notebook(BOX, **options)["box"]
    assert "Your answers cannot be saved" in get_markup(box)
    box.respond("4")
    assert "Not saved: 4" in get_markup(box)


@pytest.mark.parametrize(
    "keywords", [{"question_id": 1}, {"choices": "ab"}, {"choices": [1, "1"]}], ids=str
)
def test_response_box_rejects_invalid_arguments(keywords):
    with pytest.raises(slr.DataError, match=f"{next(iter(keywords))} must be"):
        slr.ResponseBox("Which?", **{"question_id": "q1", **keywords})
