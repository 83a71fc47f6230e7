"""An option of a widget that Python and the learner's controls both change."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

import traitlets

from slr_widgets.errors import DataError


class Setting[T](traitlets.TraitType[T, Any]):
    """A trait that passes each new value through `validator`. Changing it refreshes the widget."""

    def __init__(self, validator: Callable[[Any], T], doc: str) -> None:
        super().__init__()
        self._validator, self.__doc__ = validator, doc
        self.tag(setting=True)

    def validate(self, _: Any, value: Any) -> T:
        return self._validator(value)


class PartsSetting(Setting[frozenset[str]]):
    """A set of names from the widget's `PARTS`."""

    def __init__(self, doc: str) -> None:
        super().__init__(frozenset, doc)

    def validate(self, widget: Any, value: Any) -> frozenset[str]:
        return validate_parts(value, widget.PARTS)


def validate_parts(
    names: str | Iterable[str], known_names: Collection[str], keyword: str = "show"
) -> frozenset[str]:
    """Return `names` as a set. Raise DataError, naming `keyword`, unless all are `known_names`."""
    if not isinstance(names, Iterable):
        raise DataError(f"{keyword} must be a list of names from: {', '.join(known_names)}.")
    parts = frozenset([names] if isinstance(names, str) else names)
    if unknown_names := sorted(map(repr, parts - set(known_names))):
        raise DataError(
            f"This widget cannot show {', '.join(unknown_names)}. "
            f"For {keyword}, it has: {', '.join(known_names)}."
        )
    return parts
