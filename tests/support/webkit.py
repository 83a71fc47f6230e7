"""Drives WebKitGTK by WebDriver, on a virtual display."""

import json
import os
import shutil
import signal
import subprocess
import urllib.request

from .firefox import create_pointer_source
from .servers import find_free_port, is_listening, wait_until

WEBKIT_INSTALL_HINT = (
    "This test needs WebKitGTK (on Debian, `apt install webkit2gtk-driver xvfb xauth`)."
)


def find_webkit():
    return shutil.which("xvfb-run") and shutil.which("WebKitWebDriver")


class WebKit:
    def __init__(self, home_directory):
        port = find_free_port()
        self._url = f"http://127.0.0.1:{port}/session"
        self._process = subprocess.Popen(
            ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24", find_webkit(), f"--port={port}"],
            env={**os.environ, "HOME": str(home_directory)},
            start_new_session=True,
        )
        try:
            wait_until(lambda: is_listening(port), "WebKitWebDriver to start")
            self._url += "/" + self._send_command("", capabilities={})["sessionId"]
            self._send_command("/window/rect", width=1200, height=1000)
            self._send_command("/timeouts", script=120_000)
        except BaseException:
            self.__exit__()
            raise

    def _send_command(self, path, **body):
        request = urllib.request.Request(self._url + path, json.dumps(body).encode())
        with urllib.request.urlopen(request, timeout=180) as response:
            return json.load(response)["value"]

    def open_url(self, url):
        self._send_command("/url", url=url)

    def evaluate(self, script):
        return self._send_command("/execute/sync", script=f"return ({script}) ?? null", args=[])

    def perform_mouse_steps(self, *steps):
        self._send_command("/actions", actions=[create_pointer_source(steps)])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        # The process group holds Xvfb, the driver and the browser.
        os.killpg(self._process.pid, signal.SIGTERM)
        self._process.wait(60)
