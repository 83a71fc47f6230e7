"""A live summary of the exercises in a notebook."""

from textwrap import shorten
from typing import Any

from slr_widgets.kernel.exercise_log import NOT_RUN_STATUS, ExerciseRecord, exercise_log

from .base.base_widget import BaseWidget
from .base.markup import Node

_MAX_LABEL_LENGTH = 110
_STATUS_LABELS = {
    "correct": "✓ Done",
    "wrong": "✗ Not yet",
    "unclear": "? Not checked",
    "unanswered": "○ To do",
    NOT_RUN_STATUS: "○ Not run",
}
_STATIC_HTML = "<p><i>Run the notebook to see here which exercises you have done.</i></p>"
_CSS = """
.slr-progress { border-left: 3px solid var(--slr-fit); padding-left: 0.8em; }
.slr-progress .slr-content > * { max-width: 48em; }
.slr-progress p.slr-progress-total { font-weight: 600; }
.slr-progress progress { accent-color: var(--slr-fit); display: block; width: 100%; }
.slr-progress ol { list-style: none; margin: 0.3em 0 0; padding: 0; }
.slr-progress li { display: grid; gap: 0.6em; grid-template-columns: 7.5em 1fr; padding: 0.15em 0; }
@container (width < 30em) { .slr-progress li { gap: 0; grid-template-columns: 1fr; } }
.slr-progress li > b { color: var(--slr-muted); font-weight: normal; }
.slr-progress li[data-status="correct"] > b { color: var(--slr-fit); font-weight: 600; }
"""


class Progress(BaseWidget):
    """Lists each ``Question`` and each cell that calls ``check``, and whether it is done.

    An exercise is done when its latest response was correct. The list updates as the learner
    answers.
    """

    CSS_CLASS = "slr-progress"
    STYLESHEET = _CSS

    def __init__(self) -> None:
        super().__init__()
        exercise_log.add_observer(self.refresh)
        self.assemble()

    @property
    def exercise_count(self) -> int:
        """The number of exercises."""
        return len(exercise_log.get_records())

    @property
    def done_count(self) -> int:
        """The number of exercises that are done."""
        return sum(record.status == "correct" for record in exercise_log.get_records())

    def build_content(self) -> Node:
        rows = [_build_row(record) for record in exercise_log.get_records()]
        return (
            t'<p class="slr-progress-total">{self.format_repr_fields()}</p>'
            t'<progress aria-label="Exercises done" max="{str(max(len(rows), 1))}" '
            t'value="{str(self.done_count)}"></progress><ol>{rows}</ol>'
        )

    def format_repr_fields(self) -> str:
        noun = "exercise" if self.exercise_count == 1 else "exercises"
        return f"{self.done_count} of {self.exercise_count} {noun} done"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**super()._repr_mimebundle_(**options), "text/html": _STATIC_HTML}


def _build_row(record: ExerciseRecord) -> Node:
    status_label = _STATUS_LABELS[record.status]
    label = shorten(record.label, _MAX_LABEL_LENGTH, placeholder=" …")
    return t'<li data-status="{record.status}"><b>{status_label}</b><span>{label}</span></li>'
