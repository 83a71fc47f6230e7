"""A layer as a bqplot mark."""

import math
from typing import Any

import bqplot as bq
import numpy as np
import traitlets

from slr_widgets.canvas.frame import FONT_SIZE, Frame
from slr_widgets.canvas.scene import MAX_SEPARATE_RECTANGLES, Layer, split_rectangles
from slr_widgets.canvas.theme import get_css_colour

from .batching import BatchedWidget

_MAX_DOT_DIAMETER = 40


class _Lines(BatchedWidget, bq.Lines):
    pass


class _Scatter(BatchedWidget, bq.Scatter):
    pass


class _Label(BatchedWidget, bq.Label):
    # bqplot's own trait squeezes a list of one text into a string, and draws its first character.
    text: traitlets.List[str] = traitlets.List().tag(sync=True)


def create_mark(layer: Layer, frame: Frame, scale: bq.Scale) -> Any:
    style, colour = layer.style, get_css_colour(layer.style.colour)
    scales = {"x": scale, "y": scale}
    if style.size == 0:
        scales["size"] = scale
    traits = {
        "scales": scales,
        "preserve_domain": dict.fromkeys(scales, True),
        "colors": [colour],
        "opacities": [style.opacity],
        "apply_clip": layer.kind == "path",
        **get_data_traits(layer, frame),
    }
    if layer.kind == "text":
        size = max(style.size / FONT_SIZE, 1)  # in em, so that canvas.css can scale it
        return _Label(
            default_size=size, font_unit="em", font_weight="normal", align=style.align, **traits
        )
    if layer.kind == "path":
        path_count = MAX_SEPARATE_RECTANGLES if style.stacks else 1  # bqplot does not cycle fills
        return _Lines(
            stroke_width=style.width,
            line_style=style.dash,
            fill="inside" if style.fill else "none",
            fill_colors=[colour] * path_count,
            fill_opacities=[style.fill] * path_count,
            **traits,
        )
    return _Scatter(
        marker=style.marker,
        default_size=round(math.pi / 4 * (style.size or _MAX_DOT_DIAMETER) ** 2),
        fill=bool(style.fill),
        stroke=get_css_colour("paper") if style.fill else colour,
        stroke_width=style.width,
        **traits,
    )


def get_data_traits(layer: Layer, frame: Frame) -> dict[str, Any]:
    """Return the traits of the mark of `layer` that can change without a new mark."""
    x, y = layer.normalize_coordinates(frame)
    if layer.kind == "text":
        return {"x": x, "y": y, "text": list(layer.texts)}
    if layer.style.stacks and x.size:
        return {"x": split_rectangles(x).squeeze(), "y": split_rectangles(y).squeeze()}
    if layer.kind == "path":
        return {"x": x, "y": y}
    traits = {"x": x, "y": y, "enable_move": layer.drag_handler is not None}
    if layer.sizes:
        traits["size"] = (np.array(layer.sizes) / _MAX_DOT_DIAMETER) ** 2
    return traits
