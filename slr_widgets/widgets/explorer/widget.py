"""Any data, in every view, with files and code to take away."""

import inspect
from collections.abc import Collection, Iterable
from dataclasses import fields
from functools import partial
from importlib.util import find_spec
from os import PathLike
from typing import Any

from traitlets import validate

from slr_widgets import datasets
from slr_widgets.codegen import CSV_NAME, generate_python_script, generate_r_script
from slr_widgets.data.frames import is_frame
from slr_widgets.errors import DataError
from slr_widgets.io.options import ReadOptions
from slr_widgets.io.writing import encode_csv
from slr_widgets.state.model import RegressionModel
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.groups import fit_groups, get_group_indices
from slr_widgets.stats.transforms import TRANSFORMS
from slr_widgets.widgets.base.controls import Button, ButtonGroup, Select, create_row
from slr_widgets.widgets.base.figure_export import FigureExport
from slr_widgets.widgets.base.markup import Node
from slr_widgets.widgets.base.model_widget import ModelWidget, resolve_model
from slr_widgets.widgets.base.plot import Plot, Show
from slr_widgets.widgets.base.setting import Setting, validate_parts
from slr_widgets.widgets.base.transform_controls import create_transform_setting

from .column_selection import ColumnSelection
from .data_selector import PASTE_TITLE, DataSelector
from .plot_tab import PlotTab
from .saved_state import SelectionSerializer
from .tab_views import TABS, TabViews
from .toolbar import build_column_controls, build_pending_panel, build_source_controls
from .transfer import MAX_UPLOAD_BYTES, Transfer

_SET_ASIDE_MESSAGE = "The points that you edited have been set aside. Undo goes back to them."
_TOO_LARGE_MESSAGE = (
    f"It is larger than the limit of {MAX_UPLOAD_BYTES // 10**6} MB. Keep only the columns that "
    'you need, or put the file beside this notebook and open it with slr.Explorer("its name").'
)


