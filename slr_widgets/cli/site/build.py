"""The steps of a build, in order."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from .application import build_application
from .documents import Document, collect_documents
from .gallery import read_gallery
from .licenses import collect_licenses
from .output import publish_site
from .pages import write_pages
from .programs import find_node_program
from .runtime import build_runtime


def build_site(output_directory: Path, notebook_directory: Path | None, title: str) -> None:
    """Build in a temporary directory, so that a failure leaves `output_directory` unchanged."""
    find_node_program("node")
    gallery = read_gallery()
    documents = collect_documents(gallery, notebook_directory, output_directory)
    for document in documents:
        if document.section == "teacher":
            print(f"Publishing {document.path}")

    print("Preparing Python for the browser...", flush=True)
    runtime_directory = build_runtime()

    print("Building the pages...", flush=True)
    with TemporaryDirectory() as temporary_directory:
        lite_directory = Path(temporary_directory)
        site_directory = lite_directory / "_output"
        write_documents(documents, lite_directory / "files")
        build_application(lite_directory, site_directory)
        shutil.copytree(runtime_directory / "python", site_directory / "python")
        licenses = collect_licenses(runtime_directory / "metadata", site_directory)
        write_pages(site_directory, title, documents, gallery, licenses)
        paths = [document.path for document in documents]
        (site_directory / "published.json").write_text(json.dumps(paths))
        # GitHub Pages otherwise omits files whose names begin with an underscore.
        (site_directory / ".nojekyll").touch()
        publish_site(site_directory, output_directory)


def write_documents(documents: Iterable[Document], directory: Path) -> None:
    for document in documents:
        file = directory / document.path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(document.content)
