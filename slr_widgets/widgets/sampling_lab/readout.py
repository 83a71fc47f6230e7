"""The numbers and notes of `SamplingLab`."""

from collections.abc import Set

from slr_widgets.canvas.readout import Readout
from slr_widgets.formatting.numbers import format_number, format_percent
from slr_widgets.state.state import State
from slr_widgets.stats.equation import format_equation

from .scene import MAX_INTERVALS, MAX_LINES, SamplesView

_NO_VALUE = "–"


def create_readout(view: SamplesView, state: State, show: Set[str]) -> Readout:
    samples, readout = view.samples, Readout(headline=_create_headline(view, show))
    if {"equation", "true_line"} <= show:
        equation = format_equation(samples.population.line, state.data.replace(y_label="y"))
        equation = f"mean {state.data.y_label}{equation.removeprefix('ŷ')}"
        readout.equations.append(("explained", "True line", equation))
    if {"equation", "line"} <= show and state.fit:
        readout.equations.append(("fit", "This sample", state.fit.equation))
    readout.statistics.append(("samples", f"{len(samples):,}"))
    if "histogram" in show and len(samples) > 1:
        readout.statistics.append(("mean slope", format_number(samples.mean_slope)))
    if {"histogram", "curve"} <= show and len(samples):
        readout.statistics.append(("SD in theory", format_number(samples.slope_sd, 3)))
    if len(samples):
        readout.notes += _create_notes(view, state, show)
    return readout


def _create_headline(view: SamplesView, show: Set[str]) -> list[tuple[str, str, str]]:
    """Return the statistic of each panel of results, after the latest slope if there is one."""
    samples, headline = view.samples, []
    if "histogram" in show:
        sd = format_number(samples.observed_slope_sd, 3) if len(samples) > 1 else _NO_VALUE
        headline.append(("ink", "SD of the slopes", sd))
    if "intervals" in show:
        coverage = format_percent(samples.coverage(view.level), 4) if len(samples) else _NO_VALUE
        headline.append(("explained", "intervals that cover", coverage))
    if len(headline) == 1:
        slope = format_number(samples.slopes[-1]) if len(samples) else _NO_VALUE
        headline.insert(0, ("fit", "latest slope", slope))
    return headline


def _create_notes(view: SamplesView, state: State, show: Set[str]) -> list[str]:
    samples, notes = view.samples, []
    if "intervals" in show:
        count = samples.compute_coverage_mask(view.level).sum()
        notes.append(f"Intervals that cover the true slope: {count:,} of {len(samples):,}.")
    if {"errors", "residuals"} <= show and state.fit:
        error_sum = samples.population.line.residuals(state.data).sum()
        notes.append(
            f"The residuals add up to 0, as they always do. The errors add up to "
            f"{format_number(error_sum, 3)}, and with real data you would never see them."
        )
    if {"histogram", "curve"} <= show and samples.population.noise == "skewed":
        notes.append("With skewed noise, the normal curve is only an approximation.")
    limits = [
        f"{limit} {part}"
        for part, limit in (("lines", MAX_LINES), ("intervals", MAX_INTERVALS))
        if part in show and len(samples) > limit
    ]
    if limits:
        notes.append(
            f"Only the latest {' and '.join(limits)} are drawn. The numbers count every sample."
        )
    return notes
