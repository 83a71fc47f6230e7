"""Your own data in and out of the Explorer, through a real browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from slr_widgets.widgets.explorer.tab_views import TABS
from slr_widgets.widgets.explorer.transfer import MAX_UPLOAD_BYTES

PLANTS = "plant;leaves;dose;growth\nA;3;1;20,5\nB;5;2;19\nC;4;4;34\nD;8;5;30\nE;7;8;47\n"
TIMEOUT_MS = 60_000


def upload_file(widget, directory, name, content):
    (directory / name).write_bytes(content)
    with widget.lab.page.expect_file_chooser() as chooser:
        widget.root.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(directory / name)


def download_file(widget, label):
    with widget.lab.page.expect_download() as saved:
        widget.click(label)
    return saved.value.path()


def wait_for_text(widget, text):
    expect(widget.root).to_contain_text(text, timeout=TIMEOUT_MS)


def show_tab(widget, label):
    widget.root.locator(".slr-tabs").first.get_by_role("button", name=label, exact=True).click()
    widget.wait_until_idle()


def test_uploaded_data_reaches_every_tab_and_download(lab, tmp_path):
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    widget = lab.run_cells("w = slr.Explorer(); w").get_widget().wait_until_drawn()
    upload_file(widget, tmp_path, "plants.csv", PLANTS.encode())
    wait_for_text(widget, "predicted dose")
    widget.root.get_by_label("y", exact=True).select_option("growth")
    widget.root.get_by_label("x", exact=True).select_option("dose")
    wait_for_text(widget, "× dose")
    widget.wait_until_drawn().drag_mouse(widget.get_vertices("data/points")[2], 0, 60)
    dragged = lab.evaluate_python("w.data.y[2]")
    assert 19 < dragged < 33

    for label in [*TABS[1:], "Plot"]:
        show_tab(widget, label)
        assert lab.evaluate_python("[w.tab, w.message, w.view.message]") == [label, "", ""]
        if lab.evaluate_python("hasattr(w.view, 'canvas')"):
            widget.wait_until_drawn()
        else:
            wait_for_text(widget, f"{dragged:g}")
        assert widget.root.bounding_box()["height"] <= 600, label

    saved = pd.read_csv(download_file(widget, "Download CSV"))
    assert saved.dose.tolist() == [1, 2, 4, 5, 8]
    assert saved.growth.tolist() == [20.5, 19, dragged, 30, 47]
    assert download_file(widget, "Download PNG").read_bytes().startswith(b"\x89PNG")
    widget.wait_until_drawn().drag_mouse(widget.get_vertices("data/points")[0], 0, -40)
    assert lab.evaluate_python("w.data.y[0]") > 21


def test_invalid_uploads_preserve_data_and_connection(lab, tmp_path):
    widget = (
        lab.run_cells("w = slr.Explorer(slr.datasets.five_points()); w")
        .get_widget()
        .wait_until_drawn()
    )
    lab.page.evaluate("""() => {
      window.disconnectionCount = 0;
      const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
      kernel.connectionStatusChanged.connect(() => window.disconnectionCount++);
    }""")
    for name, content, message in [
        ("broken.xlsx", b"PK\x03\x04 cut short", "it is damaged"),
        ("huge.csv", b"1,2\n" * 3_000_000, "larger than the limit of 10 MB"),
        ("largest.csv", bytes(MAX_UPLOAD_BYTES), "not a text file"),
    ]:
        upload_file(widget, tmp_path, name, content)
        wait_for_text(widget, f"“{name}” was not loaded.")
        wait_for_text(widget, message)
        wait_for_text(widget, "ŷ = 14 + 4x")
        assert lab.evaluate_python("w.data.y") == [20, 19, 34, 30, 47]
    assert lab.page.evaluate("window.disconnectionCount") == 0

    widget.click("Paste data")
    lab.page.keyboard.type("a;b\n1,200;2\n3;8\n")  # as commands, these letters would add cells
    widget.click("Use this data")
    widget.click("Decimal comma: 1.234,5")
    assert lab.evaluate_python("w.fit.slope") == pytest.approx(6 / 1.8)
    expect(widget.root.get_by_label("Pasted data")).to_be_hidden()
    widget.click("Undo")
    expect(widget.root.get_by_label("Data", exact=True)).to_have_value(
        "Worked example: five points"
    )


def test_data_tab_edits_reach_the_plot_under_a_transform(lab):
    text = "Trial\nplant,dose,growth\nA,1,10\nB,2,100\nC,3,-999\nD,4,10000\nE,5,7\n"
    widget = (
        lab.run_cells(f"w = slr.Explorer({text!r}, tab='Data'); w").get_widget().wait_until_drawn()
    )
    wait_for_text(widget, "title or note")
    for label, value in ("Missing codes", "-999"), ("growth, line 7", "100000"):
        widget.root.get_by_label(label).fill(value)
        lab.page.keyboard.press("Enter")
        widget.wait_until_idle()
    wait_for_text(widget, "missing value")
    widget.root.get_by_label("Use line 3").uncheck()
    wait_for_text(widget, "excluded")
    widget.root.get_by_label("Use for y").select_option("log₁₀(y)")
    wait_for_text(widget, "predicted log₁₀(growth)")
    assert lab.evaluate_python("[w.fit.slope, w.data.n]") == pytest.approx([1, 3])

    widget.wait_until_drawn().drag_mouse(widget.get_vertices("data/points")[1], 0, 50)
    expect(widget.root.locator("tr[aria-current] th")).to_have_text("6")
    growth = lab.evaluate_python("w.data.y[1]")
    assert 100 < growth < 9000
    cell = widget.root.get_by_label("growth, line 6")
    assert float(cell.input_value()) == pytest.approx(growth, rel=1e-5)
    widget.click("Undo")
    expect(cell).to_have_value("10000")