class Explorer(FigureExport, ModelWidget):
    """Choose, upload or paste data; pick its columns; and see it in every widget, as tabs.

    Parameters
    ----------
    x, y, data
        As for the other widgets; or a whole table, first or as ``data``: a data frame, a mapping
        of columns, a file's path, or pasted text. With none, the penguins.
    groups : str or False, optional
        The column that colours the points, or ``False`` for none. By default, the data's own.
    names : str, optional
        The column that names the points. By default, the first column of varied text.
    group_lines : bool
        Whether each group has its own line, beside the overall one.
    x_transform, y_transform : {None, "log", "log10", "sqrt", "reciprocal", "square"}
        Applied in every tab, in ``fit`` and in the generated code.
    show : list of str, optional
        What the Plot tab shows, as for ``RegressionPlot``.
    tabs : list of str, optional
        The tabs on offer, from "Plot", "Data", "Squares", "Error surface", "By hand",
        "Correlation", "Variation", "Residuals", "Influence", "Prediction", "Resampling" and "Code".
    tab : str, optional
        The tab to start on. By default the first.
    sheet, encoding, separator, header, across, decimal, dayfirst, parse_dates, missing
        For a table, as in ``read_data``, and so is ``summary_rows``.

    Examples
    --------
    >>> from slr_widgets.datasets import penguins
    >>> explorer = Explorer(penguins("bill length", "bill depth"), groups=False)
    >>> explorer.choose(groups="species")
    >>> explorer.fit.slope < 0 < explorer.group_fits["Gentoo"].slope
    True
    """

    CSS_CLASS = "slr-explorer"
    SAVED_STATE_KIND = "explorer"

    x_transform = create_transform_setting("x_transform")
    y_transform = create_transform_setting("y_transform")
    tab = Setting(str, "The label of the tab in view. Assign to it to show another.")
    group_lines = Setting(bool, "Whether each group has its own line on the Plot tab.")

    def __init__(
        self,
        *args: Any,
        x: Any = None,
        y: Any = None,
        data: Any = None,
        groups: str | bool | None = None,
        names: str | None = None,
        group_lines: bool = True,
        x_transform: str | None = None,
        y_transform: str | None = None,
        show: Show = None,
        tabs: Iterable[str] | None = None,
        tab: str | None = None,
        **read_options: Any,
    ) -> None:
        offered = TABS if tabs is None else [tabs] if isinstance(tabs, str) else tabs
        self._labels = [*dict.fromkeys(_validate_tab(it, TABS) for it in offered)] or ["Plot"]
        show = None if show is None else validate_parts(show, PlotTab.PARTS)
        self._selector = _create_selector(args, x, y, data, groups, names, read_options)
        self._serializer = SelectionSerializer(self._selector)
        super().__init__(self._selector.model)
        self.tab, self.group_lines = self._labels[0] if tab is None else tab, group_lines
        self.x_transform, self.y_transform = x_transform, y_transform
        self._transfer = Transfer(partial(self.run_callback, self._receive_upload))
        self._views = TabViews(self, self._selector, self._transfer, show)
        self.assemble()
        self._selector.on_pending_change = self._handle_pending_change

    @validate("tab")
    def _validate_tab_change(self, proposal: Any) -> str:
        return _validate_tab(proposal["value"], self._labels)

    # Public API.

    def load(
        self,
        table: Any,
        x: Any = None,
        y: Any = None,
        *,
        groups: Any = None,
        names: Any = None,
        **read_options: Any,
    ) -> None:
        """Load a data frame, a file or pasted text, with the options of ``read_data``.

        This can be undone. If the table can be read in two ways, the widget asks which, and keeps
        its data until then.
        """
        options = _parse_read_options(read_options)
        selection = self._selector.create_selection(table, x, y, groups, names, options)
        self._selector.pending = None
        self._selector.submit_selection(selection)

    def choose(self, x: Any = None, y: Any = None, *, groups: Any = None) -> None:
        """Change the columns that are named. ``groups=False`` removes the colours."""
        self._selector.choose_columns(x, y, groups)

    @property
    def view(self) -> ModelWidget:
        """The widget in the tab that is in view."""
        return self._views.get_view(self.tab)

    @property
    def fit(self) -> Fit | None:
        """The line in view, so on the transformed scale, or ``None`` when no line exists."""
        return self._views.get_plotted_model().fit

    @property
    def group_fits(self) -> dict[str, Fit | None]:
        """Each group's own fit, or ``None`` where it has no line."""
        data = self._views.get_plotted_model().data
        return fit_groups(data, get_group_indices(data.groups))

    @property
    def python_code(self) -> str:
        """A Python script that reproduces the current fit."""
        return str(generate_python_script(self.data, self.x_transform, self.y_transform))

    @property
    def r_code(self) -> str:
        """An R script that reproduces the current fit, with ``lm`` and ggplot2."""
        return str(generate_r_script(self.data, self.x_transform, self.y_transform))

    # Called by the base classes.

    def get_exported_plots(self) -> tuple[Plot, ...]:
        """Return the plot in view, or the Plot tab's on a tab that has none."""
        plot: Any = self.view if isinstance(self.view, Plot) else self._views.get_view("Plot")
        return (plot,)

    def get_hidden_widgets(self) -> list[ModelWidget]:
        return self._views.get_views()

    def open(self) -> None:
        if self.children:  # the tab is created only now, once any saved work has been restored
            self.children = [self.shell, self._transfer, self.view]
        super().open()

    def redraw(self) -> None:
        self._shown_initial = self.model.state.initial
        view = self._views.activate_view(self.tab)
        if self.comm is not None:
            self.children = [self.shell, self._transfer, view]

    def build_controls(self) -> Node:
        selector = self._selector
        can_show_table = "Data" in self._labels and self.tab != "Data"
        show_table = partial(setattr, self, "tab", "Data") if can_show_table else None
        set_tab, labels = partial(setattr, self, "tab"), {it: it for it in self._labels}
        tabs = ButtonGroup("Tabs", set_tab, value=self.tab, options=labels, css_class="slr-tabs")
        return [
            create_row(build_source_controls(selector), self._build_download_buttons()),
            create_row(build_column_controls(selector, *map(self._build_transform_select, "xy"))),
            build_pending_panel(selector, show_table),
            tabs if len(labels) > 1 else None,
        ]

    def get_hint(self) -> str:
        selector = self._selector
        titles = [title for title in selector.uploads if title not in selector.recent]
        if titles and not self.model.can_undo:
            return f"“{titles[-1]}” is still in the Data menu."
        return self.data.source and f"Source: {self.data.source}"

    def format_repr_fields(self) -> str:
        return self._views.get_plotted_model().state.format_repr_fields()

    def dump_saved_state(self) -> Any:
        return self._serializer.dump_selections()

    def load_saved_state(self, state: Any) -> None:
        self._serializer.load_selections(state)

    def close(self) -> None:
        if self.comm is not None:
            super().close()
            self._views.close_views()

    # Event handlers.

    def _handle_edit(self, change: object) -> None:
        state, selector = self.model.state, self._selector
        # The menus depend only on the loaded selection, so a drag sends nothing.
        if state.initial is not self._shown_initial:
            selector.pending = None
            self.message = _SET_ASIDE_MESSAGE if selector.has_set_aside_edits else ""
            self.refresh()

    def _handle_pending_change(self) -> None:
        self.refresh()
        self.view.refresh()

    def _receive_upload(self, name: str, content: bytes | None) -> None:
        selector, name = self._selector, name or PASTE_TITLE
        selector.pending = None
        if content is None:
            raise DataError(f"“{name}” was not loaded. {_TOO_LARGE_MESSAGE}")
        source = selector.create_source(name, content, is_upload=True)
        selector.submit_selection(ColumnSelection(source), hold_errors=True)

    def _build_transform_select(self, axis: str) -> Select:
        name = f"{axis}_transform"
        options = {it.format_label(axis): key for key, it in TRANSFORMS.items()}
        set_transform, value = partial(setattr, self, name), getattr(self, name)
        label = f"Use for {axis}"
        return Select(
            label, set_transform, value=value, options=options, css_class="slr-unlabelled"
        )

    def _build_download_buttons(self) -> Node:
        buttons = [
            Button(f"Download {it.upper()}", partial(self._download_file, it), icon="download")
            for it in ("csv", "png", "svg")
        ]
        return t'<div class="slr-group slr-downloads">{buttons}</div>'

    def _download_file(self, file_format: str) -> None:
        filename = f"regression-figure.{file_format}"
        if file_format == "csv":
            self._transfer.download_file(CSV_NAME, encode_csv(self.data))
        elif find_spec("matplotlib"):
            self._transfer.download_file(filename, self.render_figure(file_format))
        elif isinstance(self.view, Plot):
            self.view.canvas.download_image(filename)
        else:
            raise DataError("This tab has no figure. Choose one that has, such as Plot.")


