"""Package the browser's Python: the interpreter, the standard library and site-packages."""

import gzip
import io
import json
import shutil
import zipfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from .application import find_kernel_extension
from .cache import compute_digest, get_cached_directory
from .downloads import download_pyodide, download_wheels
from .locations import BUILDER_DIRECTORY, PACKAGE_DIRECTORY
from .patches import PATCHES, apply_patches
from .programs import find_node_program, run_program
from .requirements import UNAVAILABLE, list_pinned_requirements

# The kernel runs without these two, which would add 6 MB to the download.
_EXCLUDED_DISTRIBUTIONS = UNAVAILABLE | {"jedi", "prompt-toolkit"}
# Most lessons import none of these, so each is downloaded when it is first imported.
_DEFERRED_PACKAGES = (
    *("mpmath", "narwhals", "python_calamine"),
    *("openpyxl", "et_xmlfile", "bs4", "soupsieve"),
)
_LEXER_MODULES = {"__init__.py", "_mapping.py", "python.py", "special.py"}
# A change to any of these invalidates the cached runtime.
_BUILD_SOURCES = (
    *("runtime.py", "patches.py", "requirements.py"),
    *("precompile.mjs", "static/start-up.js"),
)
_UNUSED_FILES = (
    "*.data/**",
    "**/tests/**",
    "**/*.pyi",
    "**/*.pxd",
    "**/*.a",
    "*/*extension/**/*.js*",
    "IPython/sphinxext/**",
    "bqplot/map_data/[!W]*",  # WorldMap.json is read on import.
    "numpy/_core/include/**",
    "numpy/f2py/**",
    "numpy/linalg/lapack_lite.*",
    "numpy/random/_examples/**",
)


def build_runtime() -> Path:
    """Return a cached directory with python/ to publish, and metadata/ for its distributions."""
    wheels = download_wheels(list_pinned_requirements(_EXCLUDED_DISTRIBUTIONS))
    wheels += list_kernel_wheels()
    sources = [*list_package_files(), *(BUILDER_DIRECTORY / name for name in _BUILD_SOURCES)]
    names = [file.relative_to(PACKAGE_DIRECTORY).as_posix() for file in sources]
    digest = compute_digest([*map(str, wheels), *names, *map(Path.read_bytes, sources)])
    return get_cached_directory(f"runtime-{digest}", partial(_write_runtime, wheels))


def list_kernel_wheels() -> list[Path]:
    """Return the wheels of the JupyterLite kernel, which its extension carries."""
    wheels = sorted((find_kernel_extension() / "static" / "pypi").glob("*.whl"))
    return [wheel for wheel in wheels if not wheel.name.startswith("widgetsnbextension")]


def list_package_files() -> list[Path]:
    """Return the files of slr_widgets that a kernel can import or read."""
    excluded = {"__pycache__", "cli", "course", "docs", "labextension"}
    return [
        file
        for file in sorted(PACKAGE_DIRECTORY.rglob("*"))
        if file.is_file() and excluded.isdisjoint(file.relative_to(PACKAGE_DIRECTORY).parts)
    ]


def _write_runtime(wheels: Sequence[Path], output_directory: Path) -> None:
    pyodide = download_pyodide()
    with TemporaryDirectory() as temporary_directory:
        site_packages = Path(temporary_directory, "site-packages")
        standard_library = Path(temporary_directory, "stdlib")
        _install_packages(wheels, site_packages)
        shutil.unpack_archive(pyodide / "python_stdlib.zip", standard_library)
        run_program(
            "import slr_widgets in Pyodide",
            *(find_node_program("node"), BUILDER_DIRECTORY / "precompile.mjs"),
            *(pyodide, site_packages, standard_library),
        )
        for metadata in site_packages.glob("*.dist-info"):
            shutil.copytree(metadata, output_directory / "metadata" / metadata.name)
            (metadata / "RECORD").unlink()
        _write_python_directory(
            pyodide, standard_library, site_packages, output_directory / "python"
        )


def _write_python_directory(
    pyodide: Path, standard_library: Path, site_packages: Path, output_directory: Path
) -> None:
    def write_file(name: str, content: bytes) -> dict[str, Any]:
        (output_directory / name).write_bytes(content)
        return {"url": f"{name}?{compute_digest([content])}", "size": len(content)}

    output_directory.mkdir()
    for name in ("pyodide.mjs", "pyodide.asm.mjs"):
        shutil.copyfile(pyodide / name, output_directory / name)
    deferred_packages = {}
    for name in _DEFERRED_PACKAGES:
        content = _create_zip(site_packages / name, zipfile.ZIP_DEFLATED)
        deferred_packages[name] = write_file(f"{name}.zip", content)["url"]
        shutil.rmtree(site_packages / name)
    # The browser decompresses these, faster than Pyodide would. Their suffix is not .gz, to which
    # some hosts add a Content-Encoding header.
    contents = {
        "interpreter": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "stdlib": _create_zip(standard_library, zipfile.ZIP_STORED),
        "packages": _create_zip(site_packages, zipfile.ZIP_STORED),
    }
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    manifest = {
        "lock": {"info": lock["info"], "packages": {}},
        "deferredPackages": deferred_packages,
        "archives": {
            name: write_file(f"{name}.bin", gzip.compress(content, compresslevel=7))
            for name, content in contents.items()
        },
    }
    (output_directory / "runtime.json").write_text(json.dumps(manifest))


def _install_packages(wheels: Iterable[Path], site_packages: Path) -> None:
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(site_packages, [it for it in archive.namelist() if _is_used(it)])
    apply_patches(site_packages, PATCHES)
    for file in list_package_files():
        target = site_packages / file.relative_to(PACKAGE_DIRECTORY.parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)


def _is_used(path: str) -> bool:
    file = PurePosixPath(path)
    if file.is_relative_to("pygments/lexers"):
        return file.name in _LEXER_MODULES
    return not any(map(file.full_match, _UNUSED_FILES))


def _create_zip(directory: Path, compression: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(directory.rglob("*")):
            if path.is_file():
                # ZipInfo's fixed timestamp keeps the digest, and so browser caches, valid.
                entry = zipfile.ZipInfo(path.relative_to(directory).as_posix())
                archive.writestr(entry, path.read_bytes(), compression)
    return buffer.getvalue()
