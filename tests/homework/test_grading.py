"""Grading of submissions, and the report."""

import csv
import json
import zipfile
from collections import Counter
from io import BytesIO
from random import Random

import pytest
from bs4 import BeautifulSoup
from scipy import stats

import slr_widgets as slr
from slr_widgets.homework.submissions import MAX_FILE_BYTES, Submission, read_submissions
from support.homework import answer_notebook, create_assignment

POINTS = (2, 1, 1, 3, 1)


@pytest.fixture(scope="module")
def assignment():
    return create_assignment()


@pytest.fixture(scope="module")
def notebooks(assignment, tmp_path_factory):
    return assignment.write_notebooks(["007", "=ann", "zoë"], tmp_path_factory.mktemp("issued"))


def list_responses(data):
    """For each question, the response of each misconception, and of None for the right method."""
    b, a, r, _, se = stats.linregress(data.x, data.y)
    residual, t = data.y[2] - a - b * data.x[2], stats.t.ppf(0.975, 6)
    return [
        {
            None: f"{b:.3g}",
            "intercept_for_slope": f"{a:.3g}",
            "swapped_x_and_y": f"{r * r / b:.4g}",
        },
        {None: f"{100 * r * r:.1f}%", "r_for_r_squared": f"{r:.3f}"},
        {None: f"{residual:.2f} marks".replace(".", ","), "reversed_residual": f"{-residual:.3g}"},
        {None: f"({b - t * se:.3g}, {b + t * se:.3g})", "z_for_t": f"{b:.3f} ± {1.96 * se:.3f}"},
        {None: "Unknown", "choice:Yes": "Yes"},
    ]


def answer_correctly(assignment, notebooks, student_id):
    responses = list_responses(assignment.generate_data(student_id))
    return answer_notebook(notebooks[student_id], [it[None] for it in responses])


