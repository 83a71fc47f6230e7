"""Jupyter widgets and a notebook course that teach simple linear regression.

Each name is imported on first use, so fitting a line loads no widget library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import datasets as datasets
    from .data.dataset import Dataset as Dataset
    from .derivation import by_hand as by_hand
    from .errors import DataError as DataError
    from .errors import NoLineError as NoLineError
    from .grading import Verdict as Verdict
    from .grading import check as check
    from .homework import Assignment as Assignment
    from .io import read_data as read_data
    from .simulation.bootstrap import bootstrap as bootstrap
    from .simulation.permutation import permutation_test as permutation_test
    from .simulation.population import Population as Population
    from .state.model import RegressionModel as RegressionModel
    from .state.work_store import keep_plot_edits as keep_plot_edits
    from .stats.curve import CurveFit as CurveFit
    from .stats.curve import fit_curve as fit_curve
    from .stats.fit import Fit as Fit
    from .stats.fit import least_squares as least_squares
    from .stats.fit_from_summary import fit_from_summary as fit_from_summary
    from .stats.gradient_descent import run_gradient_descent as run_gradient_descent
    from .stats.hypothesis import HypothesisTest as HypothesisTest
    from .stats.line import Line as Line
    from .widgets.by_hand import ByHand as ByHand
    from .widgets.correlation_plot import CorrelationPlot as CorrelationPlot
    from .widgets.error_surface import ErrorSurface as ErrorSurface
    from .widgets.explorer import Explorer as Explorer
    from .widgets.influence_plot import InfluencePlot as InfluencePlot
    from .widgets.prediction_plot import PredictionPlot as PredictionPlot
    from .widgets.progress import Progress as Progress
    from .widgets.question import Question as Question
    from .widgets.question import ResponseBox as ResponseBox
    from .widgets.regression_plot import RegressionPlot as RegressionPlot
    from .widgets.resampling_lab import ResamplingLab as ResamplingLab
    from .widgets.residual_plot import ResidualPlot as ResidualPlot
    from .widgets.residual_squares import ResidualSquares as ResidualSquares
    from .widgets.sampling_lab import SamplingLab as SamplingLab
    from .widgets.side_by_side import SideBySide as SideBySide
    from .widgets.variation_squares import VariationSquares as VariationSquares

_MODULE_OF = {
    "Dataset": "data.dataset",
    "DataError": "errors",
    "NoLineError": "errors",
    "Fit": "stats.fit",
    "least_squares": "stats.fit",
    "fit_from_summary": "stats.fit_from_summary",
    "fit_curve": "stats.curve",
    "CurveFit": "stats.curve",
    "HypothesisTest": "stats.hypothesis",
    "run_gradient_descent": "stats.gradient_descent",
    "Line": "stats.line",
    "RegressionModel": "state.model",
    "by_hand": "derivation",
    "check": "grading",
    "Verdict": "grading",
    "Assignment": "homework",
    "bootstrap": "simulation.bootstrap",
    "permutation_test": "simulation.permutation",
    "Population": "simulation.population",
    "read_data": "io",
    "RegressionPlot": "widgets.regression_plot",
    "ResidualSquares": "widgets.residual_squares",
    "ErrorSurface": "widgets.error_surface",
    "ByHand": "widgets.by_hand",
    "CorrelationPlot": "widgets.correlation_plot",
    "VariationSquares": "widgets.variation_squares",
    "ResidualPlot": "widgets.residual_plot",
    "InfluencePlot": "widgets.influence_plot",
    "PredictionPlot": "widgets.prediction_plot",
    "ResamplingLab": "widgets.resampling_lab",
    "SamplingLab": "widgets.sampling_lab",
    "SideBySide": "widgets.side_by_side",
    "Explorer": "widgets.explorer",
    "Question": "widgets.question",
    "ResponseBox": "widgets.question",
    "Progress": "widgets.progress",
    "keep_plot_edits": "state.work_store",
}
__all__ = ["datasets", *_MODULE_OF]


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module(".datasets", __name__)
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return sorted(__all__)
