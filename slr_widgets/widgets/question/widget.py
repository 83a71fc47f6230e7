"""A question that grades each response, with a hint for a wrong one."""

from typing import Any, get_args

from slr_widgets.errors import DataError
from slr_widgets.grading.exercise import Exercise
from slr_widgets.grading.verdict import Status, Verdict
from slr_widgets.kernel.exercise_log import exercise_log
from slr_widgets.widgets.base.markup import Node, RawHtml

from .response_widget import ResponseWidget

_OUTDATED_MESSAGE = "The points have changed, so check your answer again."
_PLOT_REPLACED = Verdict(
    "unclear", "The plot's cell was run again, so run this question's cell again too."
)


class Question(ResponseWidget):
    """A question that takes a typed number or a choice, and gives feedback on each response.

    A number may be typed as people write it (``3/7``, ``0,43``, ``88%``), and is never evaluated.

    Parameters
    ----------
    prompt : str
        Plain text.
    answer : number, pair, str or option
        A number or an interval; the name of a statistic of ``data``, as for ``check``; or the
        correct choice.
    question_id : str, optional
        The key under which the response is read from the notebook file, as for homework.
    **keywords
        ``choices``, ``data``, ``tolerance``, ``unit``, ``hints``, ``hint``, ``explanation``, and
        the options of a statistic, such as ``at`` and ``level``. With a model or a widget as
        ``data``, the answer follows its points. docs/grading.md describes them all.

    Attributes
    ----------
    exercise : Exercise
        Grades the responses.

    Examples
    --------
    >>> question = Question("What is the slope of ŷ = 14 + 4x?", answer=4)
    >>> question.respond("4").correct
    True
    """

    SUBMIT_LABEL = "Check"

    def __init__(
        self, prompt: str, *, answer: Any, question_id: str | None = None, **keywords: Any
    ) -> None:
        self.exercise = Exercise(prompt, answer=answer, **keywords)
        super().__init__(self.exercise.prompt, self.exercise.options, question_id)
        self._verdict = self.exercise.grade(None)
        self._has_feedback = self._is_plot_replaced = False
        # The status that the response had before the data changed, which Progress still counts.
        self._outdated_status: str | None = None
        self._log_record = exercise_log.add_question(self.prompt, self._verdict.status)
        self.assemble()
        if self.exercise.model is not None:
            self.exercise.model.observe_weakly(self._invalidate_verdict)

    @property
    def verdict(self) -> Verdict:
        """The verdict on the latest response. Before any, its status is "unanswered"."""
        return self._verdict

    def respond(self, reply: Any) -> Verdict:
        """Respond from Python with text, a number or one of the options. Return the verdict."""
        super().respond(reply)
        return self._verdict

    def _set_response(self, response: Any) -> None:
        super()._set_response(response)
        self._verdict = _PLOT_REPLACED if self._is_plot_replaced else self.exercise.grade(response)
        self._has_feedback, self._outdated_status = True, None
        exercise_log.update_status(self._log_record, self._verdict.status)

    def _mark_outdated(self, status: str) -> None:
        self._verdict, self._outdated_status = self.exercise.grade(None), status
        exercise_log.update_status(self._log_record, status)

    def handle_replaced_model(self, model: Any) -> None:
        """Stop grading against points that are no longer displayed. Saved work is unchanged."""
        if model is self.exercise.model:
            self._verdict, self._is_plot_replaced = _PLOT_REPLACED, True
            self.refresh()

    def _invalidate_verdict(self, change: Any) -> None:
        has_verdict = self._verdict.status != "unanswered" and not self._is_plot_replaced
        if has_verdict and change.new.data is not change.old.data:
            self._mark_outdated(self._verdict.status)
            self.refresh()
            self.save_work()

    def build_feedback(self) -> Node:
        if self._is_plot_replaced:
            return RawHtml(_PLOT_REPLACED.to_html())
        if self._outdated_status:
            return t'<p class="slr-hint">{_OUTDATED_MESSAGE}</p>'
        if not self._has_feedback:
            return None
        echo = self.build_response_echo("You answered") if self.response else None
        return [echo, RawHtml(self._verdict.to_html())]

    def dump_saved_state(self) -> dict[str, Any] | None:
        state = super().dump_saved_state()
        if state and self._outdated_status:
            state["outdated_status"] = self._outdated_status
        return state

    def load_saved_state(self, state: Any) -> None:
        outdated_status = state.get("outdated_status")
        if outdated_status not in (None, *get_args(Status)):
            raise DataError("outdated_status must be the status of a verdict.")
        super().load_saved_state(state)
        if outdated_status:
            self._mark_outdated(outdated_status)
