"""Computes what the browser needs to draw ahead of the kernel: a scene and its derivatives.

The scene function is evaluated at the pointer and at a few nearby positions. The browser then
evaluates a Taylor polynomial in the distance that the pointer has moved since, so it needs no
statistics. Offsets and derivatives are in normalized panel coordinates.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ulp

import numpy as np

from slr_widgets.canvas.frame import Frame
from slr_widgets.canvas.interaction.drag import Drag
from slr_widgets.canvas.scene import FloatArray, Layer, Scene
from slr_widgets.errors import DataError
from slr_widgets.state.state import State

from .renderer import SceneRenderer

_GRADIENT_STEP = 1e-4  # a twentieth of a pixel, and far above round-off even at x = 1.7e9
_CURVATURE_STEP = 5e-3
_MAX_GRADIENT = 50  # a larger value indicates a discontinuity
_MAX_CURVATURE = 20  # a larger value indicates a corner
_MAX_CURVATURE_POINTS = 200  # with more, one point has too little influence to bend a scene
_MAX_CURVATURE_ROUNDOFF = 5e-8  # of an axis; more would dominate a second difference


@dataclass(frozen=True)
class Patch:
    """The Taylor coefficients of one layer: for 1, dx and dy, and optionally dx², dx·dy and dy²."""

    view_id: str
    panel: str
    layer: str
    coefficients: FloatArray  # indexed by term, coordinate and vertex


@dataclass(frozen=True)
class _Sample:
    """The state with the drag target moved by (`dx`, `dy`)."""

    dx: float
    dy: float
    state: State


def compute_patches(
    drag: Drag, state: State, scenes: Sequence[tuple[SceneRenderer, Scene]], dragged_view_id: str
) -> Iterator[Patch]:
    """Yield a patch for each layer of `scenes`, which show `state`. It sends no message."""
    step = _GRADIENT_STEP
    gradient_samples = [_sample_state(drag, state, *steps) for steps in ((step, 0), (0, step))]
    for renderer, scene in scenes:
        samples = gradient_samples
        if renderer.view_id == dragged_view_id and _needs_curvature(drag, state):
            step = _CURVATURE_STEP
            offsets = (step, 0), (step, step), (0, step)
            samples = samples + [_sample_state(drag, state, *steps) for steps in offsets]
        sampled_scenes = [sample and renderer.build_scene(sample.state) for sample in samples]
        for panel, frame in renderer.frames.items():
            for layer in scene[panel]:
                values = layer.normalize_coordinates(frame)
                differences = [
                    _compute_difference(layer, values, sampled[panel], frame) if sampled else None
                    for sampled in sampled_scenes
                ]
                coefficients = _compute_coefficients(values, samples, differences)
                yield Patch(renderer.view_id, panel, layer.name, coefficients)


def _needs_curvature(drag: Drag, state: State) -> bool:
    axes = drag.frame.x, drag.frame.y
    roundoff = max(ulp(max(abs(axis.low), abs(axis.high))) / axis.span for axis in axes)
    return state.data.n <= _MAX_CURVATURE_POINTS and roundoff < _MAX_CURVATURE_ROUNDOFF


def _sample_state(drag: Drag, state: State, x_step: float, y_step: float) -> _Sample | None:
    """Move the target by the steps, towards the centre. Return ``None`` if it cannot move so."""
    handler = drag.target.drag_handler
    if drag.finished or handler.move is None:
        return None
    position, offset = [], []
    for name, start, step in zip("xy", drag.position, (x_step, y_step), strict=True):
        axis = getattr(drag.frame, name)
        if step and name not in handler.axes:
            return None
        position.append(start + axis.span * (step if axis.normalize_values(start) < 0.5 else -step))
        offset.append((position[-1] - start) / axis.span)
    try:
        return (
            _Sample(offset[0], offset[1], drag.move_target(state, *position))
            if any(offset)
            else None
        )
    except DataError:
        return None


def _compute_difference(
    layer: Layer, values: FloatArray, sampled_layers: list[Layer], frame: Frame
) -> FloatArray | None:
    """Return the change in the coordinates of `layer`, or ``None`` if its structure changed."""
    if not (layer.smooth and layer.x.size):
        return None
    sampled = next((other for other in sampled_layers if other.name == layer.name), None)
    if sampled is None or sampled.x.shape != layer.x.shape:
        return None
    sampled_values, gaps = sampled.normalize_coordinates(frame), np.isnan(values)
    if (gaps != np.isnan(sampled_values)).any():
        return None
    return np.where(gaps, 0, sampled_values - values)


def _compute_coefficients(
    values: FloatArray, samples: list[_Sample | None], differences: list[FloatArray | None]
) -> FloatArray:
    """Solve for one coefficient from each sample. A coefficient that is not smooth stays 0."""
    terms = np.zeros((1 + len(samples), *values.shape))
    terms[0] = values
    # dx·dy comes last, because its sample also depends on the dx² and dy² terms.
    for term in (1, 2, 3, 5, 4)[: len(samples)]:
        sample, difference = samples[term - 1], differences[term - 1]
        if sample is None or difference is None:
            continue
        dx, dy = sample.dx, sample.dy
        monomials = np.array([0, dx, dy, dx * dx, dx * dy, dy * dy])[: len(terms)]
        if term > 2:
            difference = difference - np.einsum("t,tcv->cv", monomials[1:], terms[1:])
        if monomials[term]:
            coefficient = difference / monomials[term]
            if np.abs(coefficient).max() < (_MAX_CURVATURE if term > 2 else _MAX_GRADIENT):
                terms[term] = coefficient
    return terms if terms[3:].any() else terms[:3]
