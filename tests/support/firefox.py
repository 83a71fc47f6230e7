"""Drives an ordinary Firefox by WebDriver BiDi, which it speaks with no driver program."""

import json
import shutil
import subprocess

import websocket

from .servers import find_free_port, is_listening, wait_until

FIREFOX_INSTALL_HINT = "This test needs Firefox (on Debian, `apt install firefox-esr`)."


def find_firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


def create_pointer_source(steps):
    """Return WebDriver's input source for `steps`, each "down", "up" or an (x, y) position."""
    actions = [
        {"type": f"pointer{step.title()}", "button": 0}
        if isinstance(step, str)
        else {"type": "pointerMove", "x": round(step[0]), "y": round(step[1]), "duration": 50}
        for step in steps
    ]
    return {"type": "pointer", "id": "mouse", "actions": actions}


class Firefox:
    def __init__(self, profile):
        port = find_free_port()
        options = ["--headless", "--no-remote", "--profile", profile, "--window-size=1200,1000"]
        self._process = subprocess.Popen(
            [find_firefox(), *options, "--remote-debugging-port", str(port)]
        )
        wait_until(lambda: is_listening(port), "Firefox to start")
        address = f"ws://127.0.0.1:{port}/session"
        self._socket = websocket.create_connection(address, timeout=120, suppress_origin=True)
        self._send_command("session.new", capabilities={})
        self._tab = self._send_command("browsingContext.create", type="tab")["context"]

    def _send_command(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open_url(self, url):
        self._send_command("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, script):
        expression = f"(async () => JSON.stringify((await ({script})) ?? null))()"
        reply = self._send_command(
            "script.evaluate",
            expression=expression,
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def perform_mouse_steps(self, *steps):
        source = create_pointer_source(steps)
        self._send_command("input.performActions", context=self._tab, actions=[source])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._socket.close()
        self._process.terminate()
        self._process.wait(60)
