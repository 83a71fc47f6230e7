"""The public widgets, by kind."""

import slr_widgets as slr

WIDGET_NAMES = tuple(
    name
    for name, module in slr._MODULE_OF.items()
    # These three have no default arguments or no picture of their own.
    if module.startswith("widgets.") and name not in ("SideBySide", "Progress", "ResponseBox")
)
MODEL_WIDGETS = tuple(name for name in WIDGET_NAMES if name not in ("SamplingLab", "Question"))
GALLERY_WIDGET_NAMES = (*WIDGET_NAMES, "SideBySide")
