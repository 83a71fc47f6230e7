"""Self-contained HTML pages, and the writing of a set of files."""

import os
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from slr_widgets.derivation.html_output import load_stylesheet
from slr_widgets.errors import DataError
from slr_widgets.widgets.base.markup import Node, RawHtml, render_html

_STYLESHEET = files(__package__).joinpath("pages.css").read_text(encoding="utf-8")


def encode_page(title: str, body: Node) -> bytes:
    styles = RawHtml(_STYLESHEET + load_stylesheet())
    page = (
        t'<!doctype html><html lang="en"><head><meta charset="utf-8">'
        t'<meta name="viewport" content="width=device-width, initial-scale=1">'
        t"<title>{title}</title><style>{styles}</style></head><body>{body}</body></html>\n"
    )
    return render_html(page, []).encode(errors="replace")  # a response may hold a lone surrogate


def resolve_path(path: str | os.PathLike[str]) -> Path:
    return Path(path).expanduser()


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write each file, and create its directory if necessary."""
    for path, content in contents.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            raise DataError(
                f"Cannot write {path}: {error.strerror}. Choose another path."
            ) from error
