"""The symbols that textbooks use for the intercept and the slope."""

import re
import unicodedata
from dataclasses import dataclass

from slr_widgets.errors import DataError


@dataclass(frozen=True)
class CoefficientSymbols:
    intercept: str
    slope: str
    slope_first: bool = False


LETTERS = {
    "a + bx": CoefficientSymbols("a", "b"),
    "ax + b": CoefficientSymbols("b", "a", slope_first=True),
    "mx + b": CoefficientSymbols("b", "m", slope_first=True),
    "mx + c": CoefficientSymbols("c", "m", slope_first=True),
    "b₀ + b₁x": CoefficientSymbols("b₀", "b₁"),
    "β₀ + β₁x": CoefficientSymbols("β₀", "β₁"),
    "α + βx": CoefficientSymbols("α", "β"),
}


def validate_letters(form: str) -> str:
    """Return the key of `LETTERS` that `form` denotes. ASCII is accepted: "y = b0 + b1*x"."""
    for name in LETTERS:
        if _normalize_form(name) == _normalize_form(str(form)):
            return name
    raise DataError(f"letters={form!r} is not known. Choose from {', '.join(map(repr, LETTERS))}.")


def _normalize_form(form: str) -> str:
    form = unicodedata.normalize("NFKC", form).replace("α", "alpha").replace("β", "beta")
    return re.sub(r"^.*=|[\s_*]", "", form)
