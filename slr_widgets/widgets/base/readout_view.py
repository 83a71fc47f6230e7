"""A `Readout` as HTML: the headline, and the detail pane with its legend."""

from collections.abc import Iterable, Sequence

from slr_widgets.canvas.export.view import isolate_rtl_text
from slr_widgets.canvas.readout import Readout, select_legend_layers
from slr_widgets.canvas.scene import Layer
from slr_widgets.canvas.theme import get_css_colour

from .markup import Node

_DASH_ARRAYS = {"solid": "none", "dashed": "5 3", "dotted": "2 3"}
_MARKER_PATHS = {
    "circle": "M6 7a5 5 0 1 0 10 0a5 5 0 1 0 -10 0",
    "square": "M7 3h8v8h-8z",
    "diamond": "M11 1l4 6l-4 6l-4-6z",
    "triangle-up": "M11 2l5 9h-10z",
    "triangle-down": "M11 12l5-9h-10z",
    "cross": "M9.5 2h3v3.5h3.5v3h-3.5v3.5h-3v-3.5h-3.5v-3h3.5z",
}
_MAX_NUMBER_LENGTH = 12  # characters; a longer headline value is set in smaller type
_MAX_SYMBOL_LENGTH = 3  # a label such as R² stands on the same line as its value


def build_headline(readout: Readout) -> Node:
    return [
        t'<div class="slr-headline-item" style="color:{get_css_colour(colour)}">'
        t"{_build_headline_item(label, text)}</div>"
        for colour, label, text in readout.headline
    ]


def _build_headline_item(label: str, text: str) -> Node:
    caption = t'<span class="slr-label">{label}</span> '
    if len(text) > _MAX_NUMBER_LENGTH or "=" in text:
        return t'{caption}<span class="slr-phrase">{_build_equation(text)}</span>'
    if 0 < len(label) <= _MAX_SYMBOL_LENGTH:
        return t'<span class="slr-number"><span>{label} =</span> <b>{text}</b></span>'
    return t'{caption}<b class="slr-number">{text}</b>'


def _build_equation(text: str) -> Node:
    """Return `text` so that it breaks after a long left side, and not among the numbers."""
    left, equals, right = isolate_rtl_text(text).partition(" = ")
    if not (equals and left.startswith(("predicted ", "mean "))):
        return t'<b class="slr-equation">{left}{equals}{right}</b>'
    return t'<span class="slr-equation"><span>{left} =</span> <b>{right}</b></span>'


def build_detail(readout: Readout, layers: Iterable[Layer]) -> Node:
    """Return all of `readout` but its headline, with a legend for `layers`."""
    equations = [
        t'<p style="color:{get_css_colour(colour)}">'
        t"{caption and t'<span>{caption}:</span> '}{_build_equation(text)}</p>"
        for colour, caption, text in readout.equations
    ]
    statistics = [t"<span>{label} = <b>{value}</b></span> " for label, value in readout.statistics]
    legend = [
        t"<span>{_build_swatch(it)}{it.legend}</span> " for it in select_legend_layers(layers)
    ]
    notes = [t"<p>{note}</p>" for note in readout.sentences]
    sections = {
        "equations": equations,
        "statistics": statistics,
        "tables": _build_table(readout.table),
        "notes": notes,
        "legend": legend,
    }
    nodes = [t'<div class="slr-{name}">{node}</div>' for name, node in sections.items() if node]
    if not nodes:
        return None
    return t'<div class="slr-readout" role="group" aria-label="Details" tabindex="0">{nodes}</div>'


def _build_table(rows: list[Sequence[str]]) -> Node:
    if not rows:
        return None
    headings = [t"<th>{cell}</th>" if cell else t"<td></td>" for cell in rows[0]]
    body = [
        t"<tr><th>{name}</th>{[t'<td>{cell}</td>' for cell in cells]}</tr>"
        for name, *cells in rows[1:]
    ]
    return (
        t'<table class="slr-table"><thead><tr>{headings}</tr></thead><tbody>{body}</tbody></table>'
    )


def _build_swatch(layer: Layer) -> Node:
    style, colour = layer.style, get_css_colour(layer.style.colour)
    outline = "M5 1h12v12h-12z" if style.fill else "M0 7h22"
    return (
        t'<svg viewBox="0 0 22 14" aria-hidden="true">'
        t'<path d="{_MARKER_PATHS[style.marker] if layer.kind == "dots" else outline}" '
        t'style="stroke:{colour};fill:{colour}" fill-opacity="{style.fill}" '
        t'opacity="{max(style.opacity, 0.4)}" stroke-width="{min(style.width, 2.5)}" '
        t'stroke-dasharray="{_DASH_ARRAYS[style.dash]}"/></svg>'
    )
