"""nbval ignores PNG outputs, so the stored static images are compared here."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.slow

# Anti-aliasing may differ between machines. A changed digit or a moved point exceeds these.
MAXIMUM_CHANNEL_DIFFERENCE = 96
MAXIMUM_DIFFERENT_PIXELS = 10


def decode_pixels(png):
    content = base64.b64decode(png) if isinstance(png, str) else png
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"), dtype=int)


def test_stored_images_match_what_the_widgets_render(executed_cells):
    image_count = 0
    for executed in executed_cells:
        widgets = [value for value in executed.displayed if hasattr(value, "_repr_mimebundle_")]
        bundles = [widget._repr_mimebundle_() for widget in widgets]
        stored_bundles = [output.get("data", {}) for output in executed.cell.outputs]
        rendered, stored = (
            [decode_pixels(bundle["image/png"]) for bundle in each if "image/png" in bundle]
            for each in (bundles, stored_bundles)
        )
        advice = f"The image of {executed.cell.id} is stale. Run tools/record.py."
        assert [image.shape for image in stored] == [image.shape for image in rendered], advice
        for old, new in zip(stored, rendered, strict=True):
            is_different = np.abs(old - new).max(axis=2) > MAXIMUM_CHANNEL_DIFFERENCE
            assert is_different.sum() <= MAXIMUM_DIFFERENT_PIXELS, advice
            image_count += 1
    assert image_count
