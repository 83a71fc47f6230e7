"""Parse the arguments of ``slr-site`` and report its errors."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from .programs import BuildError
from .server import serve_site


def main(argv: Sequence[str] | None = None) -> None:
    """Run ``slr-site OUTPUT_DIRECTORY [options]``."""
    arguments = _parse_arguments(argv)
    try:
        from .build import build_site
    except ModuleNotFoundError as error:
        sys.exit(
            f"slr-site needs the extra `site`, but {error.name} is not installed. "
            'In a clone, run: pip install ".[site]"'
        )
    try:
        build_site(arguments.output_directory, arguments.notebooks, arguments.title)
        print(f"The site is in {arguments.output_directory}", flush=True)
        if arguments.serve:
            serve_site(arguments.output_directory, arguments.port)
    except (BuildError, OSError) as error:
        sys.exit(str(error))


def _parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="slr-site",
        description="Build the course as a static site, in which Python runs in each learner's "
        "browser. The build needs Node.js, and deletes no file that it did not write.",
    )
    parser.add_argument("output_directory", metavar="OUTPUT_DIRECTORY", type=_resolve_path)
    parser.add_argument(
        "--notebooks",
        metavar="DIRECTORY",
        type=_resolve_path,
        help="also publish every notebook and data file in DIRECTORY",
    )
    parser.add_argument("--title", default="Simple linear regression", help="the site's heading")
    parser.add_argument("--serve", action="store_true", help="preview the site on this computer")
    parser.add_argument("--port", type=int, default=8000, help="for --serve (default: 8000)")
    arguments = parser.parse_args(argv)

    output_directory, notebooks = arguments.output_directory, arguments.notebooks
    if output_directory.is_file():
        parser.error(f"OUTPUT_DIRECTORY is a file: {output_directory}")
    if notebooks and not notebooks.is_dir():
        parser.error(f"--notebooks is not a directory: {notebooks}")
    if notebooks and notebooks.is_relative_to(output_directory):
        parser.error("--notebooks must be outside OUTPUT_DIRECTORY")
    return arguments


def _resolve_path(text: str) -> Path:
    return Path(text).expanduser().resolve()
