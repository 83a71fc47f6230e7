"""A student's printable worksheet, and its key."""

from slr_widgets.derivation import by_hand
from slr_widgets.widgets.base.markup import Node, RawHtml

from .questions import AssignedQuestion, Version
from .scatterplot import build_scatterplot
from .solutions import format_answer, format_values, list_working_steps

_MAX_LISTED_MISTAKES = 4
_INFERENCE_SUFFIXES = ("_se", "_value", "_interval", "residual_sd", "residuals", "distance")


def build_article(version: Version, heading: str, body: Node) -> Node:
    return (
        t"<article><header><h1>{heading}</h1><span>Student: <b>{version.student_id}</b></span>"
        t"</header>{body}</article>"
    )


def build_section(question: AssignedQuestion, body: Node) -> Node:
    heading = t'<p class="prompt">{question.heading}</p>'
    return t'<section>{heading}<div class="working">{body}</div></section>'


def build_data_display(version: Version) -> Node:
    table = RawHtml(version.create_table().to_html())
    return t'<div class="data">{table}{build_scatterplot(version.data)}</div>'


def build_worksheet(version: Version) -> Node:
    questions = map(_build_question, version.questions)
    body = t"<p>{version.INSTRUCTIONS}</p>{build_data_display(version)}{list(questions)}"
    return build_article(version, version.title, body)


def build_key(version: Version) -> Node:
    solutions = [_build_solution(question, version) for question in version.questions]
    names = [question.answer for question in version.questions if question.is_statistic]
    derivation = by_hand(
        version.data, inference=any(it.endswith(_INFERENCE_SUFFIXES) for it in names)
    )
    working = RawHtml(derivation.render_steps(steps=None, selected=None, max_rows=None))
    body = t"{solutions}<h2>The full working</h2>{working}"
    return build_article(version, f"Key: {version.title}", body)


def _build_question(question: AssignedQuestion) -> Node:
    options = [t"<li>{str(option)}</li>" for option in question.keywords.get("choices") or ()]
    space = (
        t'<ul class="choices">{options}</ul>' if options else t'<p class="answer-line">Answer:</p>'
    )
    return build_section(question, space)


def _build_solution(question: AssignedQuestion, version: Version) -> Node:
    exercise = question.create_exercise(version.data)
    steps = [t"<p>{step}</p>" for step in list_working_steps(exercise, version.data)]
    mistakes: dict[str, str] = {}
    if not exercise.options and (key := exercise.build_key()).kind != "column":
        for misconception, values in key.list_rivals():
            mistakes.setdefault(misconception.description, format_values(values, key.kind))
    listed = [f"{name}: {text}. " for name, text in mistakes.items()][:_MAX_LISTED_MISTAKES]
    answer = t"<p>Answer: <b>{format_answer(exercise)}</b></p>"
    note = t'<p class="mistakes"><i>Wrong answers.</i> {listed}</p>'
    return build_section(question, [answer, steps, note if listed else None])
