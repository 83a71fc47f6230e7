"""Build the JupyterLite application with the extensions and settings that the course needs."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from slr_widgets.labextension import EXTENSION_DIRECTORY

from .downloads import download_kernel
from .locations import BUILDER_DIRECTORY
from .programs import BuildError, run_program

KERNEL_EXTENSION = "@jupyterlite/pyodide-kernel-extension"
_INSTALLED_EXTENSIONS = (
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
    "bqplot",
    "bqscales",
)
# The slr-widgets extension executes, on open, the cells that match the copy under this URL.
LESSON_CONFIG = {"exposeAppInBrowser": True, "slrPublishedUrl": "./files/"}
_SITE_CONFIG = {
    **LESSON_CONFIG,
    "faviconUrl": "./extensions/slr-site/icon.svg",
    # A restored workspace would reopen earlier lessons, each with a kernel of its own.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "disabledExtensions": [
        "@jupyterlab/apputils-extension:splash",
        "@jupyterlab/cell-toolbar-extension",
        "@jupyterlab/extensionmanager-extension",
        # static/navigation.js owns the URL.
        "@jupyterlite/application-extension:mode-support",
        "@jupyterlite/application-extension:opener",
    ],
    "litePluginSettings": {
        f"{KERNEL_EXTENSION}:kernel": {
            "pyodideUrl": "./extensions/slr-site/python.js",
            "disablePyPIFallback": True,
            # The kernel installs each of these unless it is listed. They are in the archive.
            "loadPyodideOptions": {
                "packages": [
                    *("micropip", "piplite", "ipykernel", "comm"),
                    *("pyodide-kernel", "jedi", "ipython"),
                ]
            },
        }
    },
    "settingsOverrides": {
        "@jupyterlab/application-extension:shell": {"startMode": "single"},
        "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
        "@jupyterlab/docmanager-extension:plugin": {
            "autosaveInterval": 2,
            "defaultViewers": {"markdown": "Markdown Preview"},
        },
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
        "@jupyterlab/statusbar-extension:plugin": {"visible": False},
    },
}


def find_kernel_extension() -> Path:
    (directory,) = download_kernel().glob(f"*.data/**/labextensions/{KERNEL_EXTENSION}")
    return directory


def find_extension(name: str) -> Path:
    """Return the directory of the installed JupyterLab extension `name`."""
    # This environment comes first, because its extensions match its Python packages.
    for directory in (f"{sys.prefix}/share/jupyter/labextensions", *jupyter_path("labextensions")):
        if Path(directory, name).is_dir():
            return Path(directory, name)
    raise BuildError(f"The extension {name} is missing. Install slr-widgets[site] again.")


def list_widget_extensions() -> list[Path]:
    """Return the directories of the extensions that run a lesson, on any JupyterLite site."""
    return [
        find_kernel_extension(),
        *map(find_extension, _INSTALLED_EXTENSIONS),
        EXTENSION_DIRECTORY,
    ]


def build_application(lite_directory: Path, output_directory: Path) -> None:
    """Build the site's application around the documents in `lite_directory`/files."""
    extensions = [*list_widget_extensions(), BUILDER_DIRECTORY / "static"]
    run_jupyterlite(lite_directory, output_directory, extensions, _SITE_CONFIG)

    # A kernel's worker is JupyterLite's own, with Python started ahead of the first request.
    extensions_directory = output_directory / "extensions"
    (worker,) = (extensions_directory / KERNEL_EXTENSION).glob("static/comlink.worker.*.js")
    (extensions_directory / "slr-site" / "worker.js").write_text(
        f'import "./python.js";\nimport "../{KERNEL_EXTENSION}/static/{worker.name}";\n'
    )


def run_jupyterlite(
    lite_directory: Path, output_directory: Path, extensions: Sequence[Path], config: dict[str, Any]
) -> None:
    """Run ``jupyter lite build``, which empties `output_directory` first."""
    build_config = {
        "apps": ["lab"],
        "federated_extensions": list(map(str, extensions)),
        "ignore_contents": [],
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "output_dir": str(output_directory),
    }
    files = {
        "jupyter_lite_config.json": {"LiteBuildConfig": build_config},
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": config},
    }
    for name, content in files.items():
        (lite_directory / name).write_text(json.dumps(content))
    command = sys.executable, "-m", "jupyterlite_core", "build"
    run_program("build JupyterLite", *command, cwd=lite_directory)
