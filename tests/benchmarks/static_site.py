"""Start-up of the static site, beside JupyterLite with the same lessons and no tuning."""

import hashlib
import json
import shutil
import zipfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from packaging.utils import parse_wheel_filename

from slr_widgets.cli.site import application, downloads, patches, requirements, runtime
from support.lab import launch_chromium
from support.site import START_UP_TIMEOUT_MS, SiteServer, build_site, launch_site_page

from .row import Row

PEER = "untuned JupyterLite"
ROUND_COUNT = 3
FIRST_LESSON, NEXT_LESSON = "00_start_here.ipynb", "01_a_line_through_a_cloud.ipynb"
HAS_PLOT_JS = """(path) => {
  const panel = window.jupyterapp?.shell.currentWidget;
  return panel?.context?.path === path && !document.getElementById("site-preview")
    && panel.node.querySelector('[data-layer="data/points"] .object_grp');
}"""
# A learner spends minutes in a lesson. This is long enough for background work to end.
READING_TIME_MS = 10_000


def generate_rows():
    with TemporaryDirectory() as temporary_directory, launch_chromium() as browser:
        work_directory = Path(temporary_directory)
        tuned = build_site(work_directory / "tuned")
        untuned = build_untuned_site(work_directory / "untuned", tuned / "files")
        with SiteServer(tuned) as server, SiteServer(untuned) as peer_server:
            servers = server, peer_server
            rounds = [[measure_visit(browser, it) for it in servers] for _ in range(ROUND_COUNT)]
            (first, following, megabytes), (peer_first, peer_following, peer_megabytes) = (
                map(median, zip(*visits, strict=True)) for visits in zip(*rounds, strict=True)
            )
            yield Row("Site, link to a draggable plot", first, PEER, peer_first, 0.5)
            yield Row("Site, the next lesson", following, PEER, peer_following, 0.25)
            target = 17 / peer_megabytes
            yield Row("Site, first visit", megabytes, PEER, peer_megabytes, target, "MB")
            seconds, peer_seconds = (measure_time_to_text(browser, it) for it in servers)
            target = 5 / peer_seconds
            yield Row("Site, text at 10 Mbit/s", seconds, PEER, peer_seconds, target)


def measure_visit(browser, server):
    """Return the seconds to each of two lessons' first plots, and the first one's megabytes."""
    with TemporaryDirectory() as profile, launch_site_page(browser, server, profile) as site_page:
        page = site_page.page

        def measure_time_to_plot(path, navigate):
            start_time = perf_counter()
            navigate()
            page.wait_for_function(HAS_PLOT_JS, arg=path, polling=50, timeout=START_UP_TIMEOUT_MS)
            return perf_counter() - start_time

        server.sent_bytes = 0
        url = server.get_document_url(FIRST_LESSON)
        first = measure_time_to_plot(FIRST_LESSON, lambda: page.goto(url, wait_until="commit"))
        page.wait_for_selector("[data-slr-execution=finished]", timeout=START_UP_TIMEOUT_MS)
        link = page.get_by_role("link", name="01 A line through a cloud").last
        page.evaluate("window.jupyterapp.shell.currentWidget.content.scrollToItem(1e3)")
        link.scroll_into_view_if_needed()
        page.wait_for_timeout(READING_TIME_MS)
        megabytes = server.sent_bytes / 1e6
        return first, measure_time_to_plot(NEXT_LESSON, link.click), megabytes


def measure_time_to_text(browser, server):
    server.bits_per_second = 10e6
    with TemporaryDirectory() as profile, launch_site_page(browser, server, profile) as site_page:
        start_time = perf_counter()
        site_page.page.goto(server.get_document_url(FIRST_LESSON), wait_until="commit")
        site_page.page.get_by_role("heading", name="Start here").first.wait_for()
        return perf_counter() - start_time


def build_untuned_site(lite_directory, document_directory):
    """Build JupyterLite as its manual does: whole wheels in a lock file, loaded at start-up."""
    shutil.copytree(document_directory, lite_directory / "files")
    pyodide = shutil.copytree(downloads.download_pyodide(), lite_directory / "pyodide")
    pins = requirements.list_pinned_requirements(requirements.UNAVAILABLE)
    for wheel in [*downloads.download_wheels(pins), *runtime.list_kernel_wheels()]:
        shutil.copy(wheel, pyodide)

    # Without this patch, bqplot cannot be imported.
    (bqplot_wheel,), unpacked = pyodide.glob("bqplot-*.whl"), lite_directory / "bqplot"
    shutil.unpack_archive(bqplot_wheel, unpacked, "zip")
    patches.apply_patches(unpacked, patches.PANDAS_PATCHES)
    Path(shutil.make_archive(unpacked, "zip", unpacked)).replace(bqplot_wheel)
    own_wheel = pyodide / "slr_widgets-0-py3-none-any.whl"
    with zipfile.ZipFile(own_wheel, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("slr_widgets-0.dist-info/METADATA", "Name: slr-widgets\nVersion: 0\n")
        for file in runtime.list_package_files():
            archive.write(file, file.relative_to(runtime.PACKAGE_DIRECTORY.parent))

    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    entries = map(create_lock_entry, pyodide.glob("*.whl"))
    lock["packages"] = {entry["name"]: entry for entry in entries}
    (pyodide / "pyodide-lock.json").write_text(json.dumps(lock))
    kernel_settings = {
        "pyodideUrl": "./pyodide/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": list(lock["packages"])},
    }
    config = {
        **application.LESSON_CONFIG,
        "litePluginSettings": {f"{application.KERNEL_EXTENSION}:kernel": kernel_settings},
    }
    site_directory = lite_directory / "_output"
    extensions = application.list_widget_extensions()
    application.run_jupyterlite(lite_directory, site_directory, extensions, config)
    pyodide.rename(site_directory / "pyodide")
    return site_directory


def create_lock_entry(wheel):
    name, version, *_ = parse_wheel_filename(wheel.name)
    return {
        "name": name,
        "version": str(version),
        "file_name": wheel.name,
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "imports": [],
        "depends": [],
    }
