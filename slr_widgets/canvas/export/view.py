"""The input of an export. This module imports no drawing library."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import Frames, Scene

_RTL_LETTER = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RTL_PHRASE = re.compile(rf"{_RTL_LETTER}+(?:[ _'\"-]{_RTL_LETTER}+)*")
_LEFT_TO_RIGHT_MARK = "\u200e"


@dataclass(frozen=True)
class ExportView:
    """One plot in an image. The export may stretch `frames`, so the scene is a function of them."""

    frames: Frames
    build_scene: Callable[[Frames], Scene]
    readout: Readout
    columns: int


def isolate_rtl_text(text: str) -> str:
    """Return `text` with its right-to-left phrases marked off, so that they reorder no numbers."""
    return _RTL_PHRASE.sub(rf"{_LEFT_TO_RIGHT_MARK}\g<0>{_LEFT_TO_RIGHT_MARK}", text)