def create_zip(members):
    with zipfile.ZipFile(buffer := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.slow
def test_simulated_class_gets_exactly_the_expected_scores_and_counts(assignment, tmp_path):
    patterns = ("{:05}", "{}", "pupil{}@example.edu", "Zoë-{}", "zoë-{}", "2027/B/{}")
    roster = [pattern.format(index) for index in range(20) for pattern in patterns]
    rng, members, expected_scores, expected_counts = Random(1), {}, {}, Counter()
    paths = assignment.write_notebooks(roster, tmp_path / "issued")
    for index, (student_id, path) in enumerate(paths.items()):
        texts, expected_scores[student_id] = [], 0
        for number, responses in enumerate(list_responses(assignment.generate_data(student_id)), 1):
            method = rng.choice([None, None, "blank", *responses])
            texts.append(responses.get(method))
            expected_scores[student_id] += POINTS[number - 1] * (method is None)
            expected_counts[number, method] += method not in (None, "blank")
        members[f"Student {index}_assignsubmission_file/homework (1).ipynb"] = answer_notebook(
            path, texts
        )
    (tmp_path / "export.zip").write_bytes(create_zip(members))

    report = create_assignment().grade_submissions(tmp_path / "export.zip", [*roster, "absent"])

    assert report.scores == expected_scores
    assert report.misconception_counts == +expected_counts
    assert (report.flagged, report.rejected, report.missing) == ([], [], ["absent"])


@pytest.mark.slow
def test_each_bad_file_is_listed_and_stops_nothing(assignment, notebooks, tmp_path):
    good = answer_correctly(assignment, notebooks, "007")
    others = [create_assignment("Week 4"), create_assignment(seed=1), assignment]
    foreign = [
        it.write_notebooks([name], tmp_path / "other")[name].read_text()
        for it, name in zip(others, ["007", "zoë", "visitor"], strict=True)
    ]
    members = {
        "a renamed.txt": good.encode("utf-8-sig"),
        "b copy.ipynb": good,
        "broken.zip": b"PK\3\4",
        "deep.ipynb": "[" * 100_000,
        "edited id.ipynb": good.replace('"student_id": "007"', '"student_id": "=ann"'),
        "empty.ipynb": "",
        "huge.ipynb": b" " * (MAX_FILE_BYTES + 1),
        "lesson.ipynb": '{"cells": [], "metadata": {}}',
        "newer.ipynb": good.replace('"version": 1', '"version": 2'),
        "other assignment.ipynb": foreign[0],
        "other seed.ipynb": foreign[1],
        "truncated.ipynb": good[:500],
        "visitor.ipynb": foreign[2],
        "zipped.zip": create_zip({"work/a.ipynb": answer_correctly(assignment, notebooks, "zoë")}),
        "__MACOSX/._a": b"\0",
        ".ipynb_checkpoints/a.ipynb": good,
    }
    (tmp_path / "export.zip").write_bytes(create_zip(members))
    zipfile.ZipFile(tmp_path / "export.zip").extractall(tmp_path / "export")
    for path in (tmp_path / "export.zip", tmp_path / "export"):
        report = assignment.grade_submissions(path, ["007", "=ann", "zoë"])
        assert (report.scores, report.missing) == ({"007": 8, "zoë": 8}, ["=ann"])
        kinds = " ".join(
            f"{name.split()[0].split('.')[0]}={reason[0]}" for name, reason in report.rejected
        )
        assert kinds == (
            "b=D broken=C deep=C edited=F empty=C huge=O lesson=F newer=C other=F other=F "
            "truncated=C visitor=F"
        )
        assert "Foreign: the student id 'visitor' is not on the roster." in repr(report)


def test_source_outputs_and_claimed_verdicts_are_ignored(assignment, notebooks, tmp_path):
    notebook = json.loads(answer_notebook(notebooks["007"], ["1", "open('executed', 'w')"]))
    for cell in notebook["cells"]:
        cell["source"] = (
            f"open({str(tmp_path / 'executed')!r}, 'w'); data = slr.Dataset([0, 1], [0, 1])"
        )
        cell["metadata"] |= {"points": 100, "verdict": "correct"}
    (tmp_path / "a.ipynb").write_text(json.dumps(notebook))
    assert assignment.grade_submissions(tmp_path).scores == {"007": 0}
    assert not (tmp_path / "executed").exists()


def test_copies_are_merged_and_a_conflict_is_flagged(assignment, notebooks, tmp_path):
    (tmp_path / "a.ipynb").write_text(notebooks["007"].read_text())
    (tmp_path / "b.ipynb").write_text(answer_correctly(assignment, notebooks, "007"))
    (tmp_path / "c.ipynb").write_text(answer_notebook(notebooks["007"], ["99"]))
    report = assignment.grade_submissions(tmp_path)
    assert report.scores == {"007": 6}
    assert [it[:2] for it in report.flagged] == [("007", 1)]


def test_points_and_tolerance_can_change_after_issuing(tmp_path):
    def create_version(**keywords):
        assignment = slr.Assignment("A", slr.datasets.cars())
        assignment.add_question("Intercept?", answer="intercept", **keywords)
        return assignment

    path = create_version().write_notebooks(["s"], tmp_path)["s"]
    data = create_version().generate_data("s")
    path.write_text(answer_notebook(path, [str(stats.linregress(data.x, data.y).intercept + 0.9)]))
    assert create_version().grade_submissions(tmp_path).scores == {"s": 0}
    assert create_version(points=3, tolerance=1).grade_submissions(tmp_path).scores == {"s": 3}


def test_report_flags_unparsable_response_and_keeps_text_as_text(assignment, notebooks, tmp_path):
    texts = ['=HYPERLINK("a");=1', "3/7", "<script>\ud800\x1b", None, "Yes"]
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a").write_text(answer_notebook(notebooks["=ann"], texts))
    (tmp_path / "in" / "b").write_text(answer_correctly(assignment, notebooks, "007"))
    report = assignment.grade_submissions(tmp_path / "in", ["=ann", "007", "zoë"])
    assert [it[:2] for it in report.flagged] == [("=ann", 1), ("=ann", 3)]
    assert report.success_rates == dict.fromkeys(range(1, 6), 0.5)
    assert "Chose “Yes”" in repr(report) and "\x1b" not in repr(report)
    assert "<script>" not in report._repr_html_().encode().decode()

    report.set_points("=ann", 1, 1.5)
    with pytest.raises(slr.DataError, match="from 0 to 2"):
        report.set_points("=ann", 1, 3)
    report.to_csv(tmp_path / "grades.csv")
    ann, complete, absent = csv.DictReader(
        (tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()
    )
    assert list(ann.values())[:9] == [
        *("'=ann", "1.5", "8", "review", "1.5", f"'{texts[0]}", "", "0", "'3/7"),
    ]
    assert (ann["q3_points"], ann["q4_points"], ann["q5_misconception"]) == ("", "0", "choice:Yes")
    assert list(complete.values())[:4] == ["007", "8", "8", "graded"]
    assert list(absent.values())[:4] == ["zoë", "", "8", "missing"]

    page = BeautifulSoup(
        report.write_feedback(tmp_path / "out")["=ann"].read_bytes(), "html.parser"
    )
    assert not page.select("script")
    for text in (
        "1.5 out of 8",
        "Your teacher will review",
        "You gave no answer",
        "Answer: Unknown",
    ):
        assert text in page.text


def test_fuzzed_files_are_read_or_rejected(assignment, notebooks, tmp_path):
    rng, text = Random(2), answer_correctly(assignment, notebooks, "007")
    replacements = [None, 1, True, "", "q1", "\ud800", [], {}, [[]], {"version": 1}, float("nan")]

    def replace_random_node(node):
        key = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if isinstance(node[key], dict | list) and node[key] and rng.random() < 0.8:
            return replace_random_node(node[key])
        node[key] = rng.choice(replacements)

    archive = create_zip({"a.ipynb": text})
    for index in range(150):
        replace_random_node(notebook := json.loads(text))
        (tmp_path / f"{index}.ipynb").write_text(json.dumps(notebook))
        corrupt_bytes = bytearray(archive)
        corrupt_bytes[rng.choice([rng.randrange(40), -rng.randrange(80), 99])] = rng.randrange(256)
        (tmp_path / f"{index}.zip").write_bytes(corrupt_bytes)
    results = list(read_submissions(tmp_path))
    assert len({name.split("/")[0] for name, _ in results}) == 300
    assert 60 < sum(isinstance(it, Submission) for _, it in results) < 240
    for index in range(150):
        try:
            assert len(list(read_submissions(tmp_path / f"{index}.zip"))) <= 1
        except slr.DataError as error:
            assert "readable zip" in str(error)
