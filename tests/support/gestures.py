"""Gestures without a browser: the requests that frontend.js would send."""

import itertools

_request_ids = itertools.count(1)


def send_message(widget, request_type, **fields):
    """Send one request to the canvas of `widget`, and return the response and its buffers."""
    messages = []
    widget.canvas.frontend.send = lambda content, buffers=None: messages.append((content, buffers))
    header = {"type": request_type, "pageId": "page", "requestId": next(_request_ids)}
    widget.canvas.handle_request(header | fields)
    return messages[-1]


def get_layer(widget, name):
    """Return the layer "panel/layer" as `widget` last drew it, in data coordinates."""
    panel, name = name.split("/")
    return widget.canvas.renderer.panels[panel].layers[name]


def get_frame(widget, panel="data"):
    return widget.canvas.renderer.frames[panel]


def get_readout_text(widget):
    """Return the text of the readout, as a screen reader gets it."""
    return widget.get_aria_text()


class Pointer:
    """Drags the dot at `index` in the layer "panel/layer". Distances are in data units."""

    def __init__(self, widget, name, index=0, linked=()):
        panel, layer = name.split("/")
        self.widget, self.frame = widget, get_frame(widget, panel)
        self.fields = {
            "panel": panel,
            "layer": layer,
            "position": get_layer(widget, name)
            .normalize_coordinates(self.frame)[:, index]
            .tolist(),
            "dragId": str(next(_request_ids)),
            "viewIds": [plot.canvas.renderer.view_id for plot in (widget, *linked)],
        }

    def send(self, request_type, dx=0, dy=0):
        offset = [dx / self.frame.x.span, dy / self.frame.y.span]
        return send_message(self.widget, request_type, offset=offset, **self.fields)


def drag_item(widget, name, index, dx, dy):
    pointer = Pointer(widget, name, index)
    pointer.send("hover")
    pointer.send("move", dx / 2, dy / 2)
    return pointer.send("release", dx, dy)


def press_key(widget, key, *, shift=False):
    return send_message(widget, "key", key=key, shift=shift)[0]
