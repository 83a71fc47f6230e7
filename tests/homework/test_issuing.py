"""Students' data, notebooks and worksheets."""

import re
import unicodedata

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import stats

import slr_widgets as slr
from support.homework import (
    POPULATION,
    SEED,
    answer_notebook,
    create_assignment,
    create_documented_assignments,
)

EDGE_CASE_IDS = [
    *("007", "7", "Ann", "ann", "ANN", "zoë@example.edu", "zoe@example.edu", "a/b", "a-b", "a\\b"),
    *("../../escape", "/etc/x", "..", "CON", "李雷", "韩梅梅", "x" * 200, "x" * 199, "key", "all"),
    *("<script>$x$", "'; import os #"),
]


@pytest.fixture(scope="module")
def assignment():
    return create_assignment()


def execute_notebook(path):
    """Return the data and the question widgets that the notebook's cells create."""
    names, widgets = {}, []
    for cell in nbformat.read(path, 4).cells:
        if cell.id == "data":
            exec(cell.source, names)
        elif cell.cell_type == "code":
            widgets.append(eval(cell.source, names))
    return names["data"], widgets


def test_data_is_pinned_by_seed_and_id(assignment):
    """If this changes, notebooks that have been issued can no longer be graded."""
    data = assignment.generate_data("s1234")
    assert (data.x.tolist(), data.y.tolist()) == (
        [1, 4, 12, 13, 16, 17, 19, 21],
        [46, 56, 68, 61, 78, 76, 73, 80],
    )
    assert create_assignment(seed=1).generate_data("s1234") != data
    assert assignment.generate_data(" 7 ") == assignment.generate_data(7)
    assert assignment.generate_data(
        unicodedata.normalize("NFD", "zoë")
    ) == assignment.generate_data("zoë")


def test_population_samples_are_distinct_round_and_centered_on_the_true_line(assignment):
    versions = [assignment.generate_data(f"s{index}") for index in range(40)]
    assert len({tuple(it.x) for it in versions}) == len({tuple(it.y) for it in versions}) == 40
    x, y = np.concatenate([(it.x, it.y) for it in versions], axis=1)
    assert np.all(x % 1 == 0) and np.all(y % 1 == 0) and (x.min(), x.max()) == (1, 21)
    errors = y - (45 + 1.8 * x)
    assert abs(errors.mean()) < 1 and 4 < errors.std() < 6


def test_dataset_sample_has_rounded_rows_of_the_source():
    engel = slr.datasets.engel()
    data = slr.Assignment("A", engel, n=12).generate_data("s1")
    assert {*zip(data.x, data.y, strict=True)} <= {
        *zip(engel.x.round(), engel.y.round(), strict=True)
    }
    assert (data.n, data.x_title) == (12, "income (francs)")
    assert (
        slr.Assignment("A", slr.datasets.co2()).generate_data("s1").x_label
        == "days since 1958-03-29"
    )


def test_version_is_redrawn_if_degenerate_or_a_misconception_gives_the_answer():
    source = slr.Dataset([1, 1, 1, 2, 2, 3, 3, 4], [2, 2, 3, 3, 4, 4, 6, 5])
    assignment = slr.Assignment("A", source, n=3)
    assignment.add_question("Slope?", answer="slope")
    for index in range(40):
        data = assignment.generate_data(index)
        fit = stats.linregress(data.x, data.y)
        assert 0 < abs(fit.rvalue) < 0.9999
        assert all(abs(it - fit.slope) > 0.005 for it in (fit.intercept, fit.rvalue, 1 / fit.slope))


def test_no_id_escapes_the_directory_or_shares_a_file_name(assignment, tmp_path):
    directory = tmp_path / "a" / "b"
    paths = assignment.write_notebooks(EDGE_CASE_IDS, directory)
    assert list(paths) == EDGE_CASE_IDS
    assert {it for it in tmp_path.rglob("*") if it.is_file()} == set(paths.values())
    assert {path.parent for path in paths.values()} == {directory}
    assert len({path.name.casefold() for path in paths.values()}) == len(EDGE_CASE_IDS)
    assert all(re.fullmatch(r"week-3-[a-z0-9_-]{1,60}\.ipynb", it.name) for it in paths.values())


