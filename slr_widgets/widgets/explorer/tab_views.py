"""The widgets in the Explorer's tabs, each created when it is first shown."""

from functools import partial
from importlib import import_module
from typing import Any

from slr_widgets.state.model import RegressionModel
from slr_widgets.widgets.base.model_widget import ModelWidget
from slr_widgets.widgets.base.persistence import suspend_persistence
from slr_widgets.widgets.base.plot import Show

from .code_tab import CodeTab
from .data_selector import DataSelector
from .data_tab import DataTab
from .plot_tab import PlotTab
from .transfer import Transfer
from .transformed_model import TransformedModel

_CLASS_NAMES = {
    "Squares": "ResidualSquares",
    "Error surface": "ErrorSurface",
    "By hand": "ByHand",
    "Correlation": "CorrelationPlot",
    "Variation": "VariationSquares",
    "Residuals": "ResidualPlot",
    "Influence": "InfluencePlot",
    "Prediction": "PredictionPlot",
    "Resampling": "ResamplingLab",
}
TABS = ("Plot", "Data", *_CLASS_NAMES, "Code")
_TRANSFORM_SETTINGS = ("x_transform", "y_transform")
# Settings that a tab shares with the Explorer. A tab with its own transforms shows the original
# model, and every other tab the transformed one.
_SHARED_SETTINGS = {
    "Plot": ("group_lines",),
    "Residuals": _TRANSFORM_SETTINGS,
    "Prediction": _TRANSFORM_SETTINGS,
    "Code": _TRANSFORM_SETTINGS,
}


class TabViews:
    def __init__(
        self, explorer: Any, selector: DataSelector, transfer: Transfer, show: Show
    ) -> None:
        self._explorer, self._selector, self._transfer = explorer, selector, transfer
        self._show = show
        self._views: dict[str, ModelWidget] = {}
        self._transform_keys: tuple[str | None, str | None] = None, None
        self._plotted_model: RegressionModel = selector.model

    def get_plotted_model(self) -> RegressionModel:
        """Return the Explorer's model, or a transformed view of it."""
        keys = self._explorer.x_transform, self._explorer.y_transform
        if keys != self._transform_keys:
            self._close_transformed_model()
            model, self._transform_keys = self._selector.model, keys
            self._plotted_model = TransformedModel(model, *keys) if any(keys) else model
        return self._plotted_model

    def get_view(self, label: str) -> ModelWidget:
        """Return the widget of tab `label`. It is created again if its model has been replaced."""
        shared_names = _SHARED_SETTINGS.get(label, ())
        has_transforms = shared_names == _TRANSFORM_SETTINGS
        model = self._selector.model if has_transforms else self.get_plotted_model()
        previous = self._views.get(label)
        if previous is not None and previous.model is model:
            return previous
        with suspend_persistence():
            view = self._views[label] = self._create_view(label, model)
        if previous is not None:
            settings = previous.get_settings().items()
            view.apply_settings({name: it for name, it in settings if not name.startswith("_")})
            previous.close()
        for name in shared_names:
            setattr(view, name, getattr(self._explorer, name))
            view.observe(partial(self._copy_setting, name), name)
        return view

    def get_views(self) -> list[ModelWidget]:
        return list(self._views.values())

    def activate_view(self, label: str) -> ModelWidget:
        """Return the widget of tab `label`, up to date, and pause the others."""
        active_view = self.get_view(label)
        for name in _SHARED_SETTINGS.get(label, ()):
            setattr(active_view, name, getattr(self._explorer, name))
        for view in self._views.values():
            view.set_paused(view is not active_view)
        return active_view

    def close_views(self) -> None:
        self._close_transformed_model()
        for view in self._views.values():
            view.close()

    def _copy_setting(self, name: str, change: Any) -> None:
        setattr(self._explorer, name, change["new"])

    def _close_transformed_model(self) -> None:
        if isinstance(self._plotted_model, TransformedModel):
            self._plotted_model.close()

    def _create_view(self, label: str, model: RegressionModel) -> ModelWidget:
        if label == "Plot":
            return PlotTab(model, group_lines=self._explorer.group_lines, show=self._show)
        if label == "Data":
            return DataTab(model, self._selector)
        if label == "Code":
            return CodeTab(model, self._transfer.download_file)
        return getattr(import_module("slr_widgets"), _CLASS_NAMES[label])(model)
