import errno
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest

from slr_widgets.cli import launcher
from slr_widgets.cli.course_copy import MANIFEST_FILENAME

ROOT = Path(__file__).parents[2]
FIRST, SECOND, SOLUTION = "00_start_here.ipynb", "01_next.ipynb", "solutions/01_next.ipynb"


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def read_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_text() for path in files}


@pytest.fixture
def course(tmp_path, monkeypatch):
    source = tmp_path / "project" / "course"
    for name in (FIRST, SECOND, SOLUTION, f"solutions/.ipynb_checkpoints/{SECOND}"):
        write_file(source / name, "first edition")
    monkeypatch.setattr(launcher, "COURSE_DIRECTORY", source)
    monkeypatch.chdir(tmp_path)
    return source


@pytest.fixture
def learner_directory(course, tmp_path):
    launcher.main(["mine", "--copy-only"])
    return tmp_path / "mine"


@pytest.fixture
def rerun_copy(learner_directory, capsys):
    def run_copy():
        capsys.readouterr()
        launcher.main(["--copy-only", str(learner_directory)])
        return capsys.readouterr().out

    return run_copy


def test_copy_includes_lessons_and_solutions_but_no_checkpoints(learner_directory):
    assert set(read_files(learner_directory)) == {FIRST, SECOND, SOLUTION, MANIFEST_FILENAME}


def test_upgrade_replaces_only_unmodified_files(course, learner_directory, rerun_copy):
    write_file(learner_directory / SECOND, "my answers")
    write_file(learner_directory / "notes.txt", "my notes")
    assert f"Kept your version of {SECOND}\n" in rerun_copy()

    for edition in ("second edition", "third edition"):
        for name in (FIRST, SECOND):
            write_file(course / name, edition)
        output = rerun_copy()
        assert f"Updated {FIRST}" in output
        assert f"Kept your version of {SECOND} (for the new one" in output
        assert (learner_directory / FIRST).read_text() == edition
        assert (learner_directory / SECOND).read_text() == "my answers"
    assert (learner_directory / "notes.txt").read_text() == "my notes"


def test_copy_restores_renamed_lesson(learner_directory, rerun_copy):
    (learner_directory / SECOND).rename(learner_directory / "old.ipynb")
    assert "Copied 1 file." in rerun_copy()
    assert (learner_directory / SECOND).read_text() == "first edition"


@pytest.mark.parametrize("manifest", ["", "{broken", "[1]", "null", "{}"])
def test_copy_keeps_modified_file_when_manifest_is_corrupt(learner_directory, rerun_copy, manifest):
    write_file(learner_directory / SECOND, "my answers")
    write_file(learner_directory / MANIFEST_FILENAME, manifest)
    assert f"Kept your version of {SECOND}" in rerun_copy()
    assert (learner_directory / SECOND).read_text() == "my answers"


def test_copy_keeps_broken_symlink(learner_directory, rerun_copy, tmp_path):
    (learner_directory / SECOND).unlink()
    (learner_directory / SECOND).symlink_to(tmp_path / "unplugged drive")
    assert f"Kept your version of {SECOND}" in rerun_copy()
    assert (learner_directory / SECOND).is_symlink()


def test_launcher_never_writes_to_course_directory(course):
    before = read_files(course)
    launcher.main([str(course), "--copy-only"])
    with pytest.raises(SystemExit, match="inside the original course"):
        launcher.main([str(course / "mine"), "--copy-only"])
    assert read_files(course) == before


def test_default_directory_inside_a_copy_is_that_copy(learner_directory, monkeypatch):
    monkeypatch.chdir(learner_directory)
    launcher.main(["--copy-only"])
    assert not (learner_directory / launcher.DEFAULT_DIRECTORY).exists()


def test_git_ignores_default_directory():
    assert f"{launcher.DEFAULT_DIRECTORY}/" in (ROOT / ".gitignore").read_text().split()


@pytest.mark.parametrize(
    ("command", "directory", "options"),
    [
        ("", "my-slr-course", ""),
        ("--port 9999", "my-slr-course", "--port 9999"),
        ("here --port 9999", "here", "--port 9999"),
        ("--port 9999 here", "here", "--port 9999"),
        ("--port=9999 here", "here", "--port=9999"),
        ("--no-browser here --browser firefox", "here", "--no-browser --browser firefox"),
    ],
)
def test_launcher_forwards_unknown_options_to_jupyterlab(
    course, tmp_path, monkeypatch, command, directory, options
):
    opened = []
    monkeypatch.setattr(launcher, "_launch_jupyterlab", lambda *arguments: opened.append(arguments))
    launcher.main(command.split())
    assert opened == [(tmp_path / directory, options.split())]
    assert (tmp_path / directory / FIRST).exists()