def _list_read_options(function: Any) -> None:
    """Replace `**read_options` in the signature of `function`, for `help` and tab completion."""
    signature = inspect.signature(function)
    options = inspect.signature(ReadOptions).parameters.values()
    keywords = [option.replace(kind=option.KEYWORD_ONLY) for option in options]
    parameters = [*signature.parameters.values()][:-1] + keywords
    function.__signature__ = signature.replace(parameters=parameters)


_list_read_options(Explorer.__init__)


def _validate_tab(label: str, labels: Collection[str]) -> str:
    if label not in labels:
        raise DataError(f"There is no tab {label!r}. Choose from: {', '.join(labels)}.")
    return label


def _parse_read_options(keywords: dict[str, Any]) -> ReadOptions:
    if unknown := keywords.keys() - {field.name for field in fields(ReadOptions)}:
        raise TypeError(f"Explorer got an unexpected keyword argument {min(unknown)!r}.")
    return ReadOptions(**keywords)


def _is_table(value: Any) -> bool:
    is_file = isinstance(value, str | bytes | PathLike) or hasattr(type(value), "read")
    return is_file or is_frame(value)


def _create_selector(
    args: tuple[Any, ...],
    x: Any,
    y: Any,
    data: Any,
    groups: Any,
    names: Any,
    keywords: dict[str, Any],
) -> DataSelector:
    """Return a selector on the data that the arguments mean. A new model has nothing to undo."""
    options = _parse_read_options(keywords)
    if data is None and len(args) in (1, 3) and _is_table(args[0]):
        data, args = args[0], args[1:]
    elif data is None and y is None and _is_table(x):
        data, x = x, None
    if _is_table(data):
        x, y = (*args, *[None] * (2 - len(args))) if args else (x, y)
        selector = DataSelector(RegressionModel([], []))
        selector.submit_selection(selector.create_selection(data, x, y, groups, names, options))
        selector.clear_history()
        return selector
    if keywords or names is not None:
        raise DataError(
            f"{min(keywords, default='names')}= applies only to a file or a data frame."
        )
    arguments = [it for it in (*args, x, y, data) if it is not None]
    model = (
        resolve_model(*args, x=x, y=y, data=data)
        if arguments
        else RegressionModel(datasets.penguins())
    )
    selector = DataSelector(model)
    if groups is not None:
        selector.choose_columns(groups=groups)
        if not any(it is model or getattr(it, "model", None) is model for it in arguments):
            selector.clear_history()
    return selector
