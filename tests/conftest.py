import logging
import os
from pathlib import Path

import ipywidgets as ipw
import pytest
from hypothesis import settings

from slr_widgets.widgets.explorer.data_selector import DataSelector

BROWSER_TEST_DIRECTORY = Path(__file__).parent / "browser"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker("notebook")
        elif item.path.is_relative_to(BROWSER_TEST_DIRECTORY):
            item.add_marker("browser")


@pytest.fixture(scope="session")
def require_program():
    """Skip a test whose program is missing, and say how to get it. In CI, fail instead."""

    def require_program(found, install_hint):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(install_hint)
        return found

    return require_program


@pytest.fixture(autouse=True)
def assert_no_callback_errors(caplog):
    """Outside a kernel, an exception in a widget's callback is only logged."""
    yield
    ipw.Widget.close_all()
    DataSelector.uploads.clear()
    logged = [record for record in caplog.get_records("call") if record.levelno >= logging.WARNING]
    assert not [(record.getMessage(), record.exc_text) for record in logged]
