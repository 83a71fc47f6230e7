"""An anywidget whose script and stylesheet are sent once, however many instances there are.

anywidget sends `_esm` and `_css` with every instance, and the browser can never free a module.
Here `_esm` is a short loader. The first instance that uses an asset carries its text, and a page
that lacks an asset, for example after a reload, requests it from the instance that it renders.
"""

import re
from importlib.resources import files
from typing import Any
from uuid import uuid4
from zlib import crc32

import anywidget
import ipywidgets as ipw
import traitlets

_LOCAL_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";$', re.MULTILINE)
_COMMENT = re.compile(r"/\*\*.*?\*/|^ *//[^\n]*\n", re.MULTILINE | re.DOTALL)
_sent_asset_ids: set[str] = set()


def read_script(package: str, filename: str) -> str:
    """Return a module of `package` with its named imports from sibling files inlined.

    The files then share one scope, so their top-level names must be unique.
    """
    included: set[str] = set()

    def inline_module(name: str) -> str:
        if name in included:
            return ""
        included.add(name)
        source = files(package).joinpath(name).read_text(encoding="utf-8")
        return _LOCAL_IMPORT.sub(lambda match: inline_module(match[1]), source)

    return inline_module(filename)


class ScriptWidget(anywidget.AnyWidget):
    """Set `script` to a module whose default export has `render`, and `stylesheet` to CSS."""

    script = ""
    stylesheet = ""
    layout = None  # saves a model

    _esm = traitlets.Unicode(_COMMENT.sub("", read_script(__package__, "loader.js"))).tag(sync=True)
    _anywidget_id = traitlets.Unicode("slr_widgets").tag(sync=True)
    _comm_id = traitlets.Unicode().tag(sync=True)
    _asset_ids: traitlets.List[str] = traitlets.List().tag(sync=True)
    _assets = traitlets.Dict().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        assets = self._get_assets()
        unsent = {key: text for key, text in assets.items() if key not in _sent_asset_ids}
        _sent_asset_ids.update(unsent)
        traits |= {"_asset_ids": list(assets), "_assets": unsent}
        comm_id = uuid4().hex
        # AnyWidget.__init__ is skipped because it creates a class for each instance.
        ipw.DOMWidget.__init__(self, model_id=comm_id, _comm_id=comm_id, **traits)

    def _get_assets(self) -> dict[str, str]:
        """Return the script and the stylesheet, keyed by checksum and file extension."""
        sources = {"js": self.script, "css": self.stylesheet}
        return {f"{crc32(text.encode()):x}.{kind}": text for kind, text in sources.items() if text}

    def _handle_custom_msg(self, content: Any, buffers: list[Any]) -> None:
        if content == {"assetRequest": True}:
            self.send({"assets": self._get_assets()})
        else:
            super()._handle_custom_msg(content, buffers)
