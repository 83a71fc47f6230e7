"""The static site's pages, and the work that a learner keeps there."""

import json
import shutil
from functools import partial

import nbformat
import openpyxl
import pytest
from playwright.sync_api import expect

from support.class_directory import PLOT_PATH, READING_PATH, write_class_directory
from support.names import GALLERY_WIDGET_NAMES
from support.servers import wait_until
from support.site import START_UP_TIMEOUT_MS, SiteServer, build_site, launch_site_page

FIRST_LESSON = "00_start_here.ipynb"
EXPLORER_PATH = "gallery/Explorer.ipynb"
IS_WORK_STORED_JS = """async ([path, cellCount]) => {
  const options = { content: true, type: "file", format: "json" };
  const { content } = await window.jupyterapp.serviceManager.contents.get(path, options);
  return content.cells.filter((cell) => cell.metadata.slr_widgets).length === cellCount;
}"""


def wait_until_work_stored(site_page, path, cell_count):
    is_stored = partial(site_page.page.evaluate, IS_WORK_STORED_JS, [path, cell_count])
    wait_until(is_stored, "the work to be stored")


def drag_and_answer(site_page):
    """Move (8, 47) to about (8, 27), and answer the question. Return the new y."""
    plot = site_page.get_widget(0).wait_until_drawn()
    first, *_, last = plot.get_vertices("data/points")
    plot.drag_mouse(last, 0, (first[1] - last[1]) * 20 / 27)
    textbox = site_page.page.locator(".slr-question").get_by_role("textbox")
    textbox.fill("4")
    textbox.press("Enter")
    site_page.page.locator(".slr-question").get_by_text("Correct.").first.wait_for()
    wait_until_work_stored(site_page, PLOT_PATH, 2)
    dragged_y = site_page.evaluate_python("plot.data.y[-1]")
    assert dragged_y == pytest.approx(27, abs=0.5)
    return dragged_y


def assert_work_restored(site_page, dragged_y):
    assert site_page.evaluate_python("plot.data.y[-1]") == dragged_y
    question = site_page.page.locator(".slr-question")
    expect(question.get_by_role("textbox")).to_have_value("4", timeout=60_000)
    expect(question).to_contain_text("Correct.")


def restore_file(site_page, file):
    with site_page.page.expect_file_chooser() as chooser:
        site_page.click_menu_item("Restore from a download")
    chooser.value.set_files(file)


@pytest.fixture
def site_server(site_directory):
    with SiteServer(site_directory) as server:
        yield server


def test_first_visit_on_phone_shows_text_then_live_plot(browser, site_server, tmp_path):
    with launch_site_page(browser, site_server, tmp_path, width=400, height=800) as site_page:
        page = site_page.page
        page.goto(site_server.url)
        assert page.evaluate("document.documentElement.scrollWidth") == 400
        assert sorted(page.locator(".gallery a").all_inner_texts()) == sorted(GALLERY_WIDGET_NAMES)

        site_server.bits_per_second = 10e6
        page.get_by_role("link", name="Start the course").click()
        preview = page.locator("#site-preview")
        preview.get_by_role("heading", name="Start here").wait_for()
        page.wait_for_function("document.querySelector('#site-preview img').naturalWidth")
        page.wait_for_function("document.querySelector('#site-progress progress').value > 0")
        site_server.bits_per_second = None

        site_page.wait_for_execution(FIRST_LESSON).get_widget().wait_until_drawn()
        assert not preview.count()
        assert site_server.sent_bytes < 17e6
        assert page.evaluate("document.documentElement.scrollWidth") == 400

        page.get_by_role("link", name="01 A line through a cloud").last.click()
        site_page.wait_for_execution("01_a_line_through_a_cloud.ipynb")
        assert page.url == site_server.get_document_url("01_a_line_through_a_cloud.ipynb")
        page.go_back()
        site_page.wait_for_execution(FIRST_LESSON)
        assert not site_page.errors


def test_work_survives_browser_restart_and_republishing(browser, site_directory, tmp_path):
    output_directory = shutil.copytree(site_directory, tmp_path / "site")
    with SiteServer(output_directory) as server:
        with launch_site_page(browser, server, tmp_path / "profile") as site_page:
            site_page.open_document(READING_PATH)
            dragged_y = drag_and_answer(site_page.select_document(PLOT_PATH))
            assert not site_page.errors

        notebook_directory = write_class_directory(tmp_path / "notebooks", edition="second")
        build_site(output_directory, "--notebooks", notebook_directory)

        with launch_site_page(browser, server, tmp_path / "profile") as site_page:
            page, notice = site_page.page, site_page.page.locator("#site-notice")
            title = page.locator(".jp-Notebook h1:visible")
            site_page.open_document(READING_PATH)
            expect(title).to_contain_text("second edition")
            expect(notice).to_be_hidden()

            assert_work_restored(site_page.select_document(PLOT_PATH), dragged_y)
            with page.expect_event("load"):
                page.context.new_cdp_session(page).send("Page.reload", {"ignoreCache": True})
            assert_work_restored(site_page.wait_for_execution(PLOT_PATH), dragged_y)
            expect(title).to_contain_text("first edition")
            notice.get_by_role("button", name="Update, and keep my work").click()
            notice.get_by_text("Your earlier copy is in the folder backups.").wait_for()
            assert_work_restored(site_page.wait_for_execution(PLOT_PATH), dragged_y)
            expect(title).to_contain_text("second edition")

            archive = site_page.download_file("Download all my work", tmp_path)
            files = json.loads(archive.read_bytes())["files"]
            assert sorted(file["path"].partition("/")[0] for file in files) == ["backups", "class"]
            for file in files:
                assert sum("slr_widgets" in it["metadata"] for it in file["content"]["cells"]) == 2


