"""Which notebooks have a published copy, and what it contains."""

import pytest

from slr_widgets.labextension import published_lessons
from slr_widgets.labextension.published_lessons import read_published_lesson
from support.lessons import commit_files, run_git


@pytest.fixture
def course_directory(tmp_path, monkeypatch):
    directory = tmp_path / "project" / "course"
    directory.mkdir(parents=True)
    (directory / "lesson.ipynb").write_text("published")
    (directory.parent / "outside.ipynb").write_text("outside")
    monkeypatch.setattr(published_lessons, "COURSE_DIRECTORY", directory)
    return directory


@pytest.fixture
def repository(course_directory):
    run_git(course_directory.parent, "init")
    commit_files(course_directory.parent)
    return course_directory.parent


@pytest.mark.parametrize(
    ("directory", "path", "expected"),
    [
        (".", "lesson.ipynb", b"published"),
        ("week 1", "week 1/lesson.ipynb", b"published"),
        (".", "downloads/lesson.ipynb", None),
        (".", "foreign.ipynb", None),
        ("week 1", "lesson.ipynb", None),
        ("week", "week 1/lesson.ipynb", None),
        (".", "../outside.ipynb", None),
    ],
)
def test_installed_source_matches_exact_path(course_directory, tmp_path, directory, path, expected):
    for name in ("lesson.ipynb", "foreign.ipynb"):
        (tmp_path / name).write_text("uploaded")
    assert read_published_lesson(path, tmp_path, {directory: "installed"}) == expected


@pytest.mark.slow
def test_editable_course_directory_publishes_only_committed_content(repository):
    for name in ("lesson.ipynb", "foreign.ipynb"):
        (repository / "course" / name).write_text("uploaded")
    sources = {"course": "installed"}
    assert read_published_lesson("course/lesson.ipynb", repository, sources) == b"published"
    assert read_published_lesson("course/foreign.ipynb", repository, sources) is None


@pytest.mark.slow
def test_git_source_publishes_upstream_branch_of_that_url_only(repository, tmp_path):
    run_git(tmp_path, "clone", str(repository), "clone")
    for name in ("lesson.ipynb", "foreign.ipynb"):
        (tmp_path / "clone" / "course" / name).write_text("uploaded")
    commit_files(tmp_path / "clone")  # as nbgitpuller does before it merges

    def read_lesson(name, url=f"{repository}.git"):
        return read_published_lesson(f"clone/course/{name}", tmp_path, {"clone": url})

    assert read_lesson("lesson.ipynb") == b"published"
    assert read_lesson("foreign.ipynb") is None
    assert read_lesson("lesson.ipynb", url=str(tmp_path / "other")) is None

    (repository / "course" / "lesson.ipynb").write_text("revised")
    commit_files(repository)
    run_git(tmp_path / "clone", "fetch")
    assert read_lesson("lesson.ipynb") == b"revised"


def test_git_source_without_clone_publishes_nothing(tmp_path):
    assert read_published_lesson("clone/lesson.ipynb", tmp_path, {"clone": "any"}) is None
