"""The result of grading a response."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Literal

from slr_widgets.formatting.report import escape_html

Status = Literal["wrong", "unclear", "unanswered", "correct"]

# The symbol, heading and colour of each status, in order of precedence.
_STYLES: dict[Status, tuple[str, str, str]] = {
    "wrong": ("✗", "Not yet.", "#d55e00"),
    "unclear": ("?", "Not checked.", "#0072b2"),
    "unanswered": ("…", "Not answered yet.", "#888888"),
    "correct": ("✓", "Correct.", "#009e73"),
}
CATALOG = tomllib.loads(files(__package__).joinpath("catalog.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Misconception:
    """A known mistake: a stable identifier, a description for teachers and a hint for learners."""

    identifier: str
    description: str
    hint: str

    @classmethod
    def from_catalog(cls, key: str | Misconception) -> Misconception:
        return cls(key, *CATALOG["misconceptions"][key]) if isinstance(key, str) else key


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of grading a response. It does not hold the answer. True only if correct.

    Attributes
    ----------
    status : {"correct", "wrong", "unclear", "unanswered"}
        "unclear" is a response that could not be parsed, or that is ambiguous.
    hint : str
        The likely mistake, or what to do next. Empty if correct.
    explanation : str
        A remark on a correct answer.
    parts : mapping of str to Verdict
        When several statistics were checked at once, the verdict on each, by its keyword.
    misconception : Misconception or None
        The known mistake that explains a wrong response.
    """

    status: Status
    hint: str = ""
    explanation: str = ""
    parts: Mapping[str, Verdict] = field(default_factory=dict, hash=False)
    misconception: Misconception | None = None

    @classmethod
    def from_parts(cls, parts: Mapping[str, Verdict]) -> Verdict:
        """One verdict on several statistics, which is correct only if they all are."""
        first, *others = parts.values()
        if not others:
            return first
        statuses = {part.status for part in parts.values()}
        if statuses == {"unanswered"}:
            return UNANSWERED
        hint = " ".join(f"{name}: {part.hint}" for name, part in parts.items() if part.hint)
        return cls(next(status for status in _STYLES if status in statuses), hint, parts=parts)

    @property
    def correct(self) -> bool:
        """Whether the status is correct."""
        return self.status == "correct"

    def __bool__(self) -> bool:
        return self.correct

    def to_html(self) -> str:
        """The verdict as HTML, which inherits the page's text colour."""
        return "".join(
            f'<div class="slr-verdict" style="border-left: 4px solid {colour}; line-height: 1.45; '
            'margin: 2px 0; max-width: 48em; padding: 0.3em 0.7em">'
            f"<b>{escape_html(heading)}</b> {escape_html(text)}</div>"
            for heading, text, colour in self._format_lines()
        )

    _repr_html_ = to_html

    def __repr__(self) -> str:
        return "\n".join(f"{heading} {text}".strip() for heading, text, _ in self._format_lines())

    def _format_lines(self) -> list[tuple[str, str, str]]:
        lines = []
        for name, part in (self.parts or {"": self}).items():
            symbol, heading, colour = _STYLES[part.status]
            subject = f"{name}: " if name else ""
            lines.append((f"{symbol} {subject}{heading}", part.hint or part.explanation, colour))
        return lines


UNANSWERED = Verdict("unanswered", "Put your answer in place of the three dots, and run it again.")
