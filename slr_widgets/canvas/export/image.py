"""Exports views as a matplotlib figure, an image file, or the static image of a cell's output."""

import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from numbers import Real
from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image, ImageDraw

from slr_widgets.canvas.frame import FONT_SIZE
from slr_widgets.errors import DataError

from .drawing import PIXELS_PER_INCH, PagePainter, get_colour
from .fonts import DEFAULT_FAMILY, find_font_families, load_default_font, measure_text, wrap_text
from .page import Page, TextElement, fit_page, layout_page, measure_height
from .view import ExportView

BANNER = "Static image. Run this cell to make it live."
_BANNER_COLOUR, _BANNER_HEIGHT = "#fff4cc", 28
_FILE_DPI = 3 * PIXELS_PER_INCH
_MAX_PIXELS = 100_000_000
# No dates, versions or random ids, so that the same figure gives the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_RC_PARAMETERS: Any = {"svg.hashsalt": "slr", "savefig.bbox": None, "text.usetex": False}


def create_figure(
    views: Sequence[ExportView], *, title: Any = "", size: Any = None, dpi: Any = None
) -> Figure:
    """Return a figure with axes for each panel. `size` is (width, height) in inches."""
    if not isinstance(title := title or "", str):
        raise DataError(f"title must be text, not {title!r}.")
    dpi = PIXELS_PER_INCH if dpi is None else _validate_number(dpi, "dpi", 10, 2_400)
    page, pixels_per_inch = _layout_at_size(views, title, size)
    if page.width * page.height * (dpi / pixels_per_inch) ** 2 > _MAX_PIXELS:
        raise DataError(f"The figure would exceed {_MAX_PIXELS:,} pixels. Reduce size or dpi.")
    families, missing = find_font_families(_iterate_texts(page))
    if missing:
        warnings.warn(message := _describe_missing_font(missing), stacklevel=3)
        if size is None:
            _append_note(page, message)
    with matplotlib.rc_context(_RC_PARAMETERS):
        painter = PagePainter(page, pixels_per_inch, dpi)
        for box in page.panels:
            painter.draw_axes(box, _get_text_options(families))
        painter.draw_texts(_get_text_options(families))
    if size is not None:
        painter.figure.set_size_inches(*size)  # the page is rounded to whole pixels
    return painter.figure


def render_image(
    views: Sequence[ExportView],
    image_format: str,
    *,
    title: Any = "",
    size: Any = None,
    dpi: Any = None,
) -> bytes:
    """Return the contents of a file in `image_format`: "png", "svg" or "pdf"."""
    figure = create_figure(views, title=title, size=size, dpi=_FILE_DPI if dpi is None else dpi)
    return _encode_figure(figure, image_format)


def render_static_image(views: Sequence[ExportView]) -> bytes:
    """Return a PNG with a banner, for readers who have no kernel. Every display renders one."""
    page = layout_page(views, "", top=_BANNER_HEIGHT)
    texts = list(_iterate_texts(page))
    families, missing = find_font_families(texts)
    if missing:
        _append_note(page, _describe_missing_font(missing))
    painter = PagePainter(page, PIXELS_PER_INCH, PIXELS_PER_INCH)
    for box in page.panels:
        painter.draw_bare_panel(box)
    _draw_banner(painter, page)
    if families != [DEFAULT_FAMILY] or any(map(_needs_shaping, set("".join(texts)))):
        painter.draw_texts(_get_text_options(families))
        return _encode_figure(painter.figure, "png")
    # matplotlib would spend four fifths of the time on text, so Pillow draws it.
    pixels, size = FigureCanvasAgg(painter.figure).print_to_buffer()
    image, file = Image.frombytes("RGBA", size, pixels).convert("RGB"), BytesIO()
    for text in painter.texts:
        _paste_text(image, text)
    image.save(file, "png")
    return file.getvalue()


def _validate_number(value: Any, name: str, minimum: float, maximum: float) -> float:
    if not (isinstance(value, Real) and minimum <= float(value) <= maximum):
        raise DataError(f"{name} must be a number from {minimum} to {maximum:,}, not {value!r}.")
    return float(value)


