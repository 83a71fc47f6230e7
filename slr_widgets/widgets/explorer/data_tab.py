"""The tab that shows the table beside the plot."""

from slr_widgets.state.model import RegressionModel
from slr_widgets.widgets.base.controls import Button
from slr_widgets.widgets.base.markup import Node

from .data_selector import DataSelector
from .data_table import DataTable
from .option_controls import build_option_controls
from .plot_tab import PlotTab


class DataTab(PlotTab):
    CSS_CLASS = "slr-data-tab"

    def __init__(self, model: RegressionModel, selector: DataSelector) -> None:
        self._selector, self._table = selector, DataTable(selector)
        super().__init__(model, group_lines=False, show=["line", "equation"])

    def build_controls(self) -> Node:
        selector, selection = self._selector, self._selector.selection
        discard = Button(
            "Discard table edits",
            lambda: selector.submit_selection(selection.without_table_edits()),
        )
        return [build_option_controls(selector), discard if selection.has_table_edits else None]

    def build_regions(self) -> dict[str, Node]:
        return super().build_regions() | {"detail": self._table.build_node()}

    def get_hint(self) -> str:
        notes = self.build_data_notes(self.model.state)
        hint = "Type in a cell to correct it. Clear its box under Use to exclude a row."
        return " ".join(filter(None, notes)) or hint
