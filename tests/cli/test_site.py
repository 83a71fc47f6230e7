"""The parts of slr-site that need no build. tests/browser/test_site*.py test a built site."""

import json
import os
import re
import shutil
import socket
import subprocess

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import slr_widgets as slr
from slr_widgets.cli.site import cache
from slr_widgets.cli.site.command import main
from slr_widgets.cli.site.documents import collect_documents
from slr_widgets.cli.site.gallery import read_gallery
from slr_widgets.cli.site.locations import BUILDER_DIRECTORY
from slr_widgets.cli.site.markdown import render_markdown
from slr_widgets.cli.site.output import MANIFEST_FILENAME, publish_site
from slr_widgets.cli.site.patches import Patch, apply_patches
from slr_widgets.cli.site.programs import BuildError
from slr_widgets.cli.site.requirements import UNAVAILABLE, list_pinned_requirements
from slr_widgets.cli.site.server import serve_site
from support.class_directory import PLOT_PATH, READING_PATH, write_class_directory
from support.names import GALLERY_WIDGET_NAMES
from support.site import NODE_INSTALL_HINT


def write_files(directory, contents):
    for path, text in contents.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(text)
    return directory


def read_files(directory):
    files = [file for file in directory.rglob("*") if file.is_file()]
    contents = {file.relative_to(directory).as_posix(): file.read_text() for file in files}
    return {path: text for path, text in contents.items() if path != MANIFEST_FILENAME}


def test_publish_site_deletes_only_files_of_earlier_build(tmp_path):
    output_directory = write_files(tmp_path / "output", {"CNAME": "mine", "kept/a.txt": "mine"})
    first = {"index.html": "1", "kept/b.txt": "1", "old/deep/c.txt": "1"}
    publish_site(write_files(tmp_path / "first", first), output_directory)
    publish_site(write_files(tmp_path / "second", {"index.html": "2"}), output_directory)
    expected = {"CNAME": "mine", "kept/a.txt": "mine", "index.html": "2"}
    assert read_files(output_directory) == expected
    assert not (output_directory / "old").exists()


def test_publish_site_refuses_to_replace_foreign_file(tmp_path):
    output_directory = write_files(tmp_path / "output", {"index.html": "mine"})
    site_directory = write_files(tmp_path / "site", {"a.txt": "new", "index.html": "new"})
    with pytest.raises(BuildError, match=r"index\.html was not written by slr-site"):
        publish_site(site_directory, output_directory)
    assert read_files(output_directory) == {"index.html": "mine"}


def test_publish_site_ignores_manifest_path_outside_directory(tmp_path):
    manifest = {f"output/{MANIFEST_FILENAME}": json.dumps(["../notes.txt"]), "notes.txt": "mine"}
    write_files(tmp_path, manifest)
    publish_site(write_files(tmp_path / "site", {"index.html": ""}), tmp_path / "output")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_collect_documents_adds_teacher_files_but_no_hidden_or_output_files(tmp_path):
    write_class_directory(tmp_path)
    write_files(tmp_path, {".env": "", ".git/config": "", "_site/index.html": ""})
    nbformat.write(new_notebook(), tmp_path / "00_start_here.ipynb")
    documents = collect_documents([], tmp_path, tmp_path / "_site")
    teacher_paths = {document.path for document in documents if document.section == "teacher"}
    assert teacher_paths == {PLOT_PATH, READING_PATH, "class/points.txt"}
    assert (documents[0].path, documents[0].notebook.cells) == ("00_start_here.ipynb", [])


def test_homework_title_names_student(tmp_path):
    assignment = slr.Assignment("Week_3", slr.datasets.cars(), n=5, seed=1)
    assignment.add_question("What is the slope?", answer="slope")
    assignment.write_notebooks(["王伟"], tmp_path)
    assert collect_documents([], tmp_path, tmp_path / "_site")[-1].title == "Week_3: 王伟"


def publish_notebook(directory, notebook):
    """Return the JSON that the site would serve for `notebook`."""
    write_files(directory, {"lesson.ipynb": json.dumps(notebook)})
    return json.loads(collect_documents([], directory, directory / "_site")[-1].content)


def test_published_notebook_has_cell_ids_and_none_of_author_work(tmp_path):
    entry = {"kind": "response", "fingerprint": "", "state": {"text": "0.426"}}
    metadata = {"slr_widgets": {"version": 1, "entries": [entry]}, "tags": ["hide-input"]}
    notebook = new_notebook(cells=[new_code_cell("1", metadata=metadata)])
    notebook.nbformat_minor = 4
    del notebook.cells[0]["id"]
    published = publish_notebook(tmp_path, notebook)
    nbformat.validate(published)
    (cell,) = published["cells"]
    assert (cell["id"], cell["metadata"]) == ("cell-0", {"tags": ["hide-input"]})


