"""The examples in the manual and in docstrings run, and the manual's links resolve."""

import doctest
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

import slr_widgets as slr
from support.names import WIDGET_NAMES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "binder" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
parametrize_pages = pytest.mark.parametrize(
    "page", PAGES, ids=lambda page: str(page.relative_to(ROOT))
)


@parametrize_pages
@pytest.mark.slow
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, code in re.findall(r"(?s)```(python|pycon)\n(.*?)```", page.read_text("utf-8")):
        if kind == "python":
            exec(code, names)
        else:
            example = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(verbose=False).run(example, clear_globs=False).failed
            names = example.globs


@parametrize_pages
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_manual_mentions_every_public_name():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert not [name for name in slr.__all__ if name not in manual]
    assert not [name for name in WIDGET_NAMES if f"pictures/{name}.png" not in manual]


def test_public_method_signatures_evaluate_and_are_annotated():
    """`inspect.signature` evaluates annotations, so one that names a deferred import raises."""
    signatures = {}
    for owner in (getattr(slr, name) for name in slr.__all__):
        for name, method in inspect.getmembers_static(owner, inspect.isfunction):
            if method.__module__.startswith("slr_widgets") and not name.startswith("_"):
                signatures[method.__qualname__] = inspect.signature(method)
    assert list(signatures["Fit.prediction_interval"].parameters) == ["self", "x", "level"]
    for name, signature in signatures.items():
        assert signature.return_annotation is not signature.empty, name


@pytest.mark.slow
def test_docstring_examples_pass_doctest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public = {name: getattr(slr, name) for name in slr.__all__}
    results = [
        doctest.testmod(import_module(module.name), extraglobs=public, verbose=False)
        for module in pkgutil.walk_packages(slr.__path__, "slr_widgets.")
    ]
    assert sum(result.attempted for result in results) > 20
    assert not any(result.failed for result in results)
