"""Render a notebook's Markdown as HTML, with its formulas as MathML."""

from html import escape
from typing import Any

import mistune
from latex2mathml.converter import convert
from markupsafe import Markup

# Jupyter accepts $$...$$ on one line and inside a paragraph, which mistune's own plugin does not.
_FORMULA = r"\$\$(?P<block_formula>[\s\S]+?)\$\$|\$(?P<inline_formula>(?:\\.|[^$\\])+?)\$"


def _parse_formula(_: Any, match: Any, state: Any) -> int:
    latex = match["block_formula"] or match["inline_formula"]
    try:
        html = convert(latex, display="block" if match["block_formula"] else "inline")
    except Exception:  # latex2mathml's errors share no base class.
        html = escape(match[0])
    state.append_token({"type": "inline_html", "raw": html})
    return int(match.end())


_PARSER = mistune.create_markdown(escape=False, plugins=["table", "strikethrough"])
_PARSER.inline.register("formula", _FORMULA, _parse_formula, before="link")


def render_markdown(text: str) -> Markup:
    return Markup(_PARSER(text))
