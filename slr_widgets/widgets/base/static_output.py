"""The static image in a widget's output, for readers who have no kernel."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from typing import Any

import ipywidgets as ipw
from IPython.core.getipython import get_ipython

_VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
_DEFERRAL_FLAG = "slr_widgets_defers_images"  # set by the JupyterLab extension
_DEFERRAL_SECONDS = 0.5


def add_static_image(
    bundle: dict[str, Any], widget: ipw.Widget, render_png: Callable[[], bytes]
) -> dict[str, Any]:
    """Return the MIME `bundle` with a PNG, unless the front end accepts it after the output.

    Rendering takes longer than building the widget, and would delay the first paint.
    """
    kernel = getattr(get_ipython(), "kernel", None)
    if not (kernel and kernel.get_parent().get("metadata", {}).get(_DEFERRAL_FLAG)):
        return {**bundle, "image/png": render_png()}

    def send_image() -> None:
        if widget.comm is not None:
            model_id = bundle[_VIEW_MIME_TYPE]["model_id"]
            widget.send({"modelId": model_id, "staticImage": b64encode(render_png()).decode()})

    asyncio.get_running_loop().call_later(_DEFERRAL_SECONDS, send_image)
    return bundle
