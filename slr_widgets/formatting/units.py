"""Comparison of units as people spell them. No unit is converted to another."""

import re
import unicodedata

_SPELLINGS = {
    "%": "percent pct",
    "$": "dollar USD",
    "€": "euro EUR",
    "£": "GBP",
    "°": "degree deg",
    "°C": "celsius",
    "°F": "fahrenheit",
    "mm": "millimetre millimeter",
    "cm": "centimetre centimeter",
    "m": "metre meter",
    "km": "kilometre kilometer",
    "in": "inch inches",
    "ft": "foot feet",
    "g": "gram",
    "kg": "kilogram kilo",
    "lb": "lbs",
    "l": "L litre liter",
    "s": "sec second",
    "min": "minute",
    "h": "hr hour",
    "yr": "year",
}
_SYMBOLS = {
    spelling if len(spelling) == 1 else spelling.casefold(): symbol
    for symbol, spellings in _SPELLINGS.items()
    for spelling in spellings.split()
}


def is_same_unit(first: str, second: str) -> bool:
    """Whether two texts name one unit, as "grams per mm" and "g/mm" do."""
    return _normalize_unit(first) == _normalize_unit(second)


def _normalize_unit(unit: str) -> str:
    unit = unicodedata.normalize("NFKC", unit).replace("^", "")
    unit = re.sub(r"(?i)\bper ?cent\b", "%", unit)
    unit = re.sub(r"(?i)\b(?:per|for each|an?)\s(?=\S)", "/", unit)
    unit = re.sub(r"(?i)\bsquare (\w+)|(\w+) squared\b", r"\1\g<2>2", unit)
    words = re.sub(r"[^\W\d_]+", _normalize_word, unit)
    return re.sub(r"[\s.()_]", "", words).replace("°°", "°").replace("mile/h", "mph")


def _normalize_word(match: re.Match[str]) -> str:
    word = match[0]
    if len(word) > 2:  # in a short symbol, case and a final s matter: mg and Mg, m and ms
        word = word.casefold()
        word = word if word in _SYMBOLS else word.removesuffix("s")
    return _SYMBOLS.get(word, word)
