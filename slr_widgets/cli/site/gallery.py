"""Read the widget gallery from docs/widgets.md, where the tests run each example."""

import re
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .locations import DOCS_DIRECTORY

_SECTION = re.compile(
    r"^### (?P<name>\w+)\n\n(?P<description>.+?)\n\n.*?"
    r"```python\n(?P<code>.+?)\n```.*?!\[.*?\]\((?P<image>.+?)\)",
    re.DOTALL,
)


class GalleryEntry(NamedTuple):
    name: str
    description: str
    code: str
    image: Path

    @property
    def path(self) -> str:
        return f"gallery/{self.name}.ipynb"

    def create_notebook(self) -> NotebookNode:
        return new_notebook(
            cells=[
                new_markdown_cell(f"# {self.name}\n\n{self.description}", id="title"),
                new_code_cell(f"import slr_widgets as slr\n\n{self.code}", id="example"),
            ]
        )


def read_gallery() -> list[GalleryEntry]:
    """Return an entry for each section that has a widget's name, an example and an image."""
    text = (DOCS_DIRECTORY / "widgets.md").read_text(encoding="utf-8")
    matches = map(_SECTION.match, re.split(r"\n(?=##+ )", text))
    return [_create_entry(**match.groupdict()) for match in matches if match]


def _create_entry(name: str, description: str, code: str, image: str) -> GalleryEntry:
    # The manual is not on the site, so its links become plain text.
    description = re.sub(r"\[(.+?)\]\(.+?\)", r"\1", description, flags=re.DOTALL)
    return GalleryEntry(name, description, code, DOCS_DIRECTORY / image)
