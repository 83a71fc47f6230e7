"""Starting the course, and running each lesson from top to bottom."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from support.servers import find_free_port, is_listening, wait_until

from .rig import start_rig
from .row import Row
from .timing import measure_best_times

COURSE = Path(__file__).parents[2] / "course"


def generate_rows():
    with TemporaryDirectory() as directory:
        ours = ["-c", "from slr_widgets.cli.launcher import main; main()", directory]
        peer = ["-m", "jupyterlab", directory]
        our_seconds, peer_seconds = (
            min(_measure_start_time(it) for _ in range(5)) for it in (ours, peer)
        )
        yield Row("slr-course, until the server listens", our_seconds, "jupyter lab", peer_seconds)

    with start_rig() as rig:
        shutil.copytree(COURSE, rig.server.root, dirs_exist_ok=True)
        for lesson in sorted(COURSE.glob("*.ipynb")):
            with rig.open_lab() as lab:
                lab.open_notebook(lesson.name)
                (seconds,) = measure_best_times(lambda: lab.run_all().wait_for_frames(1), rounds=1)
                yield Row(f"Run All, {lesson.stem}", seconds)


def _measure_start_time(arguments):
    port = find_free_port()
    options = ["--no-browser", "--allow-root", f"--port={port}"]
    start = perf_counter()
    with subprocess.Popen(
        [sys.executable, *arguments, *options], stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT
    ) as server:
        wait_until(lambda: is_listening(port))
        seconds = perf_counter() - start
        server.terminate()
    return seconds
