"""Where the inputs of a build are, in a wheel and in an editable install."""

from pathlib import Path

from slr_widgets.labextension.published_lessons import COURSE_DIRECTORY

BUILDER_DIRECTORY = Path(__file__).resolve().parent
PACKAGE_DIRECTORY = BUILDER_DIRECTORY.parents[1]
# A wheel has course/ and docs/ inside the package, and a source tree has them beside it.
IS_SOURCE_TREE = COURSE_DIRECTORY.parent != PACKAGE_DIRECTORY
DOCS_DIRECTORY = COURSE_DIRECTORY.parent / "docs"
