"""A prompt with a text box or a list of options, whose response is saved in the notebook."""

from functools import partial
from importlib.resources import files
from textwrap import shorten
from typing import Any, ClassVar

from slr_widgets.errors import DataError
from slr_widgets.formatting.report import escape_html
from slr_widgets.state.saved_work import RESPONSE_KIND, dump_response, parse_response
from slr_widgets.widgets.base.base_widget import BaseWidget
from slr_widgets.widgets.base.controls import Button, TextInput, create_row
from slr_widgets.widgets.base.markup import Node

_STATIC_NOTE = "Run this cell to answer the question."
_MAX_ECHO_LENGTH = 300


class ResponseWidget(BaseWidget):
    """A subclass overrides `build_feedback`, and ends its constructor with `assemble`."""

    CSS_CLASS = "slr-question"
    STYLESHEET = files(__package__).joinpath("question.css").read_text(encoding="utf-8")
    SAVED_STATE_KIND = RESPONSE_KIND
    SUBMIT_LABEL: ClassVar[str]

    def __init__(self, prompt: str, options: tuple[Any, ...], question_id: str | None) -> None:
        if not isinstance(question_id, str | None):
            raise DataError(f"question_id must be a string, not {question_id!r}.")
        self._prompt, self._options, self._question_id = prompt, options, question_id
        self._response_text = ""
        super().__init__()

    @property
    def prompt(self) -> str:
        """The text of the question."""
        return self._prompt

    @property
    def options(self) -> tuple[Any, ...]:
        """The choices in order. Empty if the response is typed."""
        return self._options

    @property
    def response(self) -> str:
        """The latest response as text. Empty before the first."""
        return self._response_text

    def respond(self, reply: Any) -> Any:
        """Respond from Python with text, a number or one of the options."""
        self._set_response(reply)
        self.refresh()
        self.save_work()

    def _set_response(self, response: Any) -> None:
        is_blank = response is None or response is ...
        self._response_text = "" if is_blank else str(response).strip()

    def build_feedback(self) -> Node:
        raise NotImplementedError

    def build_response_echo(self, label: str) -> Node:
        """Return the response, which shows that a second attempt was received too."""
        return t'<p class="slr-hint">{label}: {self._response_text[:_MAX_ECHO_LENGTH]}</p>'

    def build_content(self) -> Node:
        text = self._response_text
        if self.options:
            buttons = [
                Button(str(it), partial(self.respond, it), pressed=str(it).strip() == text)
                for it in self.options
            ]
            controls: Node = t'<div class="slr-options">{buttons}</div>'
        else:
            controls = create_row(
                TextInput(
                    "Your answer", self.respond, value=text, size=16, description=self.prompt
                ),
                Button(self.SUBMIT_LABEL, lambda: self.respond(self._response_text), primary=True),
            )
        return (
            t'<p class="slr-prompt">{self.prompt}</p>{controls}'
            t'<div data-key="feedback" role="alert">{self.build_feedback()}</div>'
        )

    def get_saved_identity(self) -> Any:
        return [self.prompt, sorted(map(str, self.options)), self._question_id]

    def dump_saved_state(self) -> dict[str, Any] | None:
        text = self._response_text
        return dump_response(text, self._question_id) if text else None

    def load_saved_state(self, state: Any) -> None:
        text, _ = parse_response(state)
        options_by_text = {str(option).strip(): option for option in self.options}
        self._set_response(options_by_text.get(text, text))

    def format_repr_fields(self) -> str:
        kind = f"{len(self.options)} choices" if self.options else "typed answer"
        return f"{shorten(self.prompt, 80, placeholder=' …')!r}, {kind}"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Add the question as static HTML, for readers who have no kernel."""
        prompt = escape_html(self.prompt).replace("\n", "<br>")
        items = "".join(f"<li>{escape_html(str(option))}</li>" for option in self.options)
        html = (
            '<div style="border-left: 3px solid #0072b2; max-width: 48em; padding-left: 10px">'
            f"<p><b>{prompt}</b></p>{f'<ul>{items}</ul>' if items else ''}"
            f"<p><i>{_STATIC_NOTE}</i></p></div>"
        )
        return {**super()._repr_mimebundle_(**options), "text/html": html}
