"""Draws a page on a matplotlib figure."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import (
    Affine2D,
    Bbox,
    IdentityTransform,
    Transform,
    TransformedBbox,
)

from slr_widgets.canvas.frame import FONT_SIZE, TITLE_FONT_SIZE
from slr_widgets.canvas.scene import OFF_PANEL, FloatArray, Layer, split_rectangles
from slr_widgets.canvas.theme import COLOURS, Style

from .page import HEADING_FONT_SIZE, Alignment, Page, PanelBox, TextElement, measure_height

PIXELS_PER_INCH = 96
_DASHES: dict[str, Any] = {"solid": "-", "dashed": (0, (3, 2)), "dotted": (0, (1, 2))}
_ALIGNMENTS: dict[str, Alignment] = {"start": "left", "middle": "center", "end": "right"}
_MARKERS = {
    "circle": "o",
    "square": "s",
    "diamond": "d",
    "triangle-up": "^",
    "triangle-down": "v",
    "cross": "P",
}
_GRID_STYLE, _SPINE_STYLE = Style("grid", width=1), Style("muted", width=1)
_SQUARE_SWATCH = np.array([(-6, -6), (6, -6), (6, 6), (-6, 6), (-6, -6)])
_LINE_SWATCH = np.array([(-11, 0), (11, 0)])


class _NotebookFigure(Figure):
    """Displays in a notebook even if pyplot, which registers that display, is not imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(file := BytesIO(), format="png")
        return file.getvalue()


def get_colour(name: str) -> str:
    return COLOURS[name][0]


class PagePainter:
    """Draws the shapes of `page`, and collects its text in `texts` for either text renderer."""

    def __init__(self, page: Page, pixels_per_inch: float, dpi: float) -> None:
        size = page.width / pixels_per_inch, page.height / pixels_per_inch
        self.figure: Figure = _NotebookFigure(size, dpi, facecolor="white")
        self.figure.set_layout_engine("none")
        self.texts = list(page.captions)
        self._page, self._points_per_pixel = page, 72 / pixels_per_inch
        self._to_fractions = Affine2D().scale(1 / page.width, -1 / page.height).translate(0, 1)
        self._transform = self._to_fractions + self.figure.transFigure
        for layer, x, y in page.swatches:
            self._draw_swatch(layer, np.array([x, y]))
        for box in page.panels:
            self.texts += _iterate_layer_texts(box)

    def draw_axes(self, box: PanelBox, text_options: dict[str, Any]) -> None:
        """Draw a panel as matplotlib axes in data coordinates, which a user can add to."""
        frame, scale = box.frame, self._points_per_pixel
        bounds = Bbox(self._to_fractions.transform(_get_corners(box))).bounds
        axes = self.figure.add_axes(bounds, facecolor="none", axisbelow=True)
        title_options = {
            "size": TITLE_FONT_SIZE * scale,
            "color": get_colour("ink"),
            **text_options,
        }
        axes.set_title(frame.title, pad=7 * scale, **title_options)
        for axis, source, ticks, side in (
            (axes.xaxis, frame.x, frame.x_ticks, "bottom"),
            (axes.yaxis, frame.y, frame.y_ticks, "left"),
        ):
            axis.set_ticks(
                [value for value, _ in ticks], [text for _, text in ticks], **text_options
            )
            axis.set_label_text(source.title, **title_options)
            axis.labelpad = 4 * scale
            axes.spines[side].set(visible=source.has_ticks, color=get_colour("muted"), lw=scale)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(
            length=0, pad=5 * scale, labelsize=FONT_SIZE * scale, colors=get_colour("muted")
        )
        axes.grid(color=get_colour("grid"), linewidth=scale, linestyle="-")
        axes.set(xlim=(frame.x.low, frame.x.high), ylim=(frame.y.low, frame.y.high))
        for layer in box.layers:
            # Normalized coordinates are already clipped to what can be drawn.
            normalized = layer.normalize_coordinates(frame).T
            vertices = (frame.x.low, frame.y.low) + normalized * (frame.x.span, frame.y.span)
            vertices = np.where(np.abs(normalized) < 2, np.c_[layer.x, layer.y], vertices)
            for artist in self._create_artists(layer, vertices, normalized, axes.transData):
                artist.set(label=layer.legend or f"_{layer.name}", clip_on=layer.kind == "path")
                axes.add_artist(artist)

    def draw_bare_panel(self, box: PanelBox) -> None:
        """Draw a panel without matplotlib axes, which take several times as long as the rest."""
        frame = box.frame
        area = TransformedBbox(Bbox(_get_corners(box)), self._transform)
        to_page = Affine2D().scale(box.width, -box.height).translate(box.left, box.top + box.height)
        transform = to_page + self._transform
        x_positions = frame.x.normalize_values([value for value, _ in frame.x_ticks])
        y_positions = frame.y.normalize_values([value for value, _ in frame.y_ticks])
        grid = [[(x, 0), (x, 1), (np.nan,) * 2] for x in x_positions]
        grid += [[(0, y), (1, y), (np.nan,) * 2] for y in y_positions]
        spines = [(0, 1)] * frame.y.has_ticks + [(0, 0)] + [(1, 0)] * frame.x.has_ticks
        for vertices, style in ((grid, _GRID_STYLE), (spines, _SPINE_STYLE)):
            self.figure.add_artist(
                self._create_path(np.reshape(vertices, (-1, 2)), style, transform)
            )
        for layer in box.layers:
            normalized = layer.normalize_coordinates(frame).T
            for artist in self._create_artists(layer, normalized, normalized, transform):
                self.figure.add_artist(artist).set_clip_box(area if layer.kind == "path" else None)
        self.texts += _iterate_axis_texts(box)

    def draw_texts(self, text_options: dict[str, Any]) -> None:
        """Draw the heading and `texts` with matplotlib."""
        scale = self._points_per_pixel
        if self._page.heading:
            y, size = 1 - 6 / self._page.height, HEADING_FONT_SIZE * scale
            self.figure.suptitle(
                self._page.heading, y=y, size=size, color=get_colour("ink"), **text_options
            )
        for text in self.texts:
            self.figure.text(
                text.x,
                text.y,
                text.text,
                transform=self._transform,
                color=get_colour(text.colour),
                size=text.size * scale,
                horizontalalignment=text.alignment,
                verticalalignment="center" if "\n" in text.text else "center_baseline",
                rotation=90 * text.is_vertical,
                rotation_mode="anchor",
                **text_options,
            )

    def _draw_swatch(self, layer: Layer, centre: FloatArray) -> None:
        style = layer.style
        if layer.kind == "dots":
            artist = self._create_dots(centre[None], np.array([10.0]), style, self._transform)
        else:
            outline = _SQUARE_SWATCH if style.fill else _LINE_SWATCH
            artist = self._create_path(centre + outline, style, self._transform)
        self.figure.add_artist(artist)

    def _create_artists(
        self, layer: Layer, vertices: FloatArray, normalized: FloatArray, transform: Transform
    ) -> list[Artist]:
        style = layer.style
        if layer.kind == "text" or not len(vertices):
            return []
        if layer.kind == "dots":
            is_inside = normalized[:, 0] != OFF_PANEL
            sizes = np.broadcast_to(layer.sizes or style.size, len(vertices))
            return [self._create_dots(vertices[is_inside], sizes[is_inside], style, transform)]
        pieces = split_rectangles(vertices) if style.stacks else [vertices]
        return [self._create_path(piece, style, transform) for piece in pieces]

    def _create_path(self, vertices: FloatArray, style: Style, transform: Transform) -> Artist:
        colour = get_colour(style.colour)
        options = {
            "transform": transform,
            "linewidth": style.width * self._points_per_pixel,
            "linestyle": _DASHES[style.dash],
            "snap": False,
            "zorder": 1,  # equal for every layer, so that the order of the scene holds
        }
        if not style.fill:
            return Line2D(*vertices.T, color=(colour, style.opacity), marker="", **options)
        is_gap = np.isnan(vertices[:, 0])
        codes = np.where(np.r_[True, is_gap[:-1]], Path.MOVETO, Path.LINETO)
        return PathPatch(
            Path(vertices[~is_gap], codes[~is_gap]),
            facecolor=(colour, style.fill * style.opacity),
            edgecolor=(colour, style.opacity),
            **options,
        )

    def _create_dots(
        self, centres: FloatArray, diameters: FloatArray, style: Style, transform: Transform
    ) -> Artist:
        marker, colour = MarkerStyle(_MARKERS[style.marker]), get_colour(style.colour)
        return PathCollection(
            [marker.get_path().transformed(marker.get_transform())],
            sizes=(diameters * self._points_per_pixel) ** 2,
            offsets=centres,
            offset_transform=transform,
            transform=IdentityTransform(),
            facecolors=[(colour, style.fill * style.opacity)],
            edgecolors=[("white" if style.fill else colour, style.opacity)],
            linewidths=style.width * self._points_per_pixel * (0.5 if style.fill else 1),
            zorder=1,
        )


