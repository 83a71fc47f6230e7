"""The layout of an exported image: where each panel, label and legend entry goes.

Lengths are in pixels from the top left corner. This module draws nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from slr_widgets.canvas.frame import FONT_SIZE, NOMINAL_UNIT, TITLE_FONT_SIZE, Frame
from slr_widgets.canvas.readout import Readout, select_legend_layers
from slr_widgets.canvas.scene import Frames, Layer
from slr_widgets.canvas.sizing import split_rows

from .fonts import measure_text, wrap_text
from .view import ExportView, isolate_rtl_text

HEADING_FONT_SIZE = 17
LINE_SPACING = 1.25
_PADDING = 8
_CAPTION_LINE_HEIGHT = 19
_SWATCH_WIDTH = 28
_VIEWS_PER_ROW = 2
_MIN_VIEW_WIDTH = 420
_MAX_UNIT, _MAX_ROW_WIDTH = 340, 900

type Alignment = Literal["left", "center", "right"]


class TextElement(NamedTuple):
    """Text that is centred vertically on `y`."""

    x: float
    y: float
    text: str
    colour: str = "ink"
    size: float = FONT_SIZE
    alignment: Alignment = "center"
    is_vertical: bool = False


@dataclass(frozen=True)
class PanelBox:
    """A plot area. The titles of `frame` already have their line breaks."""

    frame: Frame
    layers: list[Layer]
    left: float
    top: float
    width: float
    height: float


@dataclass
class Page:
    width: float
    height: float = _PADDING / 2
    heading: str = ""
    panels: list[PanelBox] = field(default_factory=list)
    captions: list[TextElement] = field(default_factory=list)
    swatches: list[tuple[Layer, float, float]] = field(default_factory=list)  # with their centres


def measure_height(text: str, size: float) -> float:
    return len(text.splitlines()) * size * LINE_SPACING


def layout_page(views: Sequence[ExportView], heading: str, top: float = 0) -> Page:
    """Return the layout at the natural size of `views`, with `top` pixels left free."""
    rows = [row for view in views for row in _split_frames(view)]
    row_width = _MAX_ROW_WIDTH if len(views) == 1 else _MAX_ROW_WIDTH * 0.6
    unit = min(_MAX_UNIT, *(row_width / sum(it.width for it in row.values()) for row in rows))
    widths = [max(_MIN_VIEW_WIDTH, _measure_view(view, unit, 1)) for view in views]
    return _build_page(views, heading, widths, unit, top=top)


def fit_page(views: Sequence[ExportView], heading: str, width: float, height: float) -> Page | None:
    """Return a layout that fills `width` by `height`, or ``None`` if the text leaves no room."""
    widths = [width / min(len(views), _VIEWS_PER_ROW)] * len(views)
    unit = height
    while unit >= 110:
        stretches = [_compute_stretch(view, unit, widths[0]) for view in views]
        if min(stretches) >= 0.6:
            page = _build_page(views, heading, widths, unit, [min(it, 2.5) for it in stretches])
            if page.height <= height:
                page.height = height
                return page
        unit *= 0.97
    return None


def _split_frames(view: ExportView) -> list[Frames]:
    return [dict(row) for row in split_rows(list(view.frames.items()), view.columns)]


def _stretch_frame(frame: Frame, stretch: float) -> Frame:
    """Return `frame` widened by `stretch`, unless it is a diagram with no x axis."""
    return frame.replace(width=frame.width * stretch) if _can_stretch(frame) else frame


def _can_stretch(frame: Frame) -> bool:
    return frame.x.has_ticks or frame.elastic


def _wrap_titles(frame: Frame, unit: float, stretch: float) -> tuple[Frame, dict[str, float]]:
    """Return the stretched `frame` with wrapped titles, and the margins that they need."""
    width, height = _stretch_frame(frame, stretch).width * unit, frame.height * unit
    # The frame chooses its ticks for its size in nominal units.
    nominal_unit = max(unit, NOMINAL_UNIT)
    frame = frame.replace(width=width / nominal_unit, height=height / nominal_unit)
    x_title, title = (wrap_text(it, TITLE_FONT_SIZE, width) for it in (frame.x.title, frame.title))
    y_title = wrap_text(frame.y.title, TITLE_FONT_SIZE, max(height, 100) + 10)
    margins: dict[str, float] = dict(frame.margins)
    for side, text in (("bottom", x_title), ("left", y_title), ("top", title)):
        margins[side] += text.count("\n") * TITLE_FONT_SIZE * LINE_SPACING
    x, y = frame.x.replace(title=x_title), frame.y.replace(title=y_title)
    return frame.replace(x=x, y=y, title=title), margins


def _measure_row(row: Frames, unit: float, stretch: float) -> float:
    margins = [_wrap_titles(frame, unit, stretch)[1] for frame in row.values()]
    width = sum(_stretch_frame(frame, stretch).width for frame in row.values()) * unit
    return width + sum(it["left"] + it["right"] for it in margins)


def _measure_view(view: ExportView, unit: float, stretch: float) -> float:
    return max(_measure_row(row, unit, stretch) for row in _split_frames(view))


def _compute_stretch(view: ExportView, unit: float, width: float) -> float:
    """Return the factor on the panels' widths at which the widest row fills `width`."""
    stretches = []
    for row in _split_frames(view):
        stretchable_width = unit * sum(it.width for it in row.values() if _can_stretch(it))
        free_width = width - 2 * _PADDING - _measure_row(row, unit, 1)
        stretches.append(1 + free_width / max(stretchable_width, 1))
    return min(stretches)


