"""Controls as immutable values. A widget builds them afresh from its state on every refresh."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from .markup import Component, Node, RawHtml, build_attributes

# shell.js handles this button itself, since full screen must be requested during the click.
_FULL_SCREEN_BUTTON = RawHtml(
    '<button type="button" class="slr-button slr-full-screen" data-icon="full-screen" '
    'aria-label="Full screen" title="Full screen"></button>'
)


@dataclass(frozen=True)
class Control(Component):
    """An input element that calls `action` when the learner operates it.

    `key` identifies the control within its widget, and defaults to `label`. Set it if the label
    changes, so that the element keeps the focus.
    """

    label: str
    action: Callable[..., object]
    _: KW_ONLY
    key: str = ""
    disabled: bool = False
    css_class: str = ""

    @property
    def identifier(self) -> str:
        return self.key or self.label

    @abstractmethod
    def handle_input(self, value: Any) -> None:
        """Call `action` for `value`, as shell.js reads it from the element."""

    def _build_field(self, css_class: str, *children: Node) -> Node:
        classes = f"{css_class} {self.css_class}".strip()
        return t'<label class="{classes}" data-key="{self.identifier}">{children}</label>'

    def _build_attributes(self, **attributes: str | float | None) -> Node:
        return build_attributes(data_control=self.identifier, disabled=self.disabled, **attributes)


@dataclass(frozen=True, kw_only=True)
class Button(Control):
    """Calls `action()`. With `icon`, a name from icons.css, the label becomes a tooltip."""

    primary: bool = False
    icon: str = ""
    pressed: bool | None = None

    def handle_input(self, value: Any) -> None:
        self.action()

    def build_node(self) -> Node:
        classes = ["slr-button", "slr-primary" if self.primary else "", self.css_class]
        attributes = build_attributes(
            class_=" ".join(filter(None, classes)),
            data_key=self.identifier,
            data_control=self.identifier,
            aria_disabled=self.disabled,  # `disabled` would drop the focus
            aria_pressed=None if self.pressed is None else str(self.pressed).lower(),
            **(
                {"data_icon": self.icon, "aria_label": self.label, "title": self.label}
                if self.icon
                else {}
            ),
        )
        return t'<button type="button"{attributes}>{"" if self.icon else self.label}</button>'


@dataclass(frozen=True, kw_only=True)
class Checkbox(Control):
    """Calls `action(checked)`."""

    value: bool

    def handle_input(self, value: Any) -> None:
        self.action(bool(value))

    def build_node(self) -> Node:
        attributes = self._build_attributes(checked=bool(self.value))
        return self._build_field("slr-checkbox", t'<input type="checkbox"{attributes}>{self.label}')


@dataclass(frozen=True, kw_only=True)
class Select(Control):
    """A drop-down menu. `options` maps each option's text to the value passed to `action`."""

    value: Any
    options: Mapping[str, Any]

    def handle_input(self, value: Any) -> None:
        if value in self.options:  # the options may have changed since the page sent this
            self.action(self.options[value])

    def build_node(self) -> Node:
        options = [
            t"<option{build_attributes(value=text, selected=bool(value == self.value))}>"
            t"{text}</option>"
            for text, value in self.options.items()
        ]
        attributes = self._build_attributes(aria_label=self.label)
        return self._build_field(
            "slr-field", t"<span>{self.label}</span><select{attributes}>{options}</select>"
        )


@dataclass(frozen=True, kw_only=True)
class ButtonGroup(Select):
    """A `Select` with all its options visible. The `css_class` "slr-tabs" draws it as tabs."""

    def build_node(self) -> Node:
        buttons = []
        for text, value in self.options.items():
            attributes = build_attributes(
                data_control=self.identifier,
                value=text,
                aria_pressed=str(value == self.value).lower(),
                aria_disabled=self.disabled,
            )
            buttons.append(t'<button type="button" class="slr-button"{attributes}>{text}</button>')
        attributes = build_attributes(
            class_=f"slr-group {self.css_class}", aria_label=self.label, data_key=self.identifier
        )
        return t'<div role="group"{attributes}>{buttons}</div>'


@dataclass(frozen=True, kw_only=True)
class TextInput(Control):
    """Calls `action(text)` on Enter, or on losing the focus after an edit.

    A refresh never overwrites uncommitted text. After `action`, the box shows `value` again.
    """

    value: str
    size: int = 7  # width in characters
    description: str | None = None  # read by screen readers after the label

    def handle_input(self, value: Any) -> None:
        self.action(str(value))

    def build_input(self) -> Node:
        """Return the box without a visible label, as for a table cell."""
        attributes = self._build_attributes(
            value=self.value,
            size=self.size,
            aria_label=self.label,
            aria_description=self.description,
        )
        return t'<input type="text" autocomplete="off" spellcheck="false"{attributes}>'

    def build_node(self) -> Node:
        return self._build_field("slr-field", t"<span>{self.label}</span>", self.build_input())


@dataclass(frozen=True, kw_only=True)
class Slider(Control):
    """Calls `action(number)` while it moves, with one request in flight at a time.

    `text` is the formatted `value`. With `text_action`, it is shown in a box that can be edited.
    """

    value: float
    minimum: float
    maximum: float
    step: float
    text: str
    text_action: Callable[[str], object] | None = None

    def handle_input(self, value: Any) -> None:
        self.action(value)

    def build_node(self) -> Node:
        attributes = self._build_attributes(
            min=self.minimum,
            max=self.maximum,
            step=self.step,
            value=self.value,
            aria_label=self.label,
            aria_valuetext=self.text,
        )
        output: Node = t'<span class="slr-slider-value" aria-hidden="true">{self.text}</span>'
        if self.text_action:
            output = TextInput(
                f"{self.label} value",
                self.text_action,
                value=self.text,
                size=4,
                disabled=self.disabled,
                css_class="slr-unlabelled",
            )
        slider = t'<span>{self.label}</span><input type="range"{attributes}>'
        return (
            t'<span class="slr-slider {self.css_class}" data-key="{self.identifier}">'
            t"{self._build_field('slr-field', slider)}{output}</span>"
        )


def create_row(*nodes: Node, css_class: str = "") -> Node:
    """Return `nodes` on a line of their own, wrapping on a narrow screen."""
    return t'<div class="slr-row {css_class}">{nodes}</div>'


def create_group(*nodes: Node) -> Node:
    """Return related controls, close together."""
    return t'<div class="slr-group">{nodes}</div>'


def create_disclosure(summary: str, *nodes: Node) -> Node:
    """Return `nodes` folded under `summary`. The page keeps it open or closed across refreshes."""
    return t'<details data-key="{summary}"><summary>{summary}</summary>{nodes}</details>'


def create_options_menu(*nodes: Node) -> Node:
    """Return secondary controls in a panel that opens over the plot, from a toolbar button."""
    return (
        t'<details class="slr-menu" data-key="options">'
        t'<summary class="slr-button">Options</summary><div>{nodes}</div></details>'
    )


def create_tools(*nodes: Node) -> Node:
    """Return the icons at the end of a toolbar: `nodes`, and the full-screen button."""
    return t'<div class="slr-tools" data-key="tools">{nodes}{_FULL_SCREEN_BUTTON}</div>'
