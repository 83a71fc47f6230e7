"""The draw buttons, progress bar and saved draws of SamplingLab and ResamplingLab."""

from collections.abc import Callable
from functools import partial
from typing import Any

from slr_widgets.data.validation import validate_integer
from slr_widgets.errors import DataError
from slr_widgets.simulation.base import MAX_DRAWS, Simulation

from .base_widget import BaseWidget
from .controls import Button, create_group
from .markup import Node

type DrawRecord = dict[str, Any]

_BATCH_SIZES = (1, 10, 1_000)
_MIN_POINTS_FOR_PROGRESS = 5_000_000
_MAX_REGENERATED_POINTS = 20_000_000  # about half a second


def create_draw_buttons(
    verb: str, draw: Callable[[int], object], clear: Callable[[], object]
) -> Node:
    """Return a button for each batch size, and Clear."""
    buttons = [
        Button(f"{verb} {count:,}", partial(draw, count), key=f"draw {count}", primary=count == 1)
        for count in _BATCH_SIZES
    ]
    return create_group(buttons, Button("Clear", clear))


def add_draws_with_progress[T: Simulation](widget: BaseWidget, simulation: T, count: int) -> T:
    """Return `simulation` with `count` more draws. A long run shows its progress in `widget`."""
    if widget.comm is None:
        return simulation.with_draws_added(count)

    def report_progress(completed: int, total: int) -> None:
        if total * simulation.n > _MIN_POINTS_FOR_PROGRESS:
            bar = t'<progress max="{total}" value="{completed}" aria-label="Drawing"></progress>'
            widget.shell.update_regions({"status": [bar, f" {completed:,} of {total:,}"]})

    try:
        return simulation.with_draws_added(count, progress=report_progress)
    finally:
        widget.refresh_status()


def regenerate_draws[T: Simulation](empty: T, count: int) -> tuple[T, str]:
    """Add as many of `count` draws to `empty` as is quick. Also return a message if it is fewer."""
    limited_count = min(count, _MAX_REGENERATED_POINTS // empty.n)
    message = f"Only {limited_count:,} of the {count:,} draws were made again, for speed."
    simulation = empty.with_draws_added(limited_count, progress=False) if limited_count else empty
    return simulation, message if limited_count < count else ""


def validate_draw_count(count: int) -> int:
    return validate_integer(count, "draws", 0, MAX_DRAWS)


def create_draw_record(simulation: Simulation) -> DrawRecord:
    """Return the JSON that reproduces `simulation`. JavaScript would round a long numeric seed."""
    return {"seed": str(simulation.seed), "count": len(simulation)}


def validate_draw_record(record: object) -> DrawRecord:
    match record:
        case {"seed": str(seed), "count": count} if seed.isdecimal() and len(seed) <= 1000:
            return {"seed": seed, "count": validate_draw_count(count)}
    raise DataError("Saved draws must have a seed of decimal digits, and a count.")
