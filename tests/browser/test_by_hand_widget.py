"""Dragging and typing in ByHand. Expected totals are summed here from the data."""

import pytest
from playwright.sync_api import expect

from support.servers import wait_until


def get_y_total(widget):
    return float(widget.root.locator("tfoot td").nth(1).inner_text())


def test_derivation_follows_drag_and_typed_cells(lab):
    widget = (
        lab.run_cells("w = slr.ByHand(slr.datasets.five_points(), step=1); w")
        .get_widget()
        .wait_until_drawn()
    )
    widget.drag_mouse(widget.get_vertices("data/points")[2], 0, 60, release=False)
    wait_until(
        lambda: get_y_total(widget) == sum(lab.evaluate_python("w.data.y")) < 150,
        "the total to fall",
    )
    widget.mouse.up()
    widget.wait_until_idle()
    assert widget.root.locator(".slr-selected th").first.inner_text() == "3"

    keyboard, cell = lab.page.keyboard, widget.root.get_by_label("x₁")
    cell.fill("oops")
    keyboard.press("Enter")
    widget.root.get_by_role("alert").get_by_text("Point 1 keeps x = 1").wait_for()
    wait_until(lambda: cell.input_value() == "1", "the cell to be restored")

    # The response to the first cell arrives while the second is half typed.
    cell.fill("1/2")
    keyboard.press("Tab")
    keyboard.type("2")
    widget.wait_until_idle()
    keyboard.type("5\n")
    widget.root.get_by_label("new x").click()
    keyboard.type("9")
    keyboard.press("Tab")
    keyboard.type("50\n")
    widget.root.get_by_label("y₆").wait_for()
    assert lab.evaluate_python("[w.data.x[[0, 5]], w.data.y[[0, 5]]]") == [[0.5, 9], [25, 50]]
    wait_until(lambda: get_y_total(widget) == sum(lab.evaluate_python("w.data.y")), "the new total")

    widget.root.get_by_label("One step at a time").check()
    widget.click("Next step")
    assert widget.root.locator(".slr-step").count() == 2
    assert widget.get_vertices("data/line") == []
    for _ in range(3):
        widget.click("Next step")
    expect(widget.root.get_by_text("5. Predicted values")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (400, 800)])
def test_totals_and_plot_are_visible_together(lab, width, height):
    widget = lab.run_cells("slr.ByHand(slr.datasets.followers(), steps=1)").get_widget()
    lab.page.set_viewport_size({"width": width, "height": height})
    widget.wait_until_drawn().canvas.evaluate("canvas => canvas.scrollIntoView()")
    expect(widget.canvas).to_be_in_viewport(ratio=0.99)
    expect(widget.root.locator("tfoot th")).to_be_in_viewport(ratio=0.9)
    expect(widget.root.locator("tfoot td").nth(3)).to_be_in_viewport(ratio=0.9)


def test_pane_opens_at_the_latest_step(lab):
    widget = lab.run_cells("slr.ByHand(slr.datasets.five_points(), steps=4)").get_widget()
    widget.wait_until_drawn()
    expect(widget.root.locator(".slr-step").nth(3)).to_be_in_viewport(ratio=0.9)
    assert widget.root.get_by_label("Steps", exact=True).evaluate("pane => pane.scrollTop") > 0
