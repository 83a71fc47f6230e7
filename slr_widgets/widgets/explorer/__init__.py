"""The Explorer.

Without widgets:
    sources, upload_cache    where a table comes from
    column_selection         the chosen columns, options and table edits, stored in the State
    table_edits, plot_edits  applying corrections, and carrying drags to another selection
    data_selector            loading a selection into the model, or holding it for a question
    transformed_model        the model that the tabs show under a transform
    saved_state              a selection as JSON
Widgets and controls:
    widget, toolbar, transfer, plot_tab, data_tab (data_table, option_controls), code_tab
"""

from .widget import Explorer

__all__ = ["Explorer"]
