"""The JupyterLab extension, and the server extension that tells it which lessons are published."""

from pathlib import Path

# A prebuilt extension. JupyterLab requires the directory's name to equal the name in package.json.
EXTENSION_DIRECTORY = Path(__file__).parent / "slr-widgets"
