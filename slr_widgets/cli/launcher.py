"""The ``slr-course`` command: copies the course to a directory, and opens its first lesson."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from slr_widgets.labextension import EXTENSION_DIRECTORY
from slr_widgets.labextension.published_lessons import COURSE_DIRECTORY, INSTALLED_SOURCE

from .course_copy import MANIFEST_FILENAME, Outcome, copy_course

FIRST_LESSON = "00_start_here.ipynb"
DEFAULT_DIRECTORY = "my-slr-course"

# JupyterLab options that take no value, so that a following argument is the directory.
_LAB_FLAGS = {"--no-browser", "--allow-root", "--debug", "-y"}
_OUTCOME_MESSAGES: dict[Outcome, str] = {
    "updated": "Updated {}",
    "kept": "Kept your version of {}",
    "outdated": "Kept your version of {} (for the new one, rename yours and run this again)",
}


def main(argv: Sequence[str] | None = None) -> None:
    """Run ``slr-course [DIR] [--copy-only] [JupyterLab options...]``."""
    directory, copy_only, lab_options = _parse_arguments(sys.argv[1:] if argv is None else argv)
    try:
        if directory != COURSE_DIRECTORY:
            _validate_directories(directory)
            _print_outcomes(copy_course(COURSE_DIRECTORY, directory))
    except OSError as error:
        sys.exit(
            f"Cannot copy the lessons to {directory}: {error}\n"
            "Name a directory that you can write to: slr-course DIR"
        )
    print(f"Your lessons are in {directory}", flush=True)
    if not copy_only:
        _launch_jupyterlab(directory, lab_options)


def _parse_arguments(argv: Sequence[str]) -> tuple[Path, bool, list[str]]:
    """Return the output directory, the value of --copy-only, and the options for JupyterLab."""
    parser = argparse.ArgumentParser(
        prog="slr-course",
        usage="%(prog)s [DIR] [--copy-only] [JupyterLab options...]",
        description="Copy the lessons to a directory and open the first in JupyterLab. "
        "A lesson that you changed or answered is never overwritten.",
        epilog="Other options, such as --port 9999 or --no-browser, are passed to JupyterLab.",
    )
    parser.add_argument("DIR", nargs="?", help=f"your directory (default: ./{DEFAULT_DIRECTORY})")
    parser.add_argument("--copy-only", action="store_true", help="stop after the copy")

    # parse_known_args would parse the 9999 of "--port 9999" as DIR.
    own_arguments: list[str] = []
    lab_options: list[str] = []
    expects_value = False
    for argument in argv:
        is_option = argument.startswith("-")
        is_own = argument in ("--copy-only", "-h", "--help") or not (is_option or expects_value)
        (own_arguments if is_own else lab_options).append(argument)
        takes_value = "=" not in argument and argument not in _LAB_FLAGS
        expects_value = is_option and not is_own and takes_value
    arguments = parser.parse_args(own_arguments)
    if arguments.copy_only and lab_options:
        parser.error(f"--copy-only does not start JupyterLab, so omit {' '.join(lab_options)}")

    # Inside an existing copy, the default is that copy.
    default = "." if Path(MANIFEST_FILENAME).exists() else DEFAULT_DIRECTORY
    return Path(arguments.DIR or default).expanduser().resolve(), arguments.copy_only, lab_options


def _validate_directories(output_directory: Path) -> None:
    if not (COURSE_DIRECTORY / FIRST_LESSON).is_file():
        sys.exit(f"The lessons are missing from {COURSE_DIRECTORY}. Reinstall slr-widgets.")
    if output_directory.is_file():
        sys.exit(f"{output_directory} is a file. Name a directory for the lessons: slr-course DIR")
    if output_directory.is_relative_to(COURSE_DIRECTORY):
        sys.exit(
            f"{output_directory} is inside the original course. "
            "Name a directory elsewhere: slr-course DIR"
        )


def _print_outcomes(outcomes: Mapping[Outcome, list[str]]) -> None:
    if copied := outcomes.get("copied"):
        print(f"Copied {len(copied)} {'file' if len(copied) == 1 else 'files'}.")
    for outcome, message in _OUTCOME_MESSAGES.items():
        for name in outcomes.get(outcome, []):
            print(message.format(name))


def _launch_jupyterlab(directory: Path, options: list[str]) -> None:
    # Launching in this process selects this environment's JupyterLab, regardless of PATH.
    try:
        from jupyterlab.labapp import LabApp
    except ModuleNotFoundError:
        sys.exit(
            "JupyterLab is not installed here. Install it, then run slr-course again:\n"
            f'  "{sys.executable}" -m pip install "jupyterlab>=4.7" matplotlib'
        )
    settings = {
        "LabApp.default_url": f"/lab/tree/{FIRST_LESSON}",
        "SlrWidgets.published_lessons": f".={INSTALLED_SOURCE}",
        # An editable install's copy under share/jupyter can be stale or missing.
        "LabApp.extra_labextensions_path": EXTENSION_DIRECTORY.parent,
        "ServerApp.jpserver_extensions": "slr_widgets.labextension.server=True",
    }
    arguments = [f"--{name}={value}" for name, value in settings.items()]
    LabApp.launch_instance([str(directory), *arguments, *options])
