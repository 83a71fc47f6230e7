"""The single widget model that displays all of a widget's controls and text."""

from collections.abc import Callable, Mapping
from importlib.resources import files
from typing import Any

import traitlets

from slr_widgets.canvas.live.batching import BatchedWidget
from slr_widgets.canvas.live.scripts import ScriptWidget
from slr_widgets.canvas.sizing import WIDE_BREAKPOINTS
from slr_widgets.canvas.theme import build_colour_rules

from .controls import Control
from .markup import Component, Node, render_html


def _read_resource(path: str) -> str:
    return files(__package__).joinpath(path).read_text(encoding="utf-8")


def _build_stylesheet() -> str:
    names = ("layout", "controls", "icons", "reveal")
    wide_rules = _read_resource("styles/wide.css")
    return "\n".join(
        [
            build_colour_rules(),
            *(_read_resource(f"styles/{name}.css") for name in names),
            *(
                f".slr-plot.slr-wide-{width}:where(:not(.slr-side-by-side > *)) {{"
                f"@container slr-widget (width >= {width}em) {{ {wide_rules} }} }}"
                for width in WIDE_BREAKPOINTS
            ),
        ]
    )


class Shell(BatchedWidget, ScriptWidget):
    """Holds the HTML of each region in a trait, so that only changed regions are sent."""

    script = _read_resource("shell.js")
    stylesheet = _build_stylesheet()

    toolbar = traitlets.Unicode().tag(sync=True)
    headline = traitlets.Unicode().tag(sync=True)
    detail = traitlets.Unicode().tag(sync=True)
    content = traitlets.Unicode().tag(sync=True)
    status = traitlets.Unicode().tag(sync=True)
    widget_stylesheet = traitlets.Unicode().tag(sync=True)
    handled_request_id = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        regions: Mapping[str, Node],
        stylesheet: str,
        on_input: Callable[[Control, Any], None],
    ) -> None:
        self._region_controls: dict[str, list[Control]] = {}
        self._on_input = on_input
        super().__init__(
            _dom_classes=["slr-shell"],
            widget_stylesheet=stylesheet,
            **self._render_regions(regions),
        )
        self.on_msg(lambda _, request, __: self.handle_request(request))

    @property
    def controls(self) -> list[Control]:
        """The controls that are displayed."""
        return [control for region in self._region_controls.values() for control in region]

    def update_regions(self, regions: Mapping[str, Node]) -> None:
        """Replace the named regions, in at most one message."""
        rendered = self._render_regions(regions)
        with self.hold_sync():
            for name, html in rendered.items():
                setattr(self, name, html)

    def _render_regions(self, regions: Mapping[str, Node]) -> dict[str, str]:
        rendered = {}
        for name, node in regions.items():
            components: list[Component] = []
            rendered[name] = render_html(node, components)
            self._region_controls[name] = [it for it in components if isinstance(it, Control)]
        return rendered

    def handle_request(self, request: Mapping[str, Any]) -> None:
        """Operate the control that `request` names, unless it is disabled or removed."""
        control = next((it for it in self.controls if it.identifier == request["key"]), None)
        if control and not control.disabled:
            self._on_input(control, request["value"])
        self.handled_request_id = request["requestId"]

    def focus_control(self, key: str) -> None:
        """Move the focus to the control `key`, if the focus is in this widget."""
        self.send({"focusKey": key})
