"""The rules of the course's format. nbval runs the notebooks themselves."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

import slr_widgets as slr
from record import COURSE_DIRECTORY, METADATA, read_notebook, rebuild_solution, is_source_hidden, get_solution_path
from slr_widgets.cli.launcher import FIRST_LESSON
from solutions import RELATIVE_LINK, is_exercise, is_question
from support.names import WIDGET_NAMES

LESSONS = sorted(COURSE_DIRECTORY.glob("*.ipynb"))
SOLUTIONS = sorted(COURSE_DIRECTORY.glob("solutions/*.ipynb"))


def parametrize_paths(paths):
    return pytest.mark.parametrize("path", paths, ids=[str(p.relative_to(COURSE_DIRECTORY)) for p in paths])


def read_cells(path, kind):
    return [cell for cell in read_notebook(path).cells if cell.cell_type == kind]


def iterate_nodes(cell):
    return ast.walk(ast.parse(cell.source))


def test_course_has_first_lesson_and_no_orphan_solution():
    assert COURSE_DIRECTORY / FIRST_LESSON in LESSONS
    assert set(SOLUTIONS) <= set(map(get_solution_path, LESSONS))


@parametrize_paths(LESSONS)
def test_solution_matches_lesson_and_answers_every_exercise(path):
    def list_cells(notebook):
        return [(cell.id, cell.cell_type, cell.source) for cell in notebook.cells]

    if rebuilt := rebuild_solution(path):
        assert list_cells(read_notebook(get_solution_path(path))) == list_cells(rebuilt), "Run tools/record.py"


@parametrize_paths(LESSONS)
def test_only_code_exercises_contain_an_ellipsis(path):
    for cell in read_cells(path, "code"):
        if not is_question(cell):
            has_blank = any(getattr(node, "value", None) is ... for node in iterate_nodes(cell))
            assert has_blank == is_exercise(cell), cell.source


@parametrize_paths(LESSONS + SOLUTIONS)
def test_cells_were_executed_in_order_with_outputs_stored(path):
    cells = read_cells(path, "code")
    # nbval compares nothing in a cell that has no count.
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        last = ast.unparse(ast.parse(cell.source).body[-1])
        if re.fullmatch(r"[\w.]+|(print|display|slr\.[\w.]+)\(.*\)", last):
            assert cell.outputs, cell.source


@parametrize_paths(LESSONS + SOLUTIONS)
def test_stored_outputs_are_deterministic_and_hold_no_learner_state(path):
    notebook = read_notebook(path)
    assert notebook.metadata == METADATA
    for cell in read_cells(path, "code"):
        assert set(cell.metadata) <= {"jupyter", "tags"}
        stored = json.dumps(cell.outputs)
        assert not re.search(r'vnd\.jupyter\.widget|model_id| at 0x|"stderr"|"traceback"', stored)


@parametrize_paths(LESSONS + SOLUTIONS)
def test_no_cell_disables_nbval(path):
    for cell in read_cells(path, "code"):
        marks = cell.source + " ".join(cell.metadata.get("tags", []))
        assert not re.search("nbval|pytest.validate|raises-exception", marks, re.IGNORECASE)


@parametrize_paths(LESSONS + SOLUTIONS)
def test_no_cell_hides_its_value_with_a_semicolon(path):
    for cell in read_cells(path, "code"):
        assert not cell.source.rstrip().endswith(";"), "nbval ignores it; end with plt.show()"


def test_nbval_is_strict(pytestconfig):
    options = pytestconfig.option
    assert options.nbval and not options.nbval_lax and not options.nbval_sanitize_with


@parametrize_paths(LESSONS + SOLUTIONS)
def test_questions_and_tagged_cells_have_hidden_source(path):
    for cell in filter(is_source_hidden, read_notebook(path).cells):
        assert cell.metadata.get("jupyter") == {"source_hidden": True}


@parametrize_paths(LESSONS + SOLUTIONS + sorted(COURSE_DIRECTORY.glob("*.md")))
def test_relative_links_resolve_within_the_course(path):
    if path.suffix == ".md":
        prose = path.read_text(encoding="utf-8")
    else:
        prose = "\n".join(cell.source for cell in read_cells(path, "markdown"))
    for link in RELATIVE_LINK.findall(prose):
        target = (path.parent / unquote(link.partition("#")[0])).resolve()
        # A learner's copy has the course and nothing else of the repository.
        assert target.exists() and target.is_relative_to(COURSE_DIRECTORY), link


@parametrize_paths(LESSONS + SOLUTIONS)
def test_only_public_names_are_used(path):
    public = {"slr": slr.__all__, "slr.datasets": slr.datasets.__all__}
    for node in (node for cell in read_cells(path, "code") for node in iterate_nodes(cell)):
        if isinstance(node, ast.Import | ast.ImportFrom) and "slr_widgets" in ast.unparse(node):
            assert ast.unparse(node) == "import slr_widgets as slr"
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_"), ast.unparse(node)
            if (owner := ast.unparse(node.value)) in public:
                assert node.attr in public[owner], ast.unparse(node)


@pytest.fixture(scope="module")
def mutated_package_directory(tmp_path_factory):
    """A directory with a copy of the package whose slope is twice what it should be."""
    directory = tmp_path_factory.mktemp("doubled")
    package = shutil.copytree(Path(slr.__file__).parent, directory / "slr_widgets")
    source = (package / "stats" / "fit.py").read_text(encoding="utf-8")
    doubled, count = re.subn(r"(?m)^( +slope = )([^#\n]+)", r"\g<1>2 * (\2)", source)
    assert count == 1
    (package / "stats" / "fit.py").write_text(doubled, encoding="utf-8")
    return directory


@parametrize_paths(LESSONS)
@pytest.mark.notebook
def test_a_doubled_slope_fails_the_lesson(path, mutated_package_directory):
    shutil.copy(path, mutated_package_directory)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-x", path.name],
        cwd=mutated_package_directory,
        env=os.environ | {"PYTHONPATH": str(mutated_package_directory), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert "Cell outputs differ" in run.stdout, run.stdout


@parametrize_paths(LESSONS)
@pytest.mark.slow
def test_html_export_has_static_output_for_every_widget(path, caplog):
    caplog.set_level("ERROR")  # nbconvert warns of every output image, and takes no alt text
    page, _ = HTMLExporter().from_filename(path)
    outputs = BeautifulSoup(page, "html.parser").select(".jp-OutputArea-output")
    assert any(output.find("img") for output in outputs)
    # With nothing richer to show, a widget would appear as its repr.
    assert not [output.text for output in outputs if output.text.strip().startswith(WIDGET_NAMES)]
