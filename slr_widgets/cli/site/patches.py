"""Edits to the site's copy of third-party packages. pyproject.toml pins their versions."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .programs import BuildError


class Patch(NamedTuple):
    path: str
    old: str
    new: str
    description: str


PANDAS_PATCHES = (
    Patch(
        "bqplot/traits.py",
        "import pandas as pd\n",
        "class _LazyPandas:\n"
        "    def __getattr__(self, name):\n"
        "        import pandas\n"
        "        return getattr(pandas, name)\n"
        "pd = _LazyPandas()\n",
        "pandas is imported on first use.",
    ),
    Patch(
        "bqplot/__init__.py",
        "from .plotting_widgets import *",
        "# from .plotting_widgets import *",
        "The Radar chart, which needs pandas, is not imported.",
    ),
)
PATCHES = (
    *PANDAS_PATCHES,
    Patch(
        "pyodide_kernel/interpreter.py",
        "use_jedi = True",
        "use_jedi = False",
        "Completion does not use Jedi.",
    ),
)


def apply_patches(site_packages: Path, patches: Iterable[Patch]) -> None:
    """Apply each patch and state the change in the file, as the Apache licence requires."""
    for patch in patches:
        path = site_packages / patch.path
        source = path.read_text(encoding="utf-8") if path.is_file() else ""
        if source.count(patch.old) != 1:
            raise BuildError(
                f"The patch for {patch.path} no longer applies: expected {patch.old!r} exactly "
                "once. Install slr-widgets[site] again, which pins the supported versions."
            )
        notice = f"# Modified by slr-site: {patch.description}\n"
        path.write_text(notice + source.replace(patch.old, patch.new), encoding="utf-8")
