"""Download wheels with pip and Pyodide with npm, into a cache that later builds reuse."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from .cache import compute_digest, get_cached_directory
from .programs import find_node_program, run_program
from .requirements import KERNEL_VERSION, PLATFORM_TAG, PYODIDE_VERSION, PYTHON_VERSION


def download_wheels(requirements: Sequence[str]) -> list[Path]:
    """Return a wheel that runs in Pyodide for each of the pinned `requirements`."""

    def download(directory: Path) -> None:
        run_program(
            "download the Python packages with pip",
            *(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"),
            *(f"--python-version={PYTHON_VERSION}", f"--platform={PLATFORM_TAG}"),
            *(f"--abi=cp{PYTHON_VERSION.replace('.', '')}", f"--dest={directory}", *requirements),
        )

    digest = compute_digest([PLATFORM_TAG, *requirements])
    return sorted(get_cached_directory(f"wheels-{digest}", download).glob("*.whl"))


def download_kernel() -> Path:
    """Return the unpacked wheel of JupyterLite's Python kernel.

    It is not a dependency, because its extension logs errors in a desktop JupyterLab.
    """

    def download(directory: Path) -> None:
        (wheel,) = download_wheels([f"jupyterlite-pyodide-kernel=={KERNEL_VERSION}"])
        shutil.unpack_archive(wheel, directory, "zip")

    return get_cached_directory(f"kernel-{KERNEL_VERSION}", download)


def download_pyodide() -> Path:
    """Return the unpacked npm package of the Pyodide version that the kernel expects."""

    def download(directory: Path) -> None:
        command = find_node_program("npm"), "pack", f"pyodide@{PYODIDE_VERSION}"
        run_program("download Pyodide with npm", *command, cwd=directory)
        (archive,) = directory.glob("*.tgz")
        shutil.unpack_archive(archive, directory)
        archive.unlink()

    return get_cached_directory(f"pyodide-{PYODIDE_VERSION}", download) / "package"
