"""A question with no answer and no verdict, for homework that is graded later."""

from collections.abc import Iterable
from typing import Any

from slr_widgets.errors import DataError
from slr_widgets.kernel.cell_execution import get_cell_execution
from slr_widgets.widgets.base.markup import Node

from .response_widget import ResponseWidget

_NO_EXTENSION_WARNING = (
    "Your answers cannot be saved here. Before you start, open this notebook in JupyterLab or "
    "Jupyter Notebook with slr-widgets installed, or on your course's site."
)
_READ_ONLY_WARNING = (
    "Your answers cannot be saved, because this notebook is read-only. Before you start, choose "
    "File, then Save Notebook As, and run the copy."
)


class ResponseBox(ResponseWidget):
    """Saves a typed response or a choice in the notebook file, and gives no verdict.

    Where responses cannot be saved, it shows a warning above the prompt.

    Parameters
    ----------
    prompt : str
        Plain text.
    question_id : str
        The key under which the response is read from the file.
    choices : list, optional
        The options. Without them, the response is typed.

    Examples
    --------
    >>> box = ResponseBox("What is the slope?", question_id="q1")
    >>> box.respond("3.9")
    >>> box.response
    '3.9'
    """

    SUBMIT_LABEL = "Save"

    def __init__(
        self, prompt: str, *, question_id: str, choices: Iterable[Any] | None = None
    ) -> None:
        options = () if choices is None else tuple(choices)
        if isinstance(choices, str) or len(set(map(str, options))) < len(options):
            raise DataError("choices must be a list of distinct options.")
        super().__init__(str(prompt), options, question_id)
        execution = get_cell_execution()
        if execution is None or execution.client is None:
            self._warning = _NO_EXTENSION_WARNING
        else:
            self._warning = "" if execution.client.is_writable else _READ_ONLY_WARNING
        self.assemble()

    def build_content(self) -> Node:
        warning = t'<p class="slr-storage-warning" role="alert">{self._warning}</p>'
        return [warning if self._warning else None, super().build_content()]

    def build_feedback(self) -> Node:
        label = "Not saved" if self._warning else "Saved"
        return self.build_response_echo(label) if self.response else None