def test_launcher_rejects_file_as_output_directory(course, tmp_path):
    write_file(tmp_path / "essay", "my essay")
    with pytest.raises(SystemExit, match="essay is a file"):
        launcher.main(["essay"])
    with pytest.raises(SystemExit, match="Name a directory that you can write to"):
        launcher.main(["essay/lessons"])
    assert (tmp_path / "essay").read_text() == "my essay"


def test_full_disk_leaves_no_truncated_lesson(course, learner_directory, rerun_copy, monkeypatch):
    def write_partially(path, content):
        path.write_text("sec")
        raise OSError(errno.ENOSPC, "No space left on device")

    write_file(course / FIRST, "second edition")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_partially)
        with pytest.raises(SystemExit, match="No space left"):
            rerun_copy()
    assert (learner_directory / FIRST).read_text() == "first edition"
    assert f"Updated {FIRST}" in rerun_copy()


def test_missing_jupyterlab_error_names_install_command(course, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyterlab.labapp", None)
    with pytest.raises(SystemExit, match=r"(?s)JupyterLab is not installed.*pip install"):
        launcher.main([])


def fetch_json(server, url):
    # Jupyter prints its address a moment before it listens.
    while server.poll() is None:
        try:
            with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
                return json.load(response)
        except URLError as error:
            if not isinstance(error.reason, ConnectionRefusedError):
                raise
    pytest.fail("JupyterLab stopped")


@pytest.mark.slow
def test_launcher_serves_first_lesson_on_loopback_with_token_and_empty_path(course, tmp_path):
    script = (
        "import pathlib, sys; from slr_widgets.cli import launcher;"
        "launcher.COURSE_DIRECTORY = pathlib.Path(sys.argv.pop(1)); launcher.main()"
    )
    command = [sys.executable, "-c", script, course, "my lessons", "--no-browser", "--allow-root"]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command += ["--port", str(port)]
    environment = os.environ | {
        "PATH": "",
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
        "JUPYTER_RUNTIME_DIR": str(tmp_path / "runtime"),
    }
    address = re.compile(rf"(http://127\.0\.0\.1:\d+)/lab/tree/{FIRST}\?(token=\w+)")
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            host, token = next(filter(None, map(address.search, server.stderr))).groups()
            listing = fetch_json(server, f"{host}/api/contents?{token}")
            published = fetch_json(server, f"{host}/slr-widgets/published/{FIRST}?{token}")
        finally:
            server.terminate()
            server.communicate()
    assert host.endswith(f":{port}")
    assert {entry["name"] for entry in listing["content"]} == {FIRST, SECOND, "solutions"}
    assert published == json.loads((ROOT / "course" / FIRST).read_bytes())


@pytest.mark.slow
def test_wheel_built_from_sdist_contains_course_and_extension(course, tmp_path):
    def build_distribution(target, source):
        command = [sys.executable, "-m", "hatchling", "build", "-t", target]
        subprocess.run(command, cwd=source, check=True)
        return next((source / "dist").iterdir())

    project = course.parent
    shutil.copytree(ROOT / "slr_widgets", project / "slr_widgets")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, project)
    shutil.unpack_archive(build_distribution("sdist", project), tmp_path / "sdist")
    with zipfile.ZipFile(
        build_distribution("wheel", next((tmp_path / "sdist").iterdir()))
    ) as wheel:
        assert not any("checkpoints" in name for name in wheel.namelist())
        data_files = {name.partition(".data/data/")[2] for name in wheel.namelist()}
        assert data_files >= {
            "share/jupyter/labextensions/slr-widgets/package.json",
            "share/jupyter/labextensions/slr-widgets/static/remoteEntry.js",
            "etc/jupyter/jupyter_server_config.d/slr-widgets.json",
        }
        wheel.extractall(tmp_path / "site")

    script = (
        "import slr_widgets.cli.launcher as launcher, slr_widgets as slr;"
        "launcher.main(['../mine', '--copy-only']); assert slr.datasets.cars().n == 50"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "site", check=True)
    assert set(read_files(tmp_path / "mine")) == {FIRST, SECOND, SOLUTION, MANIFEST_FILENAME}
