"""Record the README's animation of a drag in JupyterLab.

python tests/animation.py
"""

import io
import math
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from support.lab import Lab, launch_chromium
from support.servers import Server

OUTPUT_PATH = Path(__file__).parents[1] / "docs" / "pictures" / "drag.gif"
FRAME_COUNT = 40
FRAME_DURATION_MS = 80
RADIUS_X, RADIUS_Y = 40, 95  # of the pointer's ellipse, in pixels


def capture_frames(widget):
    """Drag the right-most point once round an ellipse, and yield a screenshot at each step."""
    x, y = max(widget.get_vertices("data/points"))
    widget.mouse.move(x, y)
    widget.mouse.down()
    for index in range(FRAME_COUNT):
        angle = math.tau * index / FRAME_COUNT
        widget.mouse.move(x - RADIUS_X * math.sin(angle), y + RADIUS_Y * (1 - math.cos(angle)))
        widget.wait_until_idle()
        png = widget.lab.page.screenshot(clip=widget.root.bounding_box())
        yield Image.open(io.BytesIO(png)).convert("RGB")


def write_animation():
    with (
        TemporaryDirectory() as directory,
        Server(Path(directory)) as server,
        launch_chromium() as browser,
        Lab(browser, server, width=1100, height=760) as lab,
    ):
        widget = lab.run_cells("slr.ResidualSquares()").get_widget().wait_until_drawn()
        frames = list(capture_frames(widget))
    # With one palette, a frame stores only the pixels that changed.
    palette = frames[FRAME_COUNT // 4].quantize(128)
    first, *others = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(OUTPUT_PATH, append_images=others, duration=FRAME_DURATION_MS, loop=0)


if __name__ == "__main__":
    write_animation()
