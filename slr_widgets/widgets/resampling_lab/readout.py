"""The numbers and notes of `ResamplingLab`."""

from collections.abc import Set
from math import isnan

from slr_widgets.canvas.readout import Readout
from slr_widgets.formatting.numbers import (
    format_count,
    format_interval,
    format_number,
    format_p_value,
    format_percent,
)
from slr_widgets.simulation.permutation import TAIL_DESCRIPTIONS, PermutationTest
from slr_widgets.stats.fit import Fit

from .view import ResamplingView

_NO_VALUE = "–"
_EXPLANATIONS = {
    "shuffle": "A shuffle deals the y values out to the x values at random, which breaks any link.",
    "resample": "A resample draws as many points as the data has, putting each one back.",
}


def create_readout(
    view: ResamplingView | None, fit: Fit, draw_name: str, level: float, show: Set[str]
) -> Readout:
    """Return the readout for the draws in `view`, which is None before the first."""
    label = "p from shuffling"
    if draw_name == "resample":
        label = f"{format_percent(level)} percentile interval"
    colour, label = ("guess", label) if "result" in show else ("accent", "latest slope")
    readout = Readout(
        headline=[("fit", "observed slope", format_number(fit.slope))],
        equations=[("fit", "", fit.equation)] if "equation" in show else [],
        statistics=[(f"{draw_name}s", f"{len(view.result) if view else 0:,}")],
    )
    if view is None:
        readout.headline.append((colour, label, _NO_VALUE))
        readout.notes.append(_EXPLANATIONS[draw_name])
        return readout

    result, line = view.result, view.latest_line
    readout.statistics.append(("latest slope", format_number(line.slope) if line else "undefined"))
    if "result" in show and isinstance(result, PermutationTest):
        readout.statistics.append((label, format_p_value(result.p_value)))
        _add_test_details(readout, result, show)
    elif "result" in show:
        readout.statistics.append((label, format_interval(*view.intervals["percentile"])))
        _add_interval_details(readout, view, show)
    readout.promote_statistic(label, colour)
    if result.left_out:
        readout.notes.append(
            "Left out, with no slope because every x was the same: "
            f"{format_count(result.left_out, draw_name)}{'' if line else ', including the latest'}."
        )
    if {"lines", "latest"} <= show and view.line_count < len(result):
        line_count = format_count(view.line_count, draw_name)
        readout.notes.append(f"Lines are drawn only for the latest {line_count}.")
    return readout


def _add_test_details(readout: Readout, test: PermutationTest, show: Set[str]) -> None:
    readout.notes.append(
        f"{test.n_extreme:,} of {format_count(len(test), 'shuffle')} gave a slope "
        f"{TAIL_DESCRIPTIONS[test.alternative]} as the observed one. Counting the data itself as "
        f"one more, p = (1 + {test.n_extreme:,}) / (1 + {len(test):,})."
    )
    if "t" in show:
        t_test = test.fit.test_slope(alternative=test.alternative)
        readout.statistics.append(("p from the t test", format_p_value(t_test.p_value)))
        readout.notes.append(t_test.undefined_reason or "")


def _add_interval_details(readout: Readout, view: ResamplingView, show: Set[str]) -> None:
    if "t" in show and isnan(view.intervals["t"][0]):
        readout.notes.append(view.result.fit.why_undefined("slope_interval") or "")
    elif "t" in show:
        label = f"{format_percent(view.level)} t interval"
        readout.statistics.append((label, format_interval(*view.intervals["t"])))
    if len(view.result) < 1_000:
        readout.notes.append("The percentile interval needs a thousand or so to settle.")