def _build_page(
    views: Sequence[ExportView],
    heading: str,
    widths: list[float],
    unit: float,
    stretches: list[float] | None = None,
    top: float = 0,
) -> Page:
    cells = list(zip(views, widths, stretches or [1.0] * len(views), strict=True))
    rows = split_rows(cells, _VIEWS_PER_ROW)
    page = Page(round(max(sum(width for _, width, _ in row) for row in rows)))
    page.heading = wrap_text(heading, HEADING_FONT_SIZE, page.width - 2 * _PADDING)
    page.height += top + measure_height(page.heading, HEADING_FONT_SIZE) + _PADDING * bool(heading)
    for row in rows:
        left, bottoms = 0.0, []
        for view, width, stretch in row:
            column = _Column(page, left, page.height, width)
            column.add_view(view, unit, stretch)
            bottoms.append(column.y)
            left += width
        page.height = round(max(bottoms) + _PADDING)
    return page


@dataclass
class _Column:
    """Adds one view to `page`, from the top down."""

    page: Page
    left: float
    y: float
    width: float

    def add_view(self, view: ExportView, unit: float, stretch: float) -> None:
        frames = {name: _stretch_frame(it, stretch) for name, it in view.frames.items()}
        scene = view.build_scene(frames)
        for row in _split_frames(view):
            wrapped = {name: _wrap_titles(frame, unit, stretch) for name, frame in row.items()}
            left, bottom = self.left, self.y
            top = self.y + max(margins["top"] for _, margins in wrapped.values())
            for name, (frame, margins) in wrapped.items():
                width, height = frames[name].width * unit, frames[name].height * unit
                left += margins["left"]
                self.page.panels.append(
                    PanelBox(frame, scene.get(name, []), left, top, width, height)
                )
                left += width + margins["right"]
                bottom = max(bottom, top + height + margins["bottom"])
            self.y = bottom
        self._add_legend(select_legend_layers(it for name in frames for it in scene.get(name, [])))
        self._add_readout(view.readout)

    def _add_legend(self, layers: list[Layer]) -> None:
        positions = self._add_phrases([layer.legend for layer in layers], "muted", _SWATCH_WIDTH)
        for layer, (x, y) in zip(layers, positions, strict=True):
            self.page.swatches.append((layer, x + _SWATCH_WIDTH / 2 - 3, y))

    def _add_readout(self, readout: Readout) -> None:
        for colour, headline in readout.format_headlines():
            self._add_phrases([headline], colour)
        self._add_phrases(readout.format_statistics(), "ink")
        if readout.table:
            self._add_table(readout.table)
        for sentence in readout.sentences:
            self._add_phrases([sentence], "muted")

    def _add_text(self, x: float, text: str, colour: str, alignment: Alignment = "left") -> None:
        y = self.y - _CAPTION_LINE_HEIGHT / 2 + 1
        self.page.captions.append(
            TextElement(self.left + x, y, isolate_rtl_text(text), colour, FONT_SIZE, alignment)
        )

    def _add_lines(self, x: float, text: str, colour: str) -> None:
        for index, line in enumerate(text.splitlines()):
            self.y += _CAPTION_LINE_HEIGHT * bool(index)
            self._add_text(x, line, colour)

    def _add_phrases(
        self, phrases: list[str], colour: str, indent: float = 0
    ) -> list[tuple[float, float]]:
        """Add `phrases` side by side on as many lines as they need, and return their positions."""
        positions, x = [], self.width
        for phrase in phrases:
            text = wrap_text(phrase, FONT_SIZE, self.width - 2 * _PADDING - indent)
            length = indent + measure_text(text, FONT_SIZE)
            if "\n" in text or x + length > self.width - _PADDING:
                x, self.y = _PADDING, self.y + _CAPTION_LINE_HEIGHT
            positions.append((self.left + x, self.y - _CAPTION_LINE_HEIGHT / 2 + 1))
            self._add_lines(x + indent, text, colour)
            x += length + 18
        return positions

    def _add_table(self, rows: list[Sequence[str]]) -> None:
        """Add right-aligned columns after a column of names, which wraps if it must."""
        name_width, *widths = (
            max(measure_text(cell, FONT_SIZE) for cell in column) + 16
            for column in zip(*rows, strict=True)
        )
        name_width = max(60, min(name_width, self.width - 2 * _PADDING - sum(widths)))
        for index, (name, *cells) in enumerate(rows):
            self.y += _CAPTION_LINE_HEIGHT
            colour, x = "ink" if index else "muted", _PADDING + name_width
            for width, cell in zip(widths, cells, strict=True):
                x += width
                self._add_text(x, cell, colour, "right")
            self._add_lines(_PADDING, wrap_text(name, FONT_SIZE, name_width), colour)
