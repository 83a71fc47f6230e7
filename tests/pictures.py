"""Regenerate the gallery's screenshots in JupyterLab, from the example above each one.

python tests/pictures.py [NAME...]
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from support.lab import Lab, launch_chromium
from support.servers import Server

DOCS_DIRECTORY = Path(__file__).parents[1] / "docs"


def write_screenshots(names):
    """Write the screenshot of each widget in `names`, or of all if it is empty."""
    gallery = (DOCS_DIRECTORY / "widgets.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*)\n```\n\n!\[.*\]\((.*)\)", gallery)
    examples = [(code, path) for code, path in examples if not names or Path(path).stem in names]
    with (
        TemporaryDirectory() as directory,
        Server(Path(directory)) as server,
        launch_chromium() as browser,
        Lab(browser, server, width=1280, height=760) as lab,
    ):
        lab.run_cells(*(code for code, _ in examples))
        for index, (_, path) in enumerate(examples):
            lab.get_widget(index).wait_until_drawn().save_screenshot(DOCS_DIRECTORY / path)


if __name__ == "__main__":
    write_screenshots(sys.argv[1:])
