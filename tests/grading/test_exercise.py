import re
from fractions import Fraction

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from slr_widgets import DataError, RegressionModel, datasets
from slr_widgets.grading import Exercise

FIVE = datasets.five_points()


def test_plain_number_takes_hints_and_explanation():
    exercise = Exercise("?", answer=0.8796, hints={0.12: "<Unexplained>"}, explanation="Well done.")
    assert repr(exercise.grade("88%")) == "✓ Correct. Well done."
    assert "&lt;Unexplained&gt;" in exercise.grade("0,12").to_html()
    assert exercise.grade("0,12").misconception.identifier == "hint:0.12"
    assert exercise.grade(" ").status == "unanswered"
    assert "87" not in repr(exercise)


@pytest.mark.parametrize(
    ("keywords", "correct", "not_correct"),
    [
        ({"answer": 88}, ["88 %", "88.0"], ["90", "88.1", "88 kg"]),
        ({"answer": 1994}, ["1994", "1,994"], ["2000", "1995"]),
        ({"answer": 2022.51}, ["2023", "2022.5"], ["2000", "2020", "2021"]),
        ({"answer": 3 / 7}, ["0.43", "0.428", "3/7"], ["0.4", "0.42", "0.431"]),
        ({"answer": 7.3141592e21}, ["7.314e21", "7.3e21"], ["7e21", "7.4e21"]),
        ({"answer": 4.207e-7}, ["4.207*10^(-7)", "4.2 × 10⁻⁷"], ["4.207", "0"]),
        ({"answer": -0.75}, ["(-0.75)", "minus 0.75"], ["(0.75)"]),
        ({"answer": 0}, ["none", "zero", "0", 1e-17], ["0.001", "nonzero"]),
        ({"answer": 1869.4, "tolerance": 1}, ["1,869"], ["1,871", "1.869"]),
        ({"answer": 10, "tolerance": 0.3}, ["10.3", "9.7"], ["10.31"]),
        ({"answer": 400, "tolerance": "5%"}, ["420", "380"], ["421"]),
        ({"answer": 2, "unit": "ft"}, ["2 ft", "2 feet", "2"], ["2 ft lower", "2 m", "2%"]),
        ({"answer": 596.2, "unit": "g"}, ["596 g", "596 grams.", "600"], ["596 kg", "596 mg"]),
        ({"answer": 596.2}, ["596"], ["596 g", "596 kg"]),
        ({"answer": 12.5, "unit": "$"}, ["$12.50", "12.5 dollars"], ["€12.50"]),
        ({"answer": (41.0, 104.7)}, ["41 to 105", "72.9 ± 31.9", (41, 104.7)], ["41 to 100", "41"]),
        ({"answer": (41.0, 104.7), "tolerance": 5}, ["41 to 100"], ["35 to 104.7"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_plain_answer_accepts_only_sound_responses(keywords, correct, not_correct):
    exercise = Exercise("?", **keywords)
    assert [it for it in (*correct, *not_correct) if exercise.grade(it)] == correct


def test_author_hint_denies_the_mark_within_rounding_or_tolerance():
    assert Exercise("?", answer=10, tolerance=2, hints={9: "Why?"}).grade("9").hint == "Why?"
    assert (
        Exercise("?", answer=10, tolerance=2, hints={9.04: "Why?"}).grade("9.0").status == "unclear"
    )
    exercise = Exercise("?", answer=3.04, hints={3: "Use n − 1."})
    assert exercise.grade("3.0").status == "unclear"
    assert "n − 1" in exercise.grade("3.00").hint
    assert Exercise("?", answer=3.04, hints={3.03: "No."}).grade("3.0").status == "unclear"


def test_author_hint_precedes_built_in_hint():
    exercise = Exercise("?", answer="prediction", data=FIVE, at=6, hints={24: "Own hint"})
    assert exercise.grade("38 units")
    assert exercise.grade("24").hint == "Own hint"
    assert "changed places" in exercise.grade("88").hint
    key = exercise.build_key()
    assert key.value == 38
    assert [(it.identifier, tuple(values)) for it, values in key.list_rivals()][:2] == [
        ("hint:24", (24,)),
        ("swapped_coefficients", (88,)),
    ]


def test_interval_takes_pair_as_hint():
    exercise = Exercise("?", answer="slope_interval", data=FIVE, hints={(2, 6): "Own hint"})
    assert exercise.grade("2 to 6").hint == exercise.grade("4 ± 2").hint == "Own hint"


def test_choice_gives_its_feedback_and_accepts_stored_text():
    exercise = Exercise("?", answer="up", choices={"up": "Yes.", "down": "Look again."})
    assert exercise.options == ("up", "down")
    assert exercise.grade("up").explanation == "Yes."
    assert exercise.grade("down").hint == "Look again."
    assert exercise.grade("down").misconception.identifier == "choice:down"
    assert exercise.grade("sideways").status == "unclear"
    assert all(map(Exercise("?", answer=0, choices=[1, 0]).grade, (0, "0")))


def test_named_point_is_followed_when_another_is_removed():
    model = RegressionModel(FIVE.replace(names=list("ABCDE")).with_point_added(0, 0))
    exercise = Exercise("?", answer="residual", point="D", data=model)
    model.remove_point(5)
    assert exercise.grade(-4)
    model.remove_point(3)
    assert "has been removed" in exercise.grade(-4).hint


@pytest.mark.parametrize(
    ("keywords", "advice"),
    [
        ({"answer": "c", "choices": ["a", "b"]}, "not one of the choices"),
        ({"answer": "slope"}, "pass data="),
        ({"answer": "residual", "data": FIVE}, "needs a point"),
        ({"answer": 1, "tolerance": -1}, "one margin"),
        ({"answer": 4, "hints": ["Look again."]}, "hint= is one text"),
        ({"answer": 4, "hint": {3: "Look again."}}, "hint= is one text"),
        ({"answer": "a", "choices": ["a", "b"], "hints": {"b": "No."}}, "in choices="),
        ({"answer": "yes"}, "in choices="),
        ({"answer": 4, "at": 3}, "at= does not apply"),
        ({"answer": (5, 1)}, "low end"),
        ({"answer": (1, 5), "hints": {3: "No."}}, "like the answer"),
        ({"answer": float("nan")}, "finite"),
        ({"answer": "slope", "data": FIVE, "tolerence": 1}, "Did you mean tolerance"),
        ({"answer": "R²", "data": FIVE}, "Did you mean r_squared"),
        ({"answer": "equation", "data": FIVE}, "slope and intercept"),
    ],
)
def test_invalid_exercise_raises_on_construction(keywords, advice):
    with pytest.raises(DataError, match=advice):
        Exercise("?", **keywords)


TYPED = st.text("0123456789 .,;'/-−+eE%×^²½=()to<±", max_size=14) | st.from_regex(
    r"-?[0-9]{1,3}(e-?[0-9]{1,3})?(/\.0{0,40}1)?", fullmatch=True
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("keywords", "truth"),
    [
        ({"answer": 3 / 7, "hints": {7 / 3: "Upside down."}}, [3 / 7]),
        ({"answer": "slope", "data": FIVE}, [4]),
        ({"answer": "r_squared", "data": FIVE}, [480 / 526]),
        ({"answer": "p_value", "data": FIVE}, [0.0112783456837]),
        ({"answer": "sum_xy", "data": FIVE}, [720]),
        ({"answer": "slope_interval", "data": FIVE}, [1.72480436407, 6.27519563593]),
        ({"answer": "residuals", "data": FIVE}, [2, -3, 4, -4, 1]),
    ],
    ids=lambda value: str(value["answer"]) if isinstance(value, dict) else "",
)
@pytest.mark.slow
def test_arbitrary_response_gets_a_hint_unless_it_is_near_the_truth(keywords, truth):
    exercise = Exercise("?", **keywords)
    true_text = "; ".join(f"{value:.6g}" for value in truth)
    assert exercise.grade(true_text)

    @settings(max_examples=80)
    @given(TYPED | st.text() | st.floats() | st.integers() | st.lists(TYPED).map("; ".join))
    @example("; ".join(f"{1.3 * value:.6g}" for value in truth))
    def assert_verdict(response):
        verdict = exercise.grade(response)
        assert verdict.correct != bool(verdict.hint)
        if verdict.correct:
            numbers = re.findall(r"-?[\d.]+(?:e-?\d+)?", str(response))
            assert [float(Fraction(it)) for it in numbers] == pytest.approx(truth, rel=0.05)

    assert_verdict()
