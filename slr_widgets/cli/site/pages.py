"""Write the site's HTML: the front page, the lesson page, its previews and the licences."""

import base64
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .cache import compute_digest
from .documents import Document
from .gallery import GalleryEntry
from .licenses import License
from .locations import BUILDER_DIRECTORY
from .markdown import render_markdown
from .patches import PATCHES

_COURSE_MAP_ROW = re.compile(
    r"^\|[ *]*(?P<part>[^|*]*?)[ *]*\| *\[.+?\]\((?P<path>.+?)\) *\| *(?P<question>[^|]*?) *\|",
    re.MULTILINE,
)


def write_pages(
    site_directory: Path,
    title: str,
    documents: Sequence[Document],
    gallery: Sequence[GalleryEntry],
    licenses: Sequence[License],
) -> None:
    """Write each page into `site_directory`, replacing JupyterLite's own."""
    image_directory = site_directory / "images"
    image_directory.mkdir()
    for entry in gallery:
        if entry.image.is_file():
            shutil.copyfile(entry.image, image_directory / entry.image.name)

    def write_image(encoded_png: str) -> str:
        name = f"{compute_digest([encoded_png])}.png"
        (image_directory / name).write_bytes(base64.b64decode(encoded_png))
        return name

    environment = Environment(
        loader=FileSystemLoader(BUILDER_DIRECTORY / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "markdown": render_markdown,
        "page_url": lambda path: f"lab/index.html?path={quote(path)}",
        "write_image": write_image,
    }
    environment.globals |= {"title": title, "documents": documents, "gallery": gallery}

    def write_page(path: str, template: str, **variables: Any) -> None:
        file = site_directory / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(environment.get_template(template).render(variables), encoding="utf-8")

    lab_page = (site_directory / "lab" / "index.html").read_text(encoding="utf-8")
    (bundle_url,) = re.findall(r'"(\.\./build/lab/bundle\.js[^"]*)"', lab_page)
    write_page("lab/index.html", "lesson.html", bundle_url=bundle_url)
    write_page("index.html", "front.html", course_parts=_group_lessons(documents))
    write_page("licenses.html", "licenses.html", licenses=licenses, patches=PATCHES)
    for document in documents:
        if document.notebook:
            write_page(f"previews/{document.path}.html", "preview.html", notebook=document.notebook)


def _group_lessons(documents: Sequence[Document]) -> dict[str, list[tuple[Document, str]]]:
    """Group (lesson, question) pairs by part, as the table in the first lesson does."""
    lessons = {document.path: document for document in documents if document.section == "course"}
    first_lesson, *_ = lessons.values()
    part = "Begin"
    parts = {part: [(lessons.pop(first_lesson.path), "How does this course work?")]}
    for row in _COURSE_MAP_ROW.finditer(first_lesson.markdown):
        if row["path"] in lessons:
            part = row["part"] or part
            parts.setdefault(part, []).append((lessons.pop(row["path"]), row["question"]))
    if lessons:
        parts["More"] = [(document, "") for document in lessons.values()]
    return parts