def _layout_at_size(views: Sequence[ExportView], title: str, size: Any) -> tuple[Page, float]:
    """Return the page and its pixels per inch. A small `size` has more, so its text shrinks."""
    if size is None:
        return layout_page(views, title), PIXELS_PER_INCH
    if not (isinstance(size, tuple | list) and len(size) == 2):
        raise DataError(f"size must be (width, height) in inches, such as (6, 4), not {size!r}.")
    width, height = (_validate_number(it, "Each side of size, in inches,", 1, 50) for it in size)
    pixels_per_inch = float(PIXELS_PER_INCH)
    while not (page := fit_page(views, title, width * pixels_per_inch, height * pixels_per_inch)):
        pixels_per_inch *= 1.25
    return page, pixels_per_inch


def _iterate_texts(page: Page) -> Iterator[str]:
    yield page.heading
    yield from (caption.text for caption in page.captions)
    for box in page.panels:
        yield from (box.frame.title, box.frame.x.title, box.frame.y.title)
        yield from (label for _, label in box.frame.x_ticks)
        yield from (" ".join(text.split()) for layer in box.layers for text in layer.texts)


def _needs_shaping(character: str) -> bool:
    return unicodedata.bidirectional(character) in ("R", "AL") or bool(
        unicodedata.combining(character)
    )


def _describe_missing_font(characters: set[str]) -> str:
    first = min(characters)
    return (
        f"No installed font has U+{ord(first):04X} ({unicodedata.name(first, 'unnamed')}), so "
        "some characters are drawn as boxes. Install a font that has them, such as Noto Sans."
    )


def _append_note(page: Page, note: str) -> None:
    text = wrap_text(note, FONT_SIZE, page.width - 16)
    height = measure_height(text, FONT_SIZE)
    page.captions.append(TextElement(8, page.height + height / 2, text, "guess", alignment="left"))
    page.height = round(page.height + height + 8)


def _get_text_options(families: list[str]) -> dict[str, Any]:
    """Return the options that make matplotlib draw a label literally, even one with `$`."""
    return {"family": families, "parse_math": False, "usetex": False}


def _encode_figure(figure: Figure, image_format: str) -> bytes:
    with matplotlib.rc_context(_RC_PARAMETERS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # reported once already
        metadata, file = _METADATA[image_format], BytesIO()
        figure.savefig(
            file, format=image_format, dpi="figure", facecolor="white", metadata=metadata
        )
    return file.getvalue()


def _draw_banner(painter: PagePainter, page: Page) -> None:
    width, height = (measure_text(BANNER, FONT_SIZE) + 24) / page.width, 20 / page.height
    corner = (1 - width) / 2, 1 - 26 / page.height
    colours: Any = {"facecolor": _BANNER_COLOUR, "edgecolor": get_colour("accent")}
    painter.figure.add_artist(Rectangle(corner, width, height, linewidth=0.75, **colours))
    painter.texts.append(TextElement(page.width / 2, 16, BANNER))


@lru_cache(maxsize=512)
def _render_text_mask(text: str, size: float, alignment: Any) -> Image.Image:
    size_pixels = round(measure_text(text, size) * 1.1) + 4, round(measure_height(text, size)) + 6
    mask = Image.new("L", size_pixels)
    x, anchor = {"left": (0, "lm"), "center": (0.5, "mm"), "right": (1, "rm")}[alignment]
    position = round(x * mask.width), mask.height // 2
    ImageDraw.Draw(mask).text(position, text, 255, load_default_font(size), anchor, 2, alignment)
    return mask


def _paste_text(image: Image.Image, text: TextElement) -> None:
    mask = _render_text_mask(text.text, text.size, text.alignment)
    if text.is_vertical:
        mask = mask.transpose(Image.Transpose.ROTATE_90)
    x = text.x - {"left": 0, "center": 0.5, "right": 1}[text.alignment] * mask.width
    image.paste(get_colour(text.colour), (round(x), round(text.y) - mask.height // 2), mask)
