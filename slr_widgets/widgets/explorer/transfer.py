"""Files and pasted text from the browser, and downloads to it."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

import traitlets

from slr_widgets.canvas.live.scripts import ScriptWidget, read_script
from slr_widgets.widgets.base.markup import RawHtml

# Jupyter drops the connection to the kernel on a message of more than 10 MiB.
MAX_UPLOAD_BYTES = 10_000_000
# transfer.js handles these itself, since a file dialog must be opened during the click.
TRANSFER_BUTTONS = RawHtml(
    '<button type="button" class="slr-button" data-key="upload" data-transfer="upload" '
    'title="CSV, text, Excel, OpenDocument, R, Stata or SPSS">Upload a file</button>'
    '<button type="button" class="slr-button" data-key="paste" data-transfer="paste" '
    'aria-haspopup="dialog">Paste data</button>'
)


class Transfer(ScriptWidget):
    """Calls `on_receive(name, content)`. A paste has no name, and oversized content is None."""

    script = read_script(__package__, "transfer.js")
    stylesheet = files(__package__).joinpath("explorer.css").read_text(encoding="utf-8")
    max_bytes = traitlets.Int(MAX_UPLOAD_BYTES).tag(sync=True)

    def __init__(self, on_receive: Callable[[str, bytes | None], object]) -> None:
        super().__init__(_dom_classes=["slr-transfer"])
        self._on_receive = on_receive
        self.on_msg(self._handle_upload)

    def _handle_upload(self, _: Any, message: Any, buffers: list[Any]) -> None:
        self._on_receive(message["name"], None if message["isTooLarge"] else b"".join(buffers))

    def download_file(self, filename: str, content: bytes) -> None:
        """Send the browser a file to save, over the kernel's own connection."""
        self.send({"filename": filename}, [content])
