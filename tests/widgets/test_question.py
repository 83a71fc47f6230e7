import subprocess
import sys

import ipywidgets as ipw
import pytest
from bs4 import BeautifulSoup

import slr_widgets as slr
from support.controls import get_controls, get_markup

POINTS = [1, 2, 4, 5, 8], [20, 19, 34, 30, 47]
CHOICES = {"up": "It falls.", "<b>down</b> $1 or $2": "Yes, it falls.", "flat": "It is not level."}


def get_text(widget):
    return BeautifulSoup(get_markup(widget), "html.parser").get_text()


@pytest.mark.parametrize(
    ("typed", "status"),
    [("3/7", "correct"), ("0,43", "correct"), ("0.7", "wrong"), ("1+1", "unclear")],
)
def test_typed_response_is_graded_and_echoed(typed, status):
    question = slr.Question("What is 3 ÷ 7?", answer=3 / 7)
    assert question.verdict.status == "unanswered"
    get_controls(question)["Your answer"].value = typed
    assert question.verdict.status == status
    assert f"You answered: {typed}" in get_text(question)


def test_check_with_empty_box_requests_answer():
    question = slr.Question("What is 3 ÷ 7?", answer=3 / 7)
    get_controls(question)["Check"].click()
    assert "Type your answer first." in get_text(question)


def test_each_option_shows_its_feedback():
    question = slr.Question("Which way?", answer="<b>down</b> $1 or $2", choices=CHOICES)
    for option, feedback in CHOICES.items():
        get_controls(question)[option].click()
        assert feedback in get_text(question)
        assert question.verdict.correct == ("down" in option)
        pressed_labels = [name for name, it in get_controls(question).items() if it.pressed]
        assert pressed_labels == [option]


def test_option_can_be_falsy_number():
    question = slr.Question("The residuals' sum?", answer=0, choices=[1, 0])
    get_controls(question)["0"].click()
    assert question.verdict.correct


def test_answer_follows_model_data():
    model = slr.RegressionModel([1, 2, 3], [2, 4, 6])
    question = slr.Question("The slope?", answer="slope", data=model)
    get_controls(question)["Your answer"].value = "3"
    assert not question.verdict.correct
    model.move_point(2, y=8)
    get_controls(question)["Check"].click()
    assert question.verdict.correct


def test_widget_state_and_output_omit_answer():
    question = slr.Question("How many?", answer=73519, explanation="Because.", hint="Count.")
    payload = str(ipw.Widget.get_manager_state()["state"]) + str(question._repr_mimebundle_())
    assert "How many?" in payload
    assert not any(secret in payload for secret in ("73519", "Because.", "Count."))
    question.respond(73519)
    assert repr(question) == "Question('How many?', typed answer)"


def test_static_output_escapes_prompt_and_options():
    prompt = "Is <i>x</i> in $ per $100? " * 9
    question = slr.Question(prompt, answer="up", choices=CHOICES)
    page = BeautifulSoup(question._repr_mimebundle_()["text/html"], "html.parser")
    assert page.b.get_text() == prompt
    assert [item.get_text() for item in page.find_all("li")] == list(CHOICES)
    assert "Run this cell" in page.get_text()
    assert prompt in get_text(question)
    assert len(repr(question)) <= 110


def test_invalid_or_closed_question_leaves_no_widget_models():
    with pytest.raises(slr.DataError, match="not one of the choices"):
        slr.Question("Which?", answer="left", choices=CHOICES)
    slr.Question("Which?", answer="up", choices=CHOICES).close()
    slr.Question("What?", answer=1).close()
    assert not ipw.Widget.get_manager_state()["state"]


@pytest.mark.slow
def test_question_imports_no_plotting_or_table_library():
    code = (
        "import sys, slr_widgets as slr\n"
        f"question = slr.Question('Slope?', answer='slope', data=slr.Dataset(*{POINTS}))\n"
        "question.respond('4'), question._repr_mimebundle_()\n"
        "print({'bqplot', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_question_tracks_its_point_when_others_are_removed():
    model = slr.RegressionModel([0, *POINTS[0], 9], [0, *POINTS[1], 0])
    model.remove_point(6)
    question = slr.Question("Residual at x = 5?", answer="residual", index=4, data=model)
    model.remove_point(0)
    assert question.respond(30 - (14 + 4 * 5)).correct
    model.remove_point(3)
    assert "has been removed" in question.respond(-4).hint


def test_verdict_is_invalidated_when_points_change():
    plot = slr.RegressionPlot(*POINTS)
    question = slr.Question("Slope?", answer="slope", data=plot)
    assert question.respond(4).correct
    plot.selected = 1
    assert "Correct" in get_text(question)
    plot.model.move_point(0, y=60)
    assert "Correct" not in get_text(question) and not question.verdict.correct


def test_misspelt_keyword_raises_error_that_names_it():
    with pytest.raises((TypeError, slr.DataError), match="tolerence"):
        slr.Question("How many?", answer=4, tolerence=1)
