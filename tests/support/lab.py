"""Drives real JupyterLab in Chromium, with a real mouse, and reads pixels and Python back."""

import json
import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from .servers import wait_until

CHROMIUM_INSTALL_HINT = (
    "The browser tests need Chromium or Chrome: install it (on Debian, `apt install chromium`), "
    "or set CHROMIUM to the program's path."
)
_NOTEBOOK = "window.jupyterapp.shell.currentWidget"
_KERNEL = f"{_NOTEBOOK}.sessionContext.session.kernel"
_EVALUATE = f"""async (code) => {{
  const request = {{code: "", silent: true, user_expressions: {{value: code}}}};
  const reply = await {_KERNEL}.requestExecute(request).done;
  return reply.content.user_expressions.value;
}}"""
# The vertices of each piece of a layer, or its dots, in viewport pixels.
READ_VERTICES_JS = """(mark) => {
  const toViewport = (node, x, y) => {
    const point = new DOMPoint(x, y).matrixTransform(node.getScreenCTM());
    return [point.x, point.y];
  };
  const path = mark.querySelector("path.line");
  if (!path) return [...mark.querySelectorAll(".object_grp")].map((dot) => toViewport(dot, 0, 0));
  const outlines = [...mark.querySelectorAll("path.line")].map((it) => it.getAttribute("d") ?? "");
  return outlines.join("").split("M").slice(1).map((piece) =>
    piece.replace("Z", "").split("L").map((at) => toViewport(path, ...at.split(",").map(Number))));
}"""


def find_chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch_chromium(*flags):
    options = {"executable_path": find_chromium(), "args": ["--disable-gpu", *flags]}
    with sync_playwright() as playwright, playwright.chromium.launch(**options) as browser:
        yield browser


class Lab:
    """One browser page on one server."""

    def __init__(self, browser, server, *, port=None, width=1200, height=1000, **options):
        self.server, self.port, self.errors = server, port, []
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.set_default_timeout(60_000)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda it: it.type == "error" and self.errors.append(it.text))

    def run_cells(self, *cells):
        """Put the cells, after `import slr_widgets as slr`, in a new notebook and run them all."""
        self.open_notebook(self.server.write_notebook("import slr_widgets as slr", *cells))
        return self.run_all()

    def open_notebook(self, name):
        workspace = os.urandom(4).hex()
        self.page.goto(
            self.server.get_url(f"lab/workspaces/{workspace}/tree/{name}", port=self.port)
        )
        self.wait_for_kernel()
        self.page.evaluate("window.jupyterapp.shell.collapseLeft()")

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")
        self.page.evaluate(f"{kernel}.info.then(() => {_NOTEBOOK}.revealed).then(() => {{}})")

    def execute_command(self, name, **arguments):
        script = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => {})"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.execute_command("notebook:run-all-cells")
        failures = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert not (printed := failures.all_inner_texts()), printed
        return self

    def evaluate_python(self, expression):
        """Evaluate Python in the notebook's kernel, after all that the page has sent so far."""
        as_json = f"__import__('json').dumps(({expression}), default=lambda array: array.tolist())"
        reply = self.page.evaluate(_EVALUATE, f"__import__('IPython').display.Pretty({as_json})")
        assert reply["status"] == "ok", reply
        return json.loads(reply["data"]["text/plain"])

    def start_execution(self, code):
        """Execute `code` in the kernel, without waiting for the reply."""
        self.page.evaluate(f"code => void {_KERNEL}.requestExecute({{code}})", code)

    def restart_kernel(self):
        self.page.evaluate(f"{_NOTEBOOK}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def get_widget(self, index=0):
        return Widget(self, self.page.locator(".slr-widget:not(.slr-widget *)").nth(index))

    def set_theme(self, dark):
        self.execute_command(
            "apputils:change-theme", theme=f"JupyterLab {'Dark' if dark else 'Light'}"
        )
        self.page.wait_for_selector(
            f"body[data-jp-theme-light='{str(not dark).lower()}']", state="attached"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def set_cell_width(self, pixels):
        """Resize the window until outputs are this wide."""
        widget = self.page.locator(".slr-widget").first
        for _ in range(3):  # JupyterLab drops its prompts in a narrow window
            size = self.page.viewport_size
            overhead = round(size["width"] - widget.bounding_box()["width"])
            self.page.set_viewport_size({**size, "width": pixels + overhead})
            self.wait_for_frames()

    def wait_for_frames(self, count=3):
        for _ in range(count):
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()


class Widget:
    """A widget on the page. Layers are named "panel/layer", as in its scene."""

    def __init__(self, lab, root):
        self.lab, self.root, self.mouse = lab, root, lab.page.mouse
        self.canvas = root.locator(".slr-canvas:visible").first

    def wait_until_drawn(self):
        """Scroll to the canvas, and wait until bqplot has drawn it at its present size."""
        self.root.locator(".slr-shell > .slr-status").last.wait_for(state="attached")
        self.root.evaluate("root => root.scrollIntoView({block: 'nearest'})")
        if not self.root.locator(".slr-canvas").count():
            return self
        self.canvas.evaluate("canvas => canvas.scrollIntoView({block: 'center'})")
        is_drawn = """(canvas) => {
          const figures = [...canvas.querySelectorAll(".bqplot.figure")];
          return figures.length > 0 && figures.every((figure) => {
            const area = figure.querySelector(".plotarea_events")?.getBoundingClientRect();
            const box = figure.getBoundingClientRect();
            return figure.querySelector("[data-layer]") && area
              && Math.abs(box.width - area.width) < 0.5
              && Math.abs(box.height - area.height) < 0.5;
          });
        }"""
        wait_until(lambda: self.canvas.evaluate(is_drawn), "the canvas to be drawn")
        self.lab.wait_for_frames()
        return self

    def wait_until_idle(self):
        """Wait until Python has answered all that was sent, and the answers are painted."""
        self.lab.evaluate_python("None")
        self.lab.wait_for_frames(4)

    def get_vertices(self, layer):
        return self.canvas.locator(f'[data-layer="{layer}"]').evaluate(READ_VERTICES_JS)

    def get_plot_area(self, panel=0):
        return self.canvas.locator(".plotarea_events").nth(panel).bounding_box()

    def get_pixel_position(self, x_fraction, y_fraction, panel=0):
        """Return the viewport position of normalized panel coordinates."""
        area = self.get_plot_area(panel)
        return area["x"] + x_fraction * area["width"], area["y"] + (1 - y_fraction) * area["height"]

    def drag_mouse(self, start, dx, dy, *, release=True):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(start[0] + dx, start[1] + dy, steps=8)
        if release:
            self.mouse.up()
            self.wait_until_idle()

    def click(self, label):
        self.root.get_by_role("button", name=label, exact=True).locator("visible=true").click()
        self.wait_until_idle()

    def get_text(self):
        return self.root.inner_text()

    def save_screenshot(self, path):
        self.root.screenshot(path=path)
