import os
import shutil

import pytest
from filelock import FileLock

from support.class_directory import write_class_directory
from support.homework import create_assignment
from support.lab import CHROMIUM_INSTALL_HINT, Lab, find_chromium, launch_chromium
from support.servers import Server
from support.site import NODE_INSTALL_HINT, build_site_from_wheel


@pytest.fixture(scope="package")
def browser(require_program):
    require_program(find_chromium(), CHROMIUM_INSTALL_HINT)
    with launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture
def lab(browser, server):
    with Lab(browser, server) as lab:
        yield lab
        errors = list(lab.errors)
    server.stop_kernels()
    assert not errors, "The browser's console shows errors."


@pytest.fixture(scope="session")
def site_directory(require_program, tmp_path_factory):
    """The static site with a class directory, built from the wheel once for all xdist workers."""
    require_program(shutil.which("node"), NODE_INSTALL_HINT)
    base_directory = tmp_path_factory.getbasetemp()
    run_directory = base_directory.parent if "PYTEST_XDIST_WORKER" in os.environ else base_directory
    work_directory = run_directory / "static-site"
    with FileLock(run_directory / "static-site.lock"):
        if not (work_directory / "site").is_dir():
            notebook_directory = write_class_directory(work_directory / "notebooks")
            create_assignment().write_notebooks(["s1234"], notebook_directory / "homework")
            build_site_from_wheel(work_directory, "--notebooks", notebook_directory)
    return work_directory / "site"
