"""The generated Python and R are run for real. Expected slopes come from numpy's polyfit."""

import os
import shutil
import subprocess

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

import slr_widgets as slr
from slr_widgets.codegen import (
    CSV_NAME,
    MAX_INLINE_POINTS,
    generate_python_script,
    generate_r_script,
)

pytestmark = pytest.mark.slow

X, Y = np.array([1, 2, 4, 5, 8, 9.5]), np.array([20, 19, 34.25, 30, 47, -1 / 3])
GROUPS = ['say "hi"', "it's a \\ {x}\n$", "NA", "-1 é"]
QUOTES = {"x_label": 'Ann\'s "best" time', "y_label": "`cost` in $ per $100 \\n"}


def create_grouped_dataset(x, **keywords):
    steps = np.arange(len(x))
    return slr.Dataset(x, np.sin(steps) + steps / 70, groups=np.resize(GROUPS, len(x)), **keywords)


LARGE_COUNT = MAX_INLINE_POINTS + 1
CASES = {
    "spaces and quotes": slr.Dataset(X, Y, **QUOTES),
    "reserved and other scripts": slr.Dataset(X, Y, x_label="if", y_label="рост"),
    "twins": slr.Dataset(X, Y, x_label="a b", y_label="A-B"),
    "far from 0": slr.Dataset(X + 1.7e9, Y),
    "dates": slr.Dataset(np.datetime64("2020-01-01") + 9 * np.arange(6).astype("m8[D]"), Y),
    "edited groups": create_grouped_dataset(np.arange(12.0))
    .with_point_added(3, 9)
    .with_point_moved(0, y=5),
    "a group of one": slr.Dataset(X, Y, groups=list("aaaaab")),
    "from the file": create_grouped_dataset(
        np.arange(LARGE_COUNT) / 7, names=[f"p{i}" for i in range(LARGE_COUNT)], **QUOTES
    ),
    "times from the file": create_grouped_dataset(
        np.datetime64("2020-01-01T06:30") + 777 * np.arange(LARGE_COUNT).astype("m8[m]")
    ),
    "levels": slr.Dataset([0, 1, 1, 0, 1, 0], Y, x_levels=('"yes" $', "no $")),
    "levels from the file": create_grouped_dataset(
        np.arange(LARGE_COUNT) % 3 % 2, x_levels=("+", "-")
    ),
    "power law": slr.Dataset(X, Y + 1, x_label="mass", y_label="log mass", groups=list("aabbab")),
    "other transforms": slr.Dataset(X, Y + 1),
    "transformed dates from the file": slr.Dataset(
        np.datetime64("2020-01-01") + np.arange(LARGE_COUNT).astype("m8[D]"),
        np.arange(LARGE_COUNT) + 2,
    ),
}
TRANSFORMS = {
    "power law": ("log", "log10"),
    "other transforms": ("reciprocal", "square"),
    "transformed dates from the file": ("sqrt", "log"),
}
FUNCTIONS = {name: getattr(np, name) for pair in TRANSFORMS.values() for name in pair}
Y_TITLES = {"power law": "log₁₀(log mass)", "other transforms": "y²"}
Y_TITLES["transformed dates from the file"] = "ln(y)"


def get_expected_data(case):
    data = CASES[case]
    if case not in TRANSFORMS:
        return data
    x_function, y_function = map(FUNCTIONS.get, TRANSFORMS[case])
    x, y = x_function(data.x), y_function(data.y)
    return slr.Dataset(x, y, y_label=Y_TITLES[case], groups=data.groups)


def generate_script(generate, case):
    return str(generate(CASES[case], *TRANSFORMS.get(case, ())))


def compute_slope(x, y):
    return pytest.approx(np.polyfit(x - x.min(), y, 1)[0], rel=1e-9)


