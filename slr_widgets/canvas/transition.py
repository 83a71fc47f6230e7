"""A brief animation into a new scene. Python describes it, and the browser interpolates."""

from dataclasses import dataclass

from .scene import Layer


@dataclass(frozen=True)
class Tween:
    """Moves the layer of `panel` that has the name of `start`, from `start` to the new scene.

    The layer stays at `start` for `delay_ms`, and then each vertex moves for `duration_ms`. If
    the two layers differ in their vertex count, the layer jumps at the end instead.
    """

    panel: str
    start: Layer
    delay_ms: int = 0
    duration_ms: int = 450
