"""JupyterLab behind a delaying proxy, with a mouse that does not wait for the page."""

import json
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import websocket

from support.lab import Lab, launch_chromium
from support.servers import Server, find_free_port, start_delay_proxy

ROUND_TRIP = 0.1
MOUSE_RATE_HZ = 125  # an ordinary USB mouse
SETUP_CELL = f"""
import sys; sys.path.append({str(Path(__file__).parent)!r})
import numpy as np

def generate_points(n):
    "Return a cloud whose last point is far enough to the right to move the line visibly."
    rng = np.random.default_rng(n)
    x = rng.uniform(1, 6, n)
    y = 3 + 0.4 * x + rng.normal(0, 0.7, n)
    x[-1], y[-1] = 8, 2
    return x, y

def generate_wide_points(n):
    "Return a cloud that fills the frame, and last a point at its right edge."
    rng = np.random.default_rng(n)
    x = rng.uniform(1, 9, n)
    y = 2 + 0.6 * x + rng.normal(0, 0.6, n)
    x[-1], y[-1] = 9.6, 4.5
    return x, y

RANGES = dict(x_range=(0, 10), y_range=(0, 10))
"""
PLAIN_NAME = "plain bqplot"
PLAIN_CELL = "from plain import create_plain_plot; create_plain_plot(*generate_points({n}))"
_ARGUMENTS = {"SamplingLab": "seed=1", "Question": "'Why?', answer=1"}


def create_widget_cell(name):
    return f"import slr_widgets as slr; slr.{name}({_ARGUMENTS.get(name, '*generate_points(20)')})"


class Rig:
    def __init__(self, browser, server, debugging_port):
        self.browser, self.server, self._debugging_port = browser, server, debugging_port

    @contextmanager
    def open_lab(self, round_trip=ROUND_TRIP, **options):
        with (
            start_delay_proxy(self.server.port, round_trip) as port,
            Lab(self.browser, self.server, port=port, **options) as lab,
        ):
            yield lab
        self.server.stop_kernels()

    def move_mouse(self, get_position, seconds):
        """Move the pressed mouse along `get_position(t)`. Playwright would await each move."""
        with urllib.request.urlopen(f"http://127.0.0.1:{self._debugging_port}/json") as listing:
            (tab,) = (target for target in json.load(listing) if target["type"] == "page")
        socket = websocket.create_connection(tab["webSocketDebuggerUrl"], suppress_origin=True)
        start, event_ids = time.perf_counter(), range(1, int(seconds * MOUSE_RATE_HZ) + 1)
        for event_id in event_ids:
            time.sleep(max(0, start + event_id / MOUSE_RATE_HZ - time.perf_counter()))
            x, y = get_position(event_id / MOUSE_RATE_HZ)
            event = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
            command = {"id": event_id, "method": "Input.dispatchMouseEvent", "params": event}
            socket.send(json.dumps(command))
        for _ in event_ids:
            socket.recv()
        socket.close()


def wait_for_idle(lab, delay=1):
    """Wait until every message is delivered and drawn, after the kernel's timers of `delay` s."""
    time.sleep(delay)
    for _ in range(3):
        lab.evaluate_python("None")
        lab.wait_for_frames(5)


@contextmanager
def start_rig():
    port = find_free_port()
    with (
        TemporaryDirectory() as directory,
        Server(Path(directory)) as server,
        launch_chromium(f"--remote-debugging-port={port}") as browser,
    ):
        yield Rig(browser, server, port)
