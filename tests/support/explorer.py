"""A small table, and the messages that transfer.js would send and receive."""

import pandas as pd

from slr_widgets.widgets.explorer.transfer import Transfer

from .controls import get_controls, iterate_children

PLANTS = {
    "plant": list("ABCDEF"),
    "dose": [1, 2, 4, 5, 8, 9],
    "growth": [20, 19, 34, 30, 47, 41],
    "leaves": [3, 5, 4, 8, 7, 12],
    "bed": ["sun", "shade"] * 3,
    "soil": ["clay"] * 3 + ["sand"] * 3,
}
CSV = pd.DataFrame(PLANTS).to_csv(index=False)


def get_transfer(explorer):
    return next(part for part in iterate_children(explorer) if isinstance(part, Transfer))


def upload_file(explorer, content, name="plants.csv"):
    content = content.encode() if isinstance(content, str) else content
    get_transfer(explorer)._handle_custom_msg(
        {"name": name, "isTooLarge": False}, [memoryview(content)]
    )


def download_file(explorer, label):
    sent = []
    get_transfer(explorer).send = lambda _, buffers: sent.extend(buffers)
    get_controls(explorer)[label].click()
    return sent[0]


def get_menu_values(explorer):
    controls = get_controls(explorer)
    return [
        label in controls and controls[label].value for label in ("Data", "x", "y", "Colour by")
    ]


def get_points(explorer):
    return explorer.data.x.tolist(), explorer.data.y.tolist()
