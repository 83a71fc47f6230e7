"""Column lookup by name: one matching rule for frames, files, shipped data and the Explorer."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from slr_widgets.errors import DataError

_MAX_LISTED_HEADINGS = 15
_SEPARATORS = re.compile(r"[\s._-]")
_UNIT_SUFFIX = re.compile(r"(\([^()]*\)|\[[^\[\]]*\])$")


def find_column(name: Any, headings: Iterable[Any], *, noun: str = "column") -> int:
    """Return the index of the heading that matches `name`.

    An exact match has priority. Next, case, spaces and ``._-`` are ignored, and last, a trailing
    unit in brackets. Raise DataError, which calls a heading a `noun`, unless exactly one matches.

    Examples
    --------
    >>> find_column("sepal_width", ["Sepal.Length", "Sepal.Width"])
    1
    >>> find_column("Speed", ["speed (mph)", "distance (ft)"])
    0
    """
    headings = list(headings)
    if not isinstance(name, Hashable):
        raise DataError(
            f"A {type(name).__name__} is not the name of a {noun}. "
            f"Choose from: {_format_headings(headings)}."
        )
    key = normalize_name(name)
    keys = [normalize_name(heading) for heading in headings]
    matches = (
        _find_all(name, headings)
        or _find_all(key, keys)
        or _find_all(key, [_UNIT_SUFFIX.sub("", heading_key) for heading_key in keys])
    )
    if not matches:
        raise DataError(f"There is no {noun} {name!r}. Choose from: {_format_headings(headings)}.")
    if len(matches) > 1:
        candidates = _format_headings([headings[index] for index in matches])
        raise DataError(
            f"More than one {noun} is called {name!r}: {candidates}. "
            "Give an exact name, or rename the others."
        )
    return matches[0]


def normalize_name(name: Any) -> str:
    """Return `name` without the differences of case and separators that matching ignores."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", str(name)).casefold())


def _find_all(value: Any, items: Sequence[Any]) -> list[int]:
    return [index for index, item in enumerate(items) if item == value]


def _format_headings(headings: Sequence[Any]) -> str:
    ellipsis = ", …" if len(headings) > _MAX_LISTED_HEADINGS else ""
    return ", ".join(map(repr, headings[:_MAX_LISTED_HEADINGS])) + ellipsis