def test_notebook_has_the_data_and_no_seed_answer_or_verdict(assignment, tmp_path):
    path = assignment.write_notebooks(["'; import os #"], tmp_path)["'; import os #"]
    nbformat.validate(nbformat.read(path, 4))
    data, boxes = execute_notebook(path)
    assert data == assignment.generate_data("'; import os #")
    assert [type(box) for box in boxes] == [slr.ResponseBox] * 5
    assert boxes[0].prompt == "1. What is the slope? (2 points)"
    slope = f"{stats.linregress(data.x, data.y).slope:.3f}"[:-1]
    assert not [it for it in (str(SEED), "answer=", slope, "1.8") if it in path.read_text()]


def test_practice_notebook_gives_verdicts(tmp_path):
    assignment = slr.Assignment("A", POPULATION, feedback=True)
    assignment.add_question("MAE?", answer="mae", test_data=(np.array([1, 2]), [40, 50]))
    assignment.add_question(
        "Ten b?", answer=lambda fit: 10 * fit.slope, hints={np.float64(0): "No."}
    )
    assignment.add_question("Which?", answer=2, choices={1: "Too few.", 2: ""})
    data, (mae, ten_slopes, choice) = execute_notebook(
        assignment.write_notebooks(["s"], tmp_path)["s"]
    )
    slope, intercept = np.polyfit(data.x, data.y, 1)
    assert mae.respond((abs(40 - intercept - slope) + abs(50 - intercept - 2 * slope)) / 2)
    assert ten_slopes.respond(10 * slope) and ten_slopes.respond("0").hint == "No."
    assert choice.respond("2") and choice.respond("1").hint == "Too few."


def test_two_level_predictor_keeps_its_labels(tmp_path):
    source = slr.Dataset(["control", "treated"] * 10, np.arange(20) ** 2 % 17)
    assignment = slr.Assignment("A", source)
    assignment.add_question("Mean?", answer="prediction", at="treated")
    data, _ = execute_notebook(assignment.write_notebooks(["s"], tmp_path)["s"])
    assert data.x_levels == ("control", "treated")
    assert "1 (treated)" in assignment.write_worksheets(["s"], tmp_path)["s"].read_text("utf-8")


def test_notebook_with_responses_is_not_replaced(assignment, tmp_path):
    path = assignment.write_notebooks(["s1"], tmp_path)["s1"]
    assignment.write_notebooks(["s1"], tmp_path)
    path.write_text(answer_notebook(path, ["1.7"]))
    with pytest.raises(slr.DataError, match="holds a student's work"):
        assignment.write_notebooks(["s2", "s1"], tmp_path)
    assert list(tmp_path.iterdir()) == [path] and "1.7" in path.read_text()


def test_worksheet_is_self_contained_and_only_the_key_has_answers(assignment, tmp_path):
    paths = assignment.write_worksheets(["<script>$x$", "key"], tmp_path)
    data = assignment.generate_data("<script>$x$")
    page = BeautifulSoup(paths["<script>$x$"].read_bytes(), "html.parser")
    assert not page.select("script, link, img") and page.header.b.text == "<script>$x$"
    assert [float(it.text) for it in page.select("td")] == np.c_[data.x, data.y].ravel().tolist()
    pixels = np.array([[float(it["cx"]), float(it["cy"])] for it in page.select("circle")])
    assert np.corrcoef(pixels.T, [data.x, data.y]).diagonal(2) == pytest.approx([1, -1], abs=1e-4)
    fit = stats.linregress(data.x, data.y)
    low = fit.slope - stats.t.ppf(0.975, 6) * fit.stderr
    key = BeautifulSoup((tmp_path / "week-3.key.html").read_bytes(), "html.parser")
    for text in (f"{fit.slope:.5g}", f"Answer: {low:.5g} to", "Σxy"):
        assert text in key.text and text not in page.text
    assert (tmp_path / "week-3.all.html").read_text("utf-8").count("<article>") == 2


