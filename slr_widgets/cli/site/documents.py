"""Collect the files that the site publishes: the course, the gallery and a teacher's own."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

import nbformat
from nbformat import NotebookNode

from slr_widgets.homework.notebooks import LABEL_KEY
from slr_widgets.labextension.published_lessons import COURSE_DIRECTORY
from slr_widgets.state.saved_work import METADATA_KEY

from .cache import compute_digest
from .gallery import GalleryEntry
from .programs import BuildError

type Section = Literal["teacher", "course", "solutions", "gallery"]


@dataclass(frozen=True)
class Document:
    """A published file. `notebook` is its parsed form, if it is a notebook or Markdown."""

    path: str
    section: Section
    content: bytes
    notebook: NotebookNode | None = None

    @property
    def markdown(self) -> str:
        cells = self.notebook.cells if self.notebook else []
        return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")

    @property
    def title(self) -> str:
        match self.notebook and self.notebook.metadata.get(LABEL_KEY):
            # A filename keeps only the ASCII letters and digits of a student id.
            case {"title": title, "student_id": student_id}:
                return f"{title}: {student_id}"
        heading = re.search(r"^# (.+)", self.markdown, re.MULTILINE)
        return heading[1].strip() if heading else PurePosixPath(self.path).name


def collect_documents(
    gallery: Iterable[GalleryEntry], notebook_directory: Path | None, output_directory: Path
) -> list[Document]:
    """Return every published file. A teacher's file replaces a course file at the same path."""
    documents = {}
    for path, file in _list_files(COURSE_DIRECTORY, output_directory):
        documents[path] = _read_document(path, "solutions" if "/" in path else "course", file)
    for entry in gallery:
        documents[entry.path] = _create_document(entry.path, "gallery", entry.create_notebook())
    if notebook_directory:
        for path, file in _list_files(notebook_directory, output_directory):
            section = documents[path].section if path in documents else "teacher"
            documents[path] = _read_document(path, section, file)
    return list(documents.values())


def _list_files(directory: Path, output_directory: Path) -> Iterator[tuple[str, Path]]:
    for file in sorted(directory.rglob("*")):
        path = file.relative_to(directory)
        is_hidden = any(part.startswith((".", "__pycache__")) for part in path.parts)
        if file.is_file() and not is_hidden and not file.is_relative_to(output_directory):
            yield path.as_posix(), file


def _read_document(path: str, section: Section, file: Path) -> Document:
    content = file.read_bytes()
    if file.suffix == ".md":
        cell = nbformat.v4.new_markdown_cell(content.decode(errors="replace"), id="text")
        return Document(path, section, content, nbformat.v4.new_notebook(cells=[cell]))
    if file.suffix != ".ipynb":
        return Document(path, section, content)
    try:
        notebook = nbformat.reads(content.decode(), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise BuildError(f"{file} is not a notebook. Repair or remove it. ({error})") from None
    return _create_document(path, section, notebook)


def _create_document(path: str, section: Section, notebook: NotebookNode) -> Document:
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)  # the first version with cell ids
    for index, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{index}")
        # The author's own responses would otherwise be restored for every learner.
        cell.metadata.pop(METADATA_KEY, None)
    # A learner's copy keeps this metadata: `path` is where a download is restored to, `revision`
    # shows whether the notebook has been republished since, and `cell_digests` which cells changed.
    notebook.metadata["slr_site"] = {
        "path": path,
        "revision": compute_digest(cell.source for cell in notebook.cells),
        "cell_digests": {cell.id: compute_digest([cell.source]) for cell in notebook.cells},
    }
    return Document(path, section, nbformat.writes(notebook).encode(), notebook)
