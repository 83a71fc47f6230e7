"""Heavy and optional libraries are imported only where they are used."""

import subprocess
import sys

import pytest

DISPLAY_LIBRARIES = {"bqplot", "ipywidgets", "anywidget", "matplotlib", "PIL", "traitlets"}


def run_python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


@pytest.mark.slow
def test_fitting_loads_no_widget_library():
    loaded = run_python(
        "import sys, slr_widgets as slr; data = slr.datasets.cars()\n"
        "repr(slr.least_squares(data).summary()); slr.by_hand(data); slr.check(data, slope=1)\n"
        "print(*sys.modules)"
    ).stdout.split()
    assert not {*DISPLAY_LIBRARIES, "pandas"} & set(loaded)


@pytest.mark.slow
def test_a_widget_embeds_without_matplotlib():
    mime_types = run_python(
        "import sys; sys.modules['matplotlib'] = None; import slr_widgets as slr\n"
        "print(*slr.ResidualSquares()._repr_mimebundle_())"
    ).stdout.split()
    assert mime_types == ["text/plain", "application/vnd.jupyter.widget-view+json"]