def compute_group_slopes(data):
    groups = np.array(data.groups or [])
    members = {name: groups == name for name in dict.fromkeys(data.groups or ()) if name}
    return {
        name: compute_slope(data.x[mask], data.y[mask])
        for name, mask in members.items()
        if mask.sum() > 1
    }


@pytest.mark.filterwarnings("error", "ignore:FigureCanvasAgg is non-interactive")
@pytest.mark.parametrize("case", CASES)
def test_python_script_reproduces_fit(case, tmp_path, monkeypatch):
    data, printed = get_expected_data(case), {}
    monkeypatch.chdir(tmp_path)
    if data.n > MAX_INLINE_POINTS:
        CASES[case].to_csv(CSV_NAME)
    names = {"print": lambda *texts: printed.update({texts[:-1]: texts[-1]})}
    with matplotlib.rc_context({"backend": "agg"}):
        exec(generate_script(generate_python_script, case), names)
        plt.gcf().canvas.draw()
        assert plt.gca().get_ylabel() == data.y_title
        plt.close()
    assert printed["slope:",] == compute_slope(data.x, data.y)
    assert names["x"].tolist() == pytest.approx(data.x.tolist(), rel=1e-12)
    assert {key[0]: value for key, value in printed.items() if key[1:]} == compute_group_slopes(
        data
    )


@pytest.fixture(scope="module")
def r_directory(require_program, tmp_path_factory):
    """One start of R runs every script, each in its own directory."""
    program = require_program(shutil.which("Rscript"), "These tests need R, with ggplot2.")
    root = tmp_path_factory.mktemp("r")
    for case, data in CASES.items():
        (root / case).mkdir()
        (root / case / "fit.R").write_text(
            generate_script(generate_r_script, case), encoding="utf-8"
        )
        if data.n > MAX_INLINE_POINTS:
            data.to_csv(root / case / CSV_NAME)
    (root / "all.R").write_text("""
        for (directory in list.dirs(recursive = FALSE)) local({
          setwd(directory); png("figure.png")
          source("fit.R", local = TRUE, encoding = "UTF-8")
          drawn <- layer_data(figure, length(figure$layers))
          slopes <- c(coef(fit)[[2]], diff(range(drawn$y)) / diff(range(drawn$x)))
          writeLines(sprintf("%.17g", slopes), "slopes")
          writeLines(c(figure$labels$y, unique(data$group)), "texts")
          dev.off(); setwd("..")
        })""")
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    process = subprocess.run([program, "all.R"], cwd=root, env=environment, capture_output=True)
    assert (process.returncode, process.stderr.decode()) == (0, "")
    return root


@pytest.mark.parametrize("case", CASES)
def test_r_script_reproduces_fit(case, r_directory):
    data = get_expected_data(case)
    fitted, drawn = map(float, (r_directory / case / "slopes").read_text().split())
    assert fitted == compute_slope(data.x, data.y)
    assert drawn == pytest.approx(abs(fitted))
    texts = [data.y_title, *dict.fromkeys(data.groups or ())]
    assert (r_directory / case / "texts").read_text("utf-8") == "\n".join(texts) + "\n"


@pytest.mark.parametrize("script", [generate_python_script, generate_r_script])
def test_script_generation_raises_without_line(script):
    with pytest.raises(slr.NoLineError, match="same x"):
        script(slr.Dataset([1, 1], [2, 3]))


def test_scripts_reject_an_outdated_csv_file(tmp_path, monkeypatch):
    data = CASES["from the file"]
    monkeypatch.chdir(tmp_path)
    data.with_point_moved(7, y=data.y[7] + 1e-6).to_csv(CSV_NAME)
    with pytest.raises(ValueError, match="Download both again"):
        exec(str(generate_python_script(data)), {})
    (tmp_path / "fit.R").write_text(str(generate_r_script(data)), encoding="utf-8")
    process = subprocess.run(["Rscript", "fit.R"], capture_output=True, text=True)
    assert (process.returncode, process.stdout) == (1, "")
    assert "Download both again" in process.stderr
