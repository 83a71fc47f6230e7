"""Builds the static site, serves it as a static host would, and drives its lesson page."""

import gzip
import json
import os
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from tempfile import gettempdir
from types import SimpleNamespace
from urllib.parse import quote, urljoin

from filelock import FileLock

from slr_widgets.cli.site.server import SiteRequestHandler

from .lab import Lab, find_chromium

NODE_INSTALL_HINT = "Building the site needs Node.js 26, with npm."
SUB_PATH = "/school/statistics/"
# With this flag, Chromium resolves no host name, for workers too.
BLOCK_OTHER_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
START_UP_TIMEOUT_MS = 240_000
IS_EXECUTED_JS = """(path) => {
  const panel = window.jupyterapp?.shell.currentWidget;
  return panel?.context?.path === path && panel.node.dataset.slrExecution === "finished"
    && document.getElementById("site-progress").hidden;
}"""
# The Pyodide kernel has no user expressions, so the value is printed.
_EVALUATE_JS = """async (code) => {
  const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
  const future = kernel.requestExecute({ code, store_history: false });
  let output = "";
  future.onIOPub = ({ content }) => void (output += content.text ?? "");
  return { ...(await future.done).content, output };
}"""
_COMPRESSED_SUFFIXES = {".css", ".html", ".js", ".json", ".mjs", ".svg", ".wasm"}
_compress = cache(partial(gzip.compress, compresslevel=6))


def build_site(output_directory, *options, **run_options):
    """Run slr-site. Concurrent workers take turns, so that one of them fills the build cache."""
    command = [sys.executable, "-c", "from slr_widgets.cli.site.command import main; main()"]
    with FileLock(Path(gettempdir(), "slr-site-tests.lock")):
        subprocess.run([*command, output_directory, *options], check=True, **run_options)
    return output_directory


def build_site_from_wheel(work_directory, *options):
    """Build a site with the project's wheel, unpacked outside the source tree."""
    build_wheel = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", work_directory]
    subprocess.run(build_wheel, cwd=Path(__file__).parents[2], check=True)
    with zipfile.ZipFile(next(work_directory.glob("*.whl"))) as wheel:
        wheel.extractall(work_directory / "installed")
    environment = {**os.environ, "PYTHONPATH": str(work_directory / "installed")}
    return build_site(work_directory / "site", *options, cwd=work_directory, env=environment)


class _HostRequestHandler(SiteRequestHandler):
    """Serves under SUB_PATH with gzip and a ten-minute cache, as GitHub Pages does."""

    disable_nagle_algorithm = True

    def do_GET(self):
        file = Path(self.translate_path(self.path.removeprefix(SUB_PATH)))
        file = file / "index.html" if file.is_dir() else file
        if not self.path.startswith(SUB_PATH) or not file.is_file():
            self.server.missing_paths.append(self.path)
            return self.send_error(404)
        content = file.read_bytes()
        entity_tag = f'"{hash(content)}"'
        is_modified = self.headers["If-None-Match"] != entity_tag
        self.send_response(200 if is_modified else 304)
        self.send_header("ETag", entity_tag)
        self.send_header("Cache-Control", "max-age=600")
        if not is_modified:
            return self.end_headers()
        if self.server.uses_gzip and file.suffix in _COMPRESSED_SUFFIXES:
            content = _compress(content)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Type", self.guess_type(file))
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        with suppress(ConnectionError):
            for offset in range(0, len(content), 32_768):
                chunk = content[offset : offset + 32_768]
                self.server.account_for_transfer(len(chunk))
                self.wfile.write(chunk)


class SiteServer(ThreadingHTTPServer):
    """A static host on loopback. All connections share `bits_per_second`, if it is set."""

    request_queue_size = 64

    def __init__(self, directory):
        super().__init__(("127.0.0.1", 0), partial(_HostRequestHandler, directory=directory))
        self.url = f"http://127.0.0.1:{self.server_port}{SUB_PATH}"
        self.bits_per_second, self.uses_gzip = None, True
        self.sent_bytes, self.missing_paths = 0, []
        self._link_lock, self._link_free_time = threading.Lock(), 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def get_document_url(self, path):
        return f"{self.url}lab/index.html?path={quote(path)}"

    def account_for_transfer(self, byte_count):
        with self._link_lock:
            self.sent_bytes += byte_count
            duration = 8 * byte_count / self.bits_per_second if self.bits_per_second else 0
            end_time = self._link_free_time = max(self._link_free_time, time.monotonic()) + duration
        time.sleep(max(0, end_time - time.monotonic()))

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # A browser closed its connection.
            super().handle_error(request, client_address)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class SitePage(Lab):
    """A browser page on a SiteServer. Widgets and the kernel are reached as in `Lab`."""

    def open_document(self, path):
        """Load the lesson page afresh, and wait until the notebook at `path` has executed."""
        self.page.goto(self.server.get_document_url(path))
        return self.wait_for_execution(path)

    def select_document(self, path):
        """Open another notebook from the header, in the same page."""
        self.page.get_by_label("Go to a lesson").select_option(path)
        return self.wait_for_execution(path)

    def wait_for_execution(self, path):
        self.page.wait_for_function(
            IS_EXECUTED_JS, arg=path, polling=50, timeout=START_UP_TIMEOUT_MS
        )
        return self

    def evaluate_python(self, expression):
        as_json = f"__import__('json').dumps(({expression}), default=lambda array: array.tolist())"
        reply = self.page.evaluate(_EVALUATE_JS, f"print({as_json})")
        assert reply["status"] == "ok", reply
        return json.loads(reply["output"])

    def click_menu_item(self, label):
        self.page.get_by_role("button", name="My work").click()
        self.page.locator("#site-menu").get_by_role("button", name=label).click()

    def download_file(self, label, output_directory):
        """Choose the item `label` of the "My work" menu. Return the downloaded file."""
        with self.page.expect_download() as download:
            self.click_menu_item(label)
        file = output_directory / download.value.suggested_filename
        download.value.save_as(file)
        return file


@contextmanager
def launch_site_page(browser, server, profile_directory, **options):
    """Start another Chromium on `profile_directory`, in which only the site can be reached."""
    launch = partial(
        browser.browser_type.launch_persistent_context,
        profile_directory,
        executable_path=find_chromium(),
        args=["--disable-gpu", BLOCK_OTHER_HOSTS],
    )
    with SitePage(SimpleNamespace(new_context=launch), server, **options) as site_page:
        urls = []
        site_page.context.on("request", lambda request: urls.append(request.url))
        yield site_page
    # JupyterLite's service worker answers its own heartbeat, at the root of the origin.
    allowed = (server.url, "blob:", "data:", urljoin(server.url, "/api/service-worker-heartbeat"))
    assert not [url for url in urls if not url.startswith(allowed)]
