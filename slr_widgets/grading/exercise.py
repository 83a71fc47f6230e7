"""A question and its grading, with no widget."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from slr_widgets.errors import DataError

from .answer_key import AnswerKey
from .checker import STATISTICS, build_keys
from .keys.operands import find_index
from .responses import grade_response, is_blank, parse_author_value, parse_tolerance
from .rounding import get_digit_unit
from .verdict import Misconception, Verdict

_DEFAULT_HINT = "Look at the question once more, and try again."
_CHOOSE = "Choose one of the options."
_MAX_COUNT = 1e6  # a larger whole float is probably a measurement, not a count
_YEARS = (1500, 2500)


class Exercise:
    """A question that grades responses. It takes the keywords of `Question`."""

    def __init__(
        self,
        prompt: str,
        *,
        answer: Any,
        choices: Iterable[Any] | Mapping[Any, str] | None = None,
        data: Any = None,
        tolerance: float | str | None = None,
        unit: str | None = None,
        hints: Mapping[Any, str] | None = None,
        hint: str = "",
        explanation: str = "",
        **options: Any,
    ) -> None:
        if not (isinstance(hint, str) and isinstance(hints, Mapping | None)):
            raise DataError('hint= is one text. hints= maps wrong numbers to texts: {7: "Why?"}')
        if choices is not None and hints is not None:
            raise DataError('Give each choice its hint in choices=, as {"Yes": "Look again."}.')
        self.prompt, self.explanation, self.answer = str(prompt), explanation, answer
        self.options: tuple[Any, ...] = ()
        self.statistic_options = {name: it for name, it in options.items() if it is not None}
        is_name = choices is None and isinstance(answer, str)
        self.is_statistic = is_name and (data is not None or answer in STATISTICS)
        self._data, self._unit, self._hint = data, unit, hint
        self._tolerance = parse_tolerance(tolerance)
        self._author_misconceptions = {
            Misconception(f"hint:{value}", text, text): parse_author_value(value, "hints")
            for value, text in (hints or {}).items()
        }
        if choices is not None:
            _reject_keywords("a choice", data=data, tolerance=tolerance, unit=unit, **options)
            self._set_choices(choices)
            return
        if not self.is_statistic:
            _reject_keywords("a plain number", data=data, **options)
        elif data is None:
            raise DataError(f"answer={answer!r} needs the data that it is about: pass data=.")
        self._initial_state = getattr(self.model, "state", None)
        self.build_key()  # so that a mistake in the question is raised when it is written

    @property
    def model(self) -> Any:
        """The model whose points can change under the question, or None."""
        return it if hasattr(it := getattr(self._data, "model", self._data), "state") else None

    def grade(self, response: Any) -> Verdict:
        """Grade typed text, a number or one of the options. No response raises an error."""
        if response is None or is_blank(response):
            return Verdict("unanswered", _CHOOSE if self.options else "Type your answer first.")
        try:
            if self.options:
                verdict = self._verdicts.get(str(response).strip(), Verdict("unclear", _CHOOSE))
            else:
                verdict = grade_response(response, self.build_key())
        except DataError as error:  # a model's points can be dragged to where there is no line
            return Verdict("unclear", str(error))
        explanation = f"{verdict.explanation} {self.explanation}".strip()
        return replace(verdict, explanation=explanation) if verdict else verdict

    def build_key(self) -> AnswerKey:
        """Return the answer key for the present data. Not for a question with choices."""
        key = self._build_statistic_key() if self.is_statistic else _build_plain_key(self.answer)
        if any(value.size != np.size(key.value) for value in self._author_misconceptions.values()):
            raise DataError("Each key of hints= must be like the answer: one number, or a pair.")
        return replace(
            key,
            method_hint=self._hint or key.method_hint,
            misconceptions={**self._author_misconceptions, **key.misconceptions},
            tolerance=self._tolerance or key.tolerance,
            units=key.units if self._unit is None else (self._unit,),
            kind="number" if self._unit and key.kind == "fraction" else key.kind,
        )

    def _set_choices(self, choices: Iterable[Any]) -> None:
        self.options = () if isinstance(choices, str) else tuple(choices)
        if len(self.options) < 2 or len(set(map(str, self.options))) < len(self.options):
            raise DataError("choices must be a list or mapping of two or more different options.")
        if self.answer not in self.options:
            raise DataError(f"answer={self.answer!r} is not one of the choices {self.options}.")
        self._verdicts: dict[str, Verdict] = {}  # keyed by text, as a stored response is
        for option in self.options:
            feedback = choices[option] if isinstance(choices, Mapping) else ""
            hint = feedback or self._hint or _DEFAULT_HINT
            mistake = Misconception(f"choice:{option}", f"Chose “{option}”", hint)
            verdict = Verdict("wrong", hint, misconception=mistake)
            if option == self.answer:
                verdict = Verdict("correct", explanation=feedback)
            self._verdicts.setdefault(str(option).strip(), verdict)

    def _build_statistic_key(self) -> AnswerKey:
        options, state = self.statistic_options, self._initial_state
        if state and (index := find_index(state.data, options)) is not None:
            if (index := self.model.state.map_index_from(state, index)) is None:
                raise DataError("The point in this question has been removed. Undo brings it back.")
            options = {**options, "index": index, "point": None}
        return build_keys([self.answer], self._data, options)[self.answer]


@np.errstate(all="ignore")
def _build_plain_key(answer: Any) -> AnswerKey:
    if isinstance(answer, str | bool) and not any(map(str.isnumeric, str(answer))):
        raise DataError(
            f"answer={answer!r} is not a number. For an answer in words, list the options in "
            "choices=. For a statistic such as the slope, pass data=."
        )
    value = parse_author_value(answer, "answer")
    # The formula is unknown, so the working error is that of one rounded operand.
    key = AnswerKey(value, {}, get_digit_unit(value) / 2, method_hint=_DEFAULT_HINT)
    if len(value) == 2:
        if not value[0] < value[1]:
            raise DataError(f"answer={answer!r} must be an interval's low end and then its high.")
        return replace(key, max_error=np.ptp(value) / 20, kind="interval")
    number = value.item()
    if number.is_integer() and abs(number) < (2**53 if isinstance(answer, int) else _MAX_COUNT):
        key = replace(key, min_digits=15, working_error=0.0, scale=1)
    elif _YEARS[0] <= number <= _YEARS[1]:
        key = replace(key, working_error=0.0, max_error=0.5)
    # "88%" is 0.88 where a fraction is asked for, and 88 where the answer is itself in per cent.
    is_in_percent = abs(number) > 1 and "%" not in str(answer)
    return replace(key, units=("", "%")) if is_in_percent else replace(key, kind="fraction")


def _reject_keywords(kind: str, **keywords: Any) -> None:
    for keyword, value in keywords.items():
        if value is not None and keyword != "level":
            raise DataError(f"{keyword}= does not apply when the answer is {kind}. Leave it out.")
