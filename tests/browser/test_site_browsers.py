"""The static site in browsers other than Chromium."""

import json

import numpy as np
import pytest

from support.class_directory import PLOT_PATH
from support.firefox import FIREFOX_INSTALL_HINT, Firefox, find_firefox
from support.lab import READ_VERTICES_JS
from support.servers import wait_until
from support.site import IS_EXECUTED_JS, START_UP_TIMEOUT_MS, SiteServer
from support.webkit import WEBKIT_INSTALL_HINT, WebKit, find_webkit


@pytest.mark.parametrize(
    ("driver_class", "find_program", "install_hint"),
    [(Firefox, find_firefox, FIREFOX_INSTALL_HINT), (WebKit, find_webkit, WEBKIT_INSTALL_HINT)],
    ids=["Firefox", "WebKitGTK"],
)
def test_drag_refits_line_to_data_file(
    driver_class, find_program, install_hint, require_program, site_directory, tmp_path
):
    require_program(find_program(), install_hint)
    with SiteServer(site_directory) as server, driver_class(tmp_path) as driver:

        def get_points():
            mark = "document.querySelector('[data-layer=\"data/points\"]')"
            return np.array(driver.evaluate(f"{mark} ? ({READ_VERTICES_JS})({mark}) : []"))

        def wait_for_text(text):
            wait_until(lambda: text in driver.evaluate("document.body.innerText"), text)

        driver.open_url(server.get_document_url(PLOT_PATH))
        is_executed = f"({IS_EXECUTED_JS})({json.dumps(PLOT_PATH)})"
        wait_until(lambda: driver.evaluate(is_executed), PLOT_PATH, START_UP_TIMEOUT_MS / 1000)
        wait_for_text("14 + 4")
        wait_until(lambda: len(get_points()) == 5 and np.ptp(get_points()[:, 0]) > 300, "the plot")

        # Moving (8, 47) to (8, 27) gives Sxy = 40 with Sxx = 30.
        first, *_, last = get_points()
        end = last + np.array([0, (first[1] - last[1]) * 20 / 27])
        driver.perform_mouse_steps(last, "down", (last + end) / 2, end, "up")
        wait_for_text("20.67 + 1.333")
