"""HTML from template strings. Interpolated text is escaped, and controls are collected."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from string.templatelib import Interpolation, Template, convert
from typing import Any

type Node = str | float | RawHtml | Template | Component | Transform | Iterable[Node] | None


@dataclass(frozen=True)
class RawHtml:
    """HTML that is inserted unchanged. Its producer must have escaped any user's text."""

    html: str


class Component(ABC):
    """A node that expands to other nodes, and that `render_html` reports to its caller."""

    @abstractmethod
    def build_node(self) -> Node: ...


@dataclass(frozen=True)
class Transform:
    """Renders `node` with each component in it replaced by `function(component)`."""

    node: Node
    function: Callable[[Component], Component]


def render_html(node: Node, components: list[Component]) -> str:
    """Return `node` as HTML, and append each `Component` in it to `components`."""

    def render_node(node: Node, transform: Callable[[Component], Component]) -> str:
        match node:
            case None:
                return ""
            case str() | int() | float():
                return escape(str(node))
            case Template():
                return "".join(
                    part if isinstance(part, str) else render_node(_format_value(part), transform)
                    for part in node
                )
            case RawHtml():
                return node.html
            case Transform():
                return render_node(node.node, node.function)
            case Component():
                components.append(component := transform(node))
                return render_node(component.build_node(), transform)
            case _:
                return "".join(render_node(child, transform) for child in node)

    return render_node(node, lambda component: component)


def _format_value(interpolation: Interpolation[Any]) -> Any:
    """Apply a conversion or a format specification, as in ``{slope:.2f}``."""
    value = convert(interpolation.value, interpolation.conversion)
    return format(value, interpolation.format_spec) if interpolation.format_spec else value


def build_attributes(**attributes: str | float | None) -> Node:
    """Return HTML attributes. `aria_label` becomes `aria-label`; None and False are omitted."""
    return [
        t' {name.rstrip("_").replace("_", "-")}="{"true" if value is True else value}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    ]