def _get_corners(box: PanelBox) -> FloatArray:
    """Return the bottom left and top right corners, in pixels of the page."""
    return np.array([(box.left, box.top + box.height), (box.left + box.width, box.top)])


def _iterate_layer_texts(box: PanelBox) -> Iterator[TextElement]:
    for layer in box.layers:
        style = layer.style
        for (x, y), text in zip(
            layer.normalize_coordinates(box.frame).T, layer.texts, strict=False
        ):
            if x != OFF_PANEL:
                position = box.left + x * box.width, box.top + (1 - y) * box.height
                line = " ".join(text.split())
                yield TextElement(
                    *position, line, style.colour, style.size, _ALIGNMENTS[style.align]
                )


def _iterate_axis_texts(box: PanelBox) -> Iterator[TextElement]:
    frame, bottom = box.frame, box.top + box.height
    for value, label in frame.x_ticks:
        x = box.left + box.width * float(frame.x.normalize_values(value))
        yield TextElement(x, bottom + 12, label, "muted")
    for value, label in frame.y_ticks:
        y = bottom - box.height * float(frame.y.normalize_values(value))
        yield TextElement(box.left - 5, y, label, "muted", alignment="right")
    title, x_title, y_title = (
        measure_height(text, TITLE_FONT_SIZE) / 2
        for text in (frame.title, frame.x.title, frame.y.title)
    )
    centre_x, centre_y = box.left + box.width / 2, box.top + box.height / 2
    x_offset, y_offset = frame.margins["bottom"] - 19, frame.margins["left"] - 18
    yield TextElement(centre_x, box.top - 5 - title, frame.title, size=TITLE_FONT_SIZE)
    yield TextElement(centre_x, bottom + x_offset + x_title, frame.x.title, size=TITLE_FONT_SIZE)
    x = box.left - y_offset - y_title
    yield TextElement(x, centre_y, frame.y.title, size=TITLE_FONT_SIZE, is_vertical=True)
