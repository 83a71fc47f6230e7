"""Measures and wraps text, and finds installed fonts for characters that the default lacks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from PIL import ImageFont

from slr_widgets.canvas.frame import truncate_text

DEFAULT_FAMILY = "DejaVu Sans"
_DEFAULT_PATH = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
_MAX_TEXT_LENGTH = 400
_REFERENCE_SIZE = 100
_HINTING_FACTOR = 1.03  # hinted text is slightly wider than its outlines


@cache
def load_default_font(size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_DEFAULT_PATH, size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _measure_character(character: str) -> float:
    """Return the width of `character` in em."""
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return load_default_font(_REFERENCE_SIZE).getlength(character) / _REFERENCE_SIZE


def measure_text(text: str, size: float) -> float:
    """Return the width in pixels of the longest line of `text`."""
    return (
        _HINTING_FACTOR
        * size
        * max(sum(map(_measure_character, line)) for line in text.split("\n"))
    )


def wrap_text(text: str, size: float, width: float) -> str:
    """Return `text` with line breaks that keep it within `width` pixels."""
    lines = [""]
    for word in re.findall(r"\S+ ?", truncate_text(" ".join(text.split()), _MAX_TEXT_LENGTH)):
        # A word that is longer than a line, as in Chinese, breaks between any two characters.
        for token in word if measure_text(word.rstrip(), size) > width else [word]:
            if lines[-1] and measure_text((lines[-1] + token).rstrip(), size) > width:
                lines.append("")
            lines[-1] += token
    return "\n".join(filter(None, map(str.strip, lines)))


@cache
def _load_default_charmap() -> frozenset[int]:
    return frozenset(FT2Font(_DEFAULT_PATH).get_charmap())


def _iterate_installed_fonts() -> Iterator[FT2Font]:
    # matplotlib's own list is cached, so it lacks a font that was installed for this figure.
    for path in sorted(font_manager.findSystemFonts()):
        try:
            font = FT2Font(path)
        except OSError, RuntimeError:
            continue
        is_regular = font.style_name in ("Regular", "Book", "Normal", "Medium", "W3")
        if font.scalable and is_regular and "Last" not in font.family_name:
            yield font


def find_font_families(texts: Iterable[str]) -> tuple[list[str], set[str]]:
    """Return the font families that `texts` need, and the characters that no font has."""
    charmap = _load_default_charmap()
    missing = {it for it in set("".join(texts)) - {"\n"} if ord(it) not in charmap}
    families = [DEFAULT_FAMILY]
    for font in _iterate_installed_fonts() if missing else ():
        if found := {it for it in missing if font.get_char_index(ord(it))}:
            if font.family_name not in font_manager.get_font_names():
                font_manager.fontManager.addfont(str(font.fname))
            families.append(font.family_name)
            if not (missing := missing - found):
                break
    return families, missing