@pytest.mark.slow
def test_merge_notebooks_applies_update_and_keeps_learner_work(require_program, tmp_path):
    node = require_program(shutil.which("node"), NODE_INSTALL_HINT)

    def publish_sources(**sources):
        cells = [new_code_cell(source, id=cell_id) for cell_id, source in sources.items()]
        return publish_notebook(tmp_path, new_notebook(cells=cells))

    stored = publish_sources(exercise="blank", removed="old", corrected="typo", conflict="typo")
    published = publish_sources(new="new", corrected="fixed", exercise="blank", conflict="fixed")
    exercise, _, corrected, conflict = stored["cells"]
    exercise["source"], conflict["source"] = ["solved"], ["edited"]
    corrected["metadata"]["slr_widgets"] = "work"
    stored["cells"].insert(1, new_code_cell("notes", id="added"))

    script = (
        f'import {{ mergeNotebooks }} from "{(BUILDER_DIRECTORY / "static/merge.js").as_uri()}";'
        f"console.log(JSON.stringify(mergeNotebooks(...{json.dumps([stored, published])})));"
    )
    merged = json.loads(subprocess.check_output([node, "--input-type=module", "-e", script]))
    assert merged["metadata"] == published["metadata"]
    assert [(it["id"], "".join(it["source"]), it["metadata"]) for it in merged["cells"]] == [
        ("new", "new", {}),
        ("corrected", "fixed", {"slr_widgets": "work"}),
        ("exercise", "solved", {}),
        ("added", "notes", {}),
        ("conflict", "fixed", {}),
    ]


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"nbformat": 4}', '{"nbformat": 99}'])
def test_collect_documents_names_invalid_notebook(tmp_path, text):
    write_files(tmp_path, {"broken.ipynb": text})
    with pytest.raises(BuildError, match=r"broken\.ipynb is not a notebook"):
        collect_documents([], tmp_path, tmp_path / "_site")


def test_cache_evicts_least_recently_used_entries(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: tmp_path)
    for index in range(10):
        write_files(tmp_path, {f"{index}/file.txt": "cached"})
        os.utime(tmp_path / str(index), (index, index))
    cache.get_cached_directory("0", lambda _: pytest.fail("Entry 0 was populated again."))
    cache.get_cached_directory("new", lambda path: write_files(path, {"file.txt": "new"}))
    assert sorted(path.name for path in tmp_path.iterdir()) == [*"0456789", "new"]
    assert read_files(tmp_path / "0") == {"file.txt": "cached"}


def test_gallery_has_example_of_every_widget():
    gallery = read_gallery()
    assert sorted(entry.name for entry in gallery) == sorted(GALLERY_WIDGET_NAMES)
    for entry in gallery:
        assert f"slr.{entry.name}(" in entry.code
        assert "](" not in entry.description


def test_render_markdown_converts_formulas_but_not_code_or_escaped_dollars():
    html = render_markdown(r"\$5 and \$6, `$a$`, $x_1 + y_1$ and $$\frac{1}{2}$$")
    assert html.startswith("<p>$5 and $6, <code>$a$</code>, <math")
    assert re.findall(r'display="(\w+)"', html) == ["inline", "block"]
    assert "<mfrac>" in html


def test_apply_patches_states_change_and_fails_on_mismatch(tmp_path):
    patch = Patch("module.py", "import pandas", "pass", "No pandas.")
    write_files(tmp_path, {"module.py": "import pandas\n"})
    apply_patches(tmp_path, [patch])
    assert read_files(tmp_path) == {"module.py": "# Modified by slr-site: No pandas.\npass\n"}
    with pytest.raises(BuildError, match=r"patch for module\.py no longer applies"):
        apply_patches(tmp_path, [patch])


def test_requirements_are_transitive_and_follow_browser_markers():
    names = {pin.partition("==")[0] for pin in list_pinned_requirements(UNAVAILABLE)}
    assert {"numpy", "bqplot", "bqscales", "ipython", "comm"} <= names
    assert names.isdisjoint({"pandas", "psutil", "pexpect", "matplotlib"})


def test_main_reports_missing_node_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"needs Node\.js"):
        main([str(tmp_path / "output")])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["file.txt"], "OUTPUT_DIRECTORY is a file"),
        (["output", "--notebooks", "missing"], "--notebooks is not a directory"),
        ([".", "--notebooks", "."], "--notebooks must be outside"),
    ],
)
def test_main_rejects_invalid_directory(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(write_files(tmp_path, {"file.txt": ""}))
    with pytest.raises(SystemExit):
        main(arguments)
    assert message in capsys.readouterr().err


def test_serve_site_reports_port_in_use(tmp_path):
    listener = socket.create_server(("127.0.0.1", 0))
    with listener, pytest.raises(BuildError, match="Pass another --port"):
        serve_site(tmp_path, listener.getsockname()[1])
