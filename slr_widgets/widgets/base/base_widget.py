"""The root of every widget: a shell of controls and text, error reporting and disposal."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar

import ipywidgets as ipw
import traitlets

from slr_widgets.canvas.live.disposal import close_widget_tree
from slr_widgets.errors import DataError

from .controls import Checkbox, Control, Select
from .lifetime import ReleasableWidget
from .markup import Node
from .persistence import WidgetPersistence
from .shell import Shell

_logger = logging.getLogger("slr_widgets")


class BaseWidget(ReleasableWidget, ipw.VBox):
    """A subclass overrides the `build_` methods, and ends its constructor with `assemble`.

    Nothing is sent to the page before `assemble`, so invalid arguments leave no model open.
    """

    CSS_CLASS: ClassVar[str] = ""  # added to the root element
    STYLESHEET: ClassVar[str] = ""  # rules for this class alone
    SAVED_STATE_KIND: ClassVar[str] = ""  # set it if the class implements `dump_saved_state`

    message = traitlets.Unicode(help="The widget's response to the learner's last action.")
    shell: Shell

    def __init__(self) -> None:
        self._is_assembled = False
        self._refresh_count = 0
        self._persistence = WidgetPersistence(self)
        super().__init__(_dom_classes=["slr-widget", *self.CSS_CLASS.split()])

    # Overridden by subclasses. The `build_` methods run on every refresh, and change nothing.

    def build_controls(self) -> Node:
        """Return the controls in the toolbar."""
        return None

    def build_content(self) -> Node:
        """Return any other HTML, which may contain controls."""
        return None

    def get_hint(self) -> str:
        """Return one line of instructions, which is shown while there is no `message`."""
        return ""

    def redraw(self) -> None:
        """Update anything that is not HTML. Runs before the `build_` methods."""

    def format_repr_fields(self) -> str:
        """Return a few rounded values. nbval compares a repr's first 110 characters."""
        raise NotImplementedError

    def build_regions(self) -> dict[str, Node]:
        """Return the content of the shell's regions. A region that is omitted stays unchanged."""
        return {
            "toolbar": self.build_controls(),
            "content": self.build_content(),
            "status": self.build_status(),
        }

    def build_status(self) -> Node:
        if message := self.message or self._persistence.warning:
            return t'<p class="slr-message" data-key="message" role="alert">{message}</p>'
        hint = self.get_hint()
        return t'<p class="slr-hint">{hint}</p>' if hint else None

    # Called by subclasses.

    def assemble(self, *children: ipw.Widget) -> None:
        """Draw for the first time, and open the widget with `children` under its toolbar."""
        self._persistence.restore_values()
        regions: dict[str, Node] = {}
        with self.report_errors():
            self.redraw()
            regions = self.build_regions()
        regions["status"] = self.build_status()
        self.shell = Shell(regions, self.STYLESHEET, self._handle_input)
        self.children = [self.shell, *children]
        self._is_assembled = True
        self.open()
        self.observe(lambda _: self.refresh_status(), "message")
        for name in self.trait_names(setting=True):  # an empty list would mean every trait
            self.observe(lambda _: self.refresh(), name)

    def refresh(self) -> None:
        """Redraw now. A model edit, a new `Setting` value and a control's action all call this."""
        if self.comm is not None:
            self._refresh_count += 1
            with self.report_errors():
                self.redraw()
                self.shell.update_regions(self.build_regions())

    def refresh_status(self) -> None:
        """Send the result of `build_status` alone."""
        self.shell.update_regions({"status": self.build_status()})

    @contextmanager
    def report_errors(self) -> Iterator[None]:
        """Show an exception as `message`, since Jupyter shows nothing for one in a callback."""
        try:
            yield
        except DataError as error:
            self.message = str(error)
        except Exception as error:
            _logger.exception("%s failed", type(self).__name__)
            self.message = f"Something went wrong inside the widget: {error!r}"

    def run_callback(self, action: Callable[..., object], *values: Any) -> None:
        """Clear `message`, then call `action(*values)` and report any error."""
        self.message = ""
        with self.report_errors():
            action(*values)

    def _handle_input(self, control: Control, value: Any) -> None:
        refresh_count = self._refresh_count
        self.run_callback(control.handle_input, value)
        if self._refresh_count == refresh_count:
            self.refresh()
        self.save_work()

    def create_checkbox(self, name: str, label: str, **options: Any) -> Checkbox:
        """Return a check box that is bound to the attribute `name`."""
        return Checkbox(label, partial(setattr, self, name), value=getattr(self, name), **options)

    def create_select(self, name: str, label: str, options: Mapping[str, Any]) -> Select:
        """Return a menu that is bound to the attribute `name`."""
        action = partial(setattr, self, name)
        return Select(label, action, value=getattr(self, name), options=options)

    # Saved state.

    def get_settings(self) -> dict[str, Any]:
        """Return the value of each `Setting`, in a form that JSON can hold."""
        values = self.trait_values(setting=True)
        return {
            name: sorted(it) if isinstance(it, frozenset) else it for name, it in values.items()
        }

    def apply_settings(self, settings: Mapping[str, Any]) -> None:
        """Assign the values from `get_settings`. Raise DataError if one is invalid."""
        for name in self.trait_names(setting=True):
            if name in settings:
                setattr(self, name, settings[name])

    def get_saved_identity(self) -> Any:
        """Return the JSON value of whatever else must be unchanged for saved work to apply."""
        return None

    def dump_saved_state(self) -> Any:
        """Return, as a JSON value, the learner's work that is in no `Setting` and no model."""
        raise NotImplementedError

    def load_saved_state(self, state: Any) -> None:
        """Apply a result of `dump_saved_state`. If `state` is invalid, raise and change nothing."""
        raise NotImplementedError

    def save_work(self) -> None:
        """Save any change. A control's action, a `Setting` and a model edit already call this."""
        self._persistence.save_values()

    # The ipywidgets protocol.

    def open(self) -> None:
        if self._is_assembled:
            super().open()

    def close(self) -> None:
        """Remove the widget from every page, and free all its models."""
        if self.comm is not None:
            close_widget_tree(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.format_repr_fields()})"
