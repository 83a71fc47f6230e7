"""The values that `ResamplingLab` derives from a bootstrap or a permutation test."""

from dataclasses import dataclass
from functools import cached_property

from slr_widgets.simulation.bootstrap import Bootstrap
from slr_widgets.simulation.permutation import PermutationTest
from slr_widgets.simulation.resampling import Resample
from slr_widgets.simulation.slope_histogram import SlopeHistogram
from slr_widgets.stats.line import Line

_MAX_LINES = 30
_MAX_POINTS_FOR_LINES = 100_000  # each earlier line requires its resample to be regenerated


@dataclass(frozen=True, eq=False)
class ResamplingView:
    """Caches the values that are derived from `result` at `level`."""

    result: Bootstrap | PermutationTest
    level: float

    @cached_property
    def histogram(self) -> SlopeHistogram:
        if isinstance(self.result, Bootstrap):
            return self.result.compute_histogram(self.level)
        return self.result.compute_histogram()

    @cached_property
    def latest(self) -> Resample | None:
        return self.result.get_resample() if len(self.result) else None

    @property
    def latest_line(self) -> Line | None:
        return self.latest.line if self.latest else None

    @property
    def line_count(self) -> int:
        """The number of resamples, counted from the last, whose lines are drawn."""
        return min(len(self.result), _MAX_LINES, max(1, _MAX_POINTS_FOR_LINES // self.result.n))

    @cached_property
    def earlier_lines(self) -> list[Line]:
        lines = (self.result.get_resample(index).line for index in range(-self.line_count, -1))
        return [line for line in lines if line]

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The "percentile" and "t" intervals; empty unless there are bootstrap resamples."""
        if not (isinstance(self.result, Bootstrap) and len(self.result)):
            return {}
        t_interval = self.result.fit.slope_interval(self.level)
        return {"percentile": self.result.interval(self.level), "t": t_interval}
