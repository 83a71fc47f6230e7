"""Operate a widget's controls by label, with the requests that shell.js would send."""

from slr_widgets.widgets.base.controls import Button, Select
from slr_widgets.widgets.base.shell import Shell

REGION_NAMES = ("toolbar", "headline", "detail", "content", "status")


class ControlHandle:
    """One control, across refreshes. Call `click()` or assign `value`; read any other field."""

    def __init__(self, shell, key):
        self._shell, self._key = shell, key

    @property
    def control(self):
        return next(it for it in self._shell.controls if it.identifier == self._key)

    def __getattr__(self, name):
        return getattr(self.control, name)

    def click(self):
        assert isinstance(self.control, Button)
        self._send_input("")

    @property
    def value(self):
        return self.control.value

    @value.setter
    def value(self, value):
        if isinstance(self.control, Select):
            value = {it: text for text, it in self.control.options.items()}[value]
        self._send_input(value)

    def _send_input(self, value):
        self._shell.handle_request({"key": self._key, "value": value, "requestId": "test"})


def iterate_children(widget):
    """Yield `widget` and all its descendants."""
    yield widget
    for child in getattr(widget, "children", ()):
        yield from iterate_children(child)


def iterate_shells(widget):
    return (child for child in iterate_children(widget) if isinstance(child, Shell))


def get_controls(widget):
    """Return a `ControlHandle` for each displayed control, by label."""
    return {
        control.label: ControlHandle(shell, control.identifier)
        for shell in iterate_shells(widget)
        for control in shell.controls
    }


def get_markup(widget, regions=REGION_NAMES):
    """Return the HTML of `regions`, for `widget` and the widgets inside it."""
    return "".join(getattr(shell, name) for shell in iterate_shells(widget) for name in regions)
