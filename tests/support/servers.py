"""A private Jupyter or Voilà server on loopback, and a proxy that delays its traffic."""

import asyncio
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import nbformat

from slr_widgets.labextension import EXTENSION_DIRECTORY

_USER_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}


def wait_until(condition, description="the condition", timeout=60):
    """Poll until `condition()` is truthy, and return its value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Timed out after {timeout} s waiting for {description}.")
        time.sleep(0.03)
    return value


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def create_jupyter_environment(directory, user_settings=_USER_SETTINGS):
    """Return environment variables that isolate Jupyter in `directory`.

    This checkout's extension is installed there, and takes precedence over an installed one.
    """
    for plugin, values in user_settings.items():
        file = directory / "settings" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    extension_copy = directory / "data" / "labextensions" / EXTENSION_DIRECTORY.name
    shutil.copytree(EXTENSION_DIRECTORY, extension_copy, dirs_exist_ok=True)
    config_directory = directory / "config" / "jupyter_server_config.d"
    config_directory.mkdir(parents=True, exist_ok=True)
    shutil.copy(EXTENSION_DIRECTORY.parent / "jupyter_server_config.json", config_directory)
    variables = {
        "JUPYTER_CONFIG_DIR": directory / "config",
        "JUPYTER_DATA_DIR": directory / "data",
        "JUPYTER_PATH": directory / "data",
        "JUPYTER_RUNTIME_DIR": directory / "runtime",
        "JUPYTERLAB_SETTINGS_DIR": directory / "settings",
        "JUPYTERLAB_WORKSPACES_DIR": directory / "workspaces",
        "IPYTHONDIR": directory / "ipython",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    return os.environ | {name: str(value) for name, value in variables.items()}


class Server:
    """JupyterLab and Notebook, or Voilà, serving `directory`/notebooks with private settings."""

    def __init__(self, directory: Path, *options, voila=False, user_settings=_USER_SETTINGS):
        self.root, self.runtime = directory / "notebooks", directory / "runtime"
        self.port, self.token = find_free_port(), secrets.token_hex()
        self.log_path = directory / "server.log"
        self.root.mkdir(exist_ok=True)
        if voila:
            command = ["voila", "--Voila.ip=127.0.0.1", f"--token={self.token}"]
        else:
            command = ["jupyterlab", "--ip=127.0.0.1", f"--IdentityProvider.token={self.token}"]
            command += ["--allow-root", "--expose-app-in-browser"]
            command += ["--JupyterNotebookApp.expose_app_in_browser=True"]
            command += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=", *options]
        with self.log_path.open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", *command, "--no-browser", f"--port={self.port}"],
                cwd=self.root,
                env=create_jupyter_environment(directory, user_settings),
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        wait_until(self._is_listening, "the server to start", timeout=120)

    def _is_listening(self):
        assert self._process.poll() is None, f"The server exited. See {self.log_path}."
        return is_listening(self.port)

    def get_url(self, path, *, port=None):
        separator = "&" if "?" in path else "?"
        return f"http://127.0.0.1:{port or self.port}/{path}{separator}token={self.token}"

    def call_api(self, path, method="GET", body=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.get_url(f"api/{path}"), data, method=method)
        with urllib.request.urlopen(request) as response:
            return json.loads(response.read() or "null")

    def write_notebook(self, *cells):
        name = f"notebook-{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(cell) for cell in cells],
            metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        )
        nbformat.write(notebook, self.root / name)
        return name

    def stop_kernels(self):
        for session in self.call_api("sessions"):
            self.call_api(f"sessions/{session['id']}", "DELETE")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait(60)


@contextmanager
def start_delay_proxy(port, round_trip):
    """Yield a loopback port that forwards to `port`, adding `round_trip` seconds of latency."""
    loop = asyncio.new_event_loop()

    async def forward_stream(reader, writer):
        try:
            while data := await reader.read(1 << 20):
                loop.call_later(
                    round_trip / 2, lambda chunk=data: writer.is_closing() or writer.write(chunk)
                )
        except ConnectionError:
            pass
        loop.call_later(round_trip / 2, writer.close)

    async def handle_connection(client_reader, client_writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            forward_stream(client_reader, server_writer),
            forward_stream(server_reader, client_writer),
        )

    async def stop_proxy():
        proxy.close()
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()

    loop.set_exception_handler(lambda *_: None)  # stop_proxy cancels open connections
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    server_coroutine = asyncio.start_server(handle_connection, "127.0.0.1", 0)
    proxy = asyncio.run_coroutine_threadsafe(server_coroutine, loop).result()
    try:
        yield proxy.sockets[0].getsockname()[1]
    finally:
        asyncio.run_coroutine_threadsafe(stop_proxy(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
