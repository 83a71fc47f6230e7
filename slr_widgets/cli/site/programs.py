"""Run the external programs of a build: pip, npm, Node.js and JupyterLite."""

import shutil
import subprocess
from pathlib import Path


class BuildError(Exception):
    """The site cannot be built. The message names the cause and the fix."""


def find_node_program(name: str) -> str:
    """Return the path of ``node`` or ``npm``."""
    path = shutil.which(name)
    if path is None:
        raise BuildError(
            f"Building the site needs Node.js 26 with npm, but {name} is not on the PATH. "
            "Install Node.js, then run slr-site again."
        )
    return path


def run_program(purpose: str, *arguments: str | Path, cwd: Path | None = None) -> None:
    """Run a program silently. If it fails, raise BuildError with the end of its output."""
    process = subprocess.run(
        arguments,
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if process.returncode:
        raise BuildError(f"Could not {purpose}:\n{process.stdout[-4000:]}")
