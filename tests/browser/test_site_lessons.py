"""Every published notebook runs on the static site, and prints its recorded text."""

import nbformat
import pytest

from support.names import GALLERY_WIDGET_NAMES
from support.site import SiteServer, launch_site_page

READ_OUTPUTS_JS = """() => window.jupyterapp.shell.currentWidget.model.toJSON().cells
  .filter((cell) => cell.cell_type === "code").map((cell) => cell.outputs)"""
# Executes cells without rendering them, in a namespace that is first cleared.
EXECUTE_JS = """async (sources) => {
  const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
  await kernel.requestExecute({ code: "%reset -f" }).done;
  const cellOutputs = [];
  for (const code of sources) {
    const outputs = [];
    const future = kernel.requestExecute({ code, store_history: true });
    future.onIOPub = ({ header, content }) =>
      void outputs.push({ ...content, output_type: header.msg_type });
    await future.done;
    cellOutputs.push(outputs.map(({ output_type, text, data, ename, evalue, traceback }) => ({
      output_type, text, ename, evalue, traceback,
      data: { "text/plain": data?.["text/plain"] ?? "" },
    })));
  }
  return cellOutputs;
}"""


def get_printed_text(outputs):
    parts = []
    for output in outputs:
        match output["output_type"]:
            case "stream":
                parts += output["text"]
            case "execute_result" | "display_data":
                parts += output["data"].get("text/plain", "")
            case "error":
                parts += f"{output['ename']}: {output['evalue']}"
    return "".join(parts)


def read_code_cells(file):
    return [cell for cell in nbformat.read(file, 4).cells if cell.cell_type == "code"]


def list_differences(file, cell_outputs):
    """Return (notebook, cell id, recorded text, printed text) wherever the texts differ."""
    rows = [
        (file.name, cell.id, get_printed_text(cell.outputs), get_printed_text(outputs))
        for cell, outputs in zip(read_code_cells(file), cell_outputs, strict=True)
    ]
    return [row for row in rows if row[2] != row[3]]


@pytest.fixture(scope="module")
def site_page(browser, site_directory, tmp_path_factory):
    with (
        SiteServer(site_directory) as server,
        launch_site_page(browser, server, tmp_path_factory.mktemp("profile")) as site_page,
    ):
        yield site_page.open_document("gallery/RegressionPlot.ipynb")


def execute_notebook(site_page, file):
    return site_page.page.evaluate(EXECUTE_JS, [cell.source for cell in read_code_cells(file)])


def test_lessons_execute_on_open_and_print_recorded_text(site_page, site_directory):
    lessons = sorted(site_directory.glob("files/*.ipynb"))
    assert len(lessons) >= 14
    differences = []
    for lesson in lessons:
        site_page.select_document(lesson.name)
        differences += list_differences(lesson, site_page.page.evaluate(READ_OUTPUTS_JS))
    assert not differences
    assert not site_page.errors
    assert not site_page.server.missing_paths
    # Each lesson's kernel is stopped when the next has run.
    running = "[...window.jupyterapp.serviceManager.sessions.running()].length"
    site_page.page.wait_for_function(f"{running} === 1")


def test_solutions_print_recorded_text(site_page, site_directory):
    solutions = sorted(site_directory.glob("files/solutions/*.ipynb"))
    assert len(solutions) >= 14
    assert not [
        difference
        for solution in solutions
        for difference in list_differences(solution, execute_notebook(site_page, solution))
    ]


def test_gallery_has_live_example_of_every_widget(site_page, site_directory):
    for name in GALLERY_WIDGET_NAMES:
        file = site_directory / "files" / "gallery" / f"{name}.ipynb"
        (outputs,) = execute_notebook(site_page, file)
        assert get_printed_text(outputs).startswith(f"{name}(")


def test_help_completion_and_tracebacks_work_with_pruned_packages(site_page):
    sources = [
        "import slr_widgets as slr, python_calamine; slr.least_squares([1], [])",
        "print(get_ipython().object_inspect_mime('slr.least_squares', 1)['text/plain'])",
        "import pandas",
    ]
    error, source_help, import_error = site_page.page.evaluate(EXECUTE_JS, sources)
    assert [output["ename"] for output in error if output["ename"]] == [
        "<class 'slr_widgets.errors.DataError'>"
    ]
    assert not any(output["text"] for output in error)
    assert "return" in get_printed_text(source_help)
    assert "Download this notebook" in str(import_error)
    completions = site_page.page.evaluate(
        """async () => (await window.jupyterapp.shell.currentWidget.sessionContext.session.kernel
          .requestComplete({ code: "slr.least_", cursor_pos: 10 })).content.matches"""
    )
    assert [match.lstrip(".") for match in completions] == ["least_squares"]
