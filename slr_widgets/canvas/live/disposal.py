"""Closes a widget together with the models that it refers to, which ipywidgets leaves open."""

from collections.abc import Iterable, Iterator
from typing import Any

import ipywidgets as ipw


def iterate_references(widget: ipw.Widget) -> Iterator[ipw.Widget]:
    """Yield the widgets in the synced traits of `widget`: children, layouts, marks and scales."""

    def find_widgets(value: Any) -> Iterator[ipw.Widget]:
        if isinstance(value, ipw.Widget):
            yield value
        elif isinstance(value, dict | list | tuple):
            for item in value.values() if isinstance(value, dict) else value:
                yield from find_widgets(item)

    keys = [key for key in widget.keys if widget.trait_metadata(key, "to_json")]
    return find_widgets([getattr(widget, key) for key in keys])


def close_widget_tree(
    root: ipw.Widget, keep: Iterable[ipw.Widget] = (), also: Iterable[ipw.Widget] = ()
) -> None:
    """Close `root`, the widgets in `also`, and all that they refer to, except those in `keep`."""
    visited = set(keep)

    def close_subtree(widget: ipw.Widget) -> None:
        if widget in visited or widget.comm is None:
            return
        visited.add(widget)
        references = list(iterate_references(widget))
        # The parent closes first, so that no view draws a model that is already closed.
        ipw.Widget.close(widget) if widget is root else widget.close()
        for reference in references:
            close_subtree(reference)

    for widget in (root, *also):
        close_subtree(widget)