def test_download_reset_and_restore_round_trip(browser, site_server, tmp_path):
    with launch_site_page(browser, site_server, tmp_path / "profile") as site_page:
        page, notice = site_page.page, site_page.page.locator("#site-notice")
        dragged_y = drag_and_answer(site_page.open_document(PLOT_PATH))
        notebook_file = site_page.download_file("Download this notebook", tmp_path)
        nbformat.validate(nbformat.read(notebook_file, 4))
        archive = site_page.download_file("Download all my work", tmp_path)

        site_page.click_menu_item("Reset this notebook")
        notice.get_by_role("button", name="Start again").click()
        notice.get_by_text("Your earlier work").wait_for()
        assert site_page.wait_for_execution(PLOT_PATH).evaluate_python("plot.data.y[-1]") == 47

        restore_file(site_page, {"name": "work.json", "mimeType": "text/plain", "buffer": b"{"})
        notice.get_by_text("Nothing was restored.").wait_for()
        restore_file(site_page, archive)
        notice.get_by_text(f"Restored {PLOT_PATH}.").wait_for()
        assert_work_restored(site_page.wait_for_execution(PLOT_PATH), dragged_y)

        # An upload goes to its published path whatever its name, and its own code does not run.
        notebook = nbformat.read(notebook_file, 4)
        script = nbformat.v4.new_output("display_data", {"application/javascript": "self.ran = 1"})
        foreign_cell = nbformat.v4.new_code_cell("ran = 1", outputs=[script])
        foreign_cell.metadata.trusted = True
        notebook.cells.insert(0, foreign_cell)
        nbformat.write(notebook, tmp_path / "renamed (1).ipynb")
        restore_file(site_page, tmp_path / "renamed (1).ipynb")
        notice.get_by_text("The work that this replaced is in the folder backups.").wait_for()
        assert_work_restored(site_page.wait_for_execution(PLOT_PATH), dragged_y)
        assert not site_page.evaluate_python("'ran' in globals()")
        assert page.evaluate("self.ran") is None

        # Run All continues after an error.
        page.evaluate(
            "window.jupyterapp.shell.currentWidget.model.cells.get(0).sharedModel.setSource('1 +')"
        )
        site_page.evaluate_python("globals().pop('plot') and None")
        site_page.execute_command("notebook:run-all-cells")
        expect(page.locator(".jp-Notebook")).to_contain_text("SyntaxError")
        assert site_page.evaluate_python("'plot' in globals()")


def test_explorer_reads_upload_and_paste_and_downloads(browser, site_server, tmp_path):
    with launch_site_page(browser, site_server, tmp_path / "profile") as site_page:
        site_page.page.goto(site_server.url)
        site_page.page.get_by_role("link", name="Explore your own data").click()
        explorer = site_page.wait_for_execution(EXPLORER_PATH).get_widget().wait_until_drawn()
        wait_for_text = partial(expect(explorer.root).to_contain_text, timeout=60_000)

        def upload_file(file):
            with site_page.page.expect_file_chooser() as chooser:
                explorer.root.get_by_role("button", name="Upload a file").click()
            chooser.value.set_files(file)

        def download_file(label):
            with site_page.page.expect_download() as download:
                explorer.click(label)
            return download.value.path().read_bytes()

        explorer.click("Paste data")
        site_page.page.keyboard.type("a,b\n1,3\n2,5\n4,9\n")
        explorer.click("Use this data")
        wait_for_text("1 + 2")

        upload_file({"name": "survey.sav", "mimeType": "text/plain", "buffer": b"$FL2@(#) SPSS"})
        wait_for_text("not available in the browser")

        workbook = openpyxl.Workbook()
        for row in [("dose", "growth"), (1, 20), (2, 19), (4, 34), (5, 30), (8, 47)]:
            workbook.active.append(row)
        workbook.save(tmp_path / "plants.xlsx")
        upload_file(tmp_path / "plants.xlsx")
        wait_for_text("14 + 4")
        assert b"8,47" in download_file("Download CSV")
        assert download_file("Download PNG").startswith(b"\x89PNG")
        for tab in explorer.root.locator(".slr-tabs").first.get_by_role("button").all()[::-1]:
            tab.click()
            explorer.wait_until_idle()
            assert "Something went wrong" not in explorer.get_text()
        wait_until_work_stored(site_page, EXPLORER_PATH, 1)
        assert not site_page.errors

    with launch_site_page(browser, site_server, tmp_path / "profile") as site_page:
        expect(site_page.open_document(EXPLORER_PATH).get_widget().root).to_contain_text("14 + 4")


def test_failed_download_shows_error_and_keeps_text(browser, site_directory, tmp_path):
    ignore = shutil.ignore_patterns("packages.bin")
    incomplete_site = shutil.copytree(site_directory, tmp_path / "site", ignore=ignore)
    with (
        SiteServer(incomplete_site) as server,
        launch_site_page(browser, server, tmp_path / "profile") as site_page,
    ):
        site_page.page.goto(server.get_document_url(FIRST_LESSON))
        notice = site_page.page.locator("#site-notice")
        expect(notice).to_contain_text("Python could not start", timeout=START_UP_TIMEOUT_MS)
        expect(site_page.page.locator("#site-preview h1")).to_be_visible()
        expect(site_page.page.locator("#site-progress")).to_be_hidden()