@pytest.mark.slow
def test_key_can_be_written_for_every_statistic(tmp_path):
    assignment = slr.Assignment("A", POPULATION, n=12)
    for name in slr.grading.checker.STATISTICS:
        options = {"at": 5} if name.startswith(("pred", "conf")) else {}
        options |= {"at_y": 60} if name in ("x_estimate", "x_interval") else {}
        options |= {"index": 0} if name in ("residual", "leverage") else {}
        options |= (
            {"y_transform": "log"} if name in ("multiplier", "growth_factor", "prediction") else {}
        )
        options |= {"y_transform": "log", "x_transform": "log"} if name == "exponent" else {}
        assignment.add_question(name, answer=name, **options)
    assignment.write_worksheets(["s"], tmp_path)
    key = (tmp_path / "a.key.html").read_text("utf-8")
    assert key.count("Answer: ") == len(slr.grading.checker.STATISTICS)
    assert "undefined" not in key


@pytest.mark.slow
def test_documented_assignments_give_full_marks_for_answers_from_scipy(tmp_path):
    def compute_answers(data):
        x, y, n = data.x, data.y, data.n
        b, a, r, p, se = stats.linregress(x, y)
        t, p_greater = stats.t.ppf(0.975, n - 2), p / 2 if b > 0 else 1 - p / 2
        sxx = n * x.var()
        margin = t * se * np.sqrt(sxx * (1 + 1 / n) + (15 - x.mean()) ** 2)
        return [
            [str(x @ x), str(x @ y), b, a, y[2] - a - b * x[2]],
            [a + 200 * b, f"{10 * b:.0f} g", r * r, "Nothing, since no flipper is near 0 mm"],
            [
                *(se, b / se, p_greater, "Yes" if p_greater < 0.05 else "No"),
                f"{b - t * se:.3g} to {b + t * se:.3g}",
                f"{a + 15 * b:.1f} ± {margin:.2f} cm",
            ],
        ]

    roster = [f"s{index}" for index in range(15)]
    assignments = create_documented_assignments()
    assert len(assignments) == 3
    for index, assignment in enumerate(assignments):
        for student_id, path in assignment.write_notebooks(roster, tmp_path / str(index)).items():
            answers = compute_answers(assignment.generate_data(student_id))[index]
            texts = [it if isinstance(it, str) else f"{it:.3g}" for it in answers]
            path.write_text(answer_notebook(path, texts))
        report = assignment.grade_submissions(tmp_path / str(index))
        assert report.scores == dict.fromkeys(roster, report.max_score), report


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda it: it.write_notebooks("s1", "."), "list of student ids"),
        (lambda it: it.write_notebooks(["s1", " s1"], "."), "listed twice"),
        (lambda it: it.write_notebooks([7.0], "."), "leading zeros"),
        (lambda it: it.write_notebooks([""], "."), "empty"),
        (lambda it: it.write_notebooks(["s1"], __file__), "Cannot write"),
        (lambda it: it.add_question("?", answer="slop"), "Did you mean slope"),
        (lambda it: it.add_question("?", answer="slope", levl=0.9), "Did you mean level"),
        (lambda it: it.add_question("?", answer="residual", index=8), "no point 8"),
        (lambda it: it.add_question("?", answer="residual", point="A"), "use index="),
        (lambda it: it.add_question("?", answer="slope", points=-1), "0 or more"),
        (lambda it: it.grade_submissions("absent"), "neither a directory"),
        (lambda _: slr.Assignment("A", POPULATION).write_notebooks(["s"], "."), "no questions"),
        (lambda _: slr.Assignment("A", slr.datasets.five_points(), n=5), "less than"),
        (lambda _: slr.Assignment("A", POPULATION.replace(noise_sd=0)), "noise_sd"),
        (
            lambda _: slr.Assignment("A", slr.Dataset(range(9), range(9))).generate_data("s"),
            "scatter",
        ),
    ],
)
@pytest.mark.slow
def test_invalid_argument_raises_with_advice(assignment, call, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(slr.DataError, match=message):
        call(assignment)
    assert not list(tmp_path.iterdir())
