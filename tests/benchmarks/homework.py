"""Issuing and grading homework. The time must grow no faster than the class."""

import tempfile
from pathlib import Path
from time import perf_counter

from support.homework import answer_notebook, create_assignment

from .row import Row

RESPONSES = ("1.82", "0.85", "-2.4", "1.1 to 2.5", "Unknown")


def measure_class(student_count):
    """Return the seconds that each step takes for a class with five questions."""
    roster, seconds = [f"s{index}" for index in range(student_count)], {}
    with tempfile.TemporaryDirectory() as directory:
        start = perf_counter()
        paths = create_assignment().write_notebooks(roster, directory)
        seconds["Issue notebooks"] = perf_counter() - start
        for path in paths.values():
            path.write_text(answer_notebook(path, RESPONSES))
        start = perf_counter()
        report = create_assignment().grade_submissions(directory, roster)
        report.to_csv(Path(directory, "grades.csv"))
        seconds["Grade notebooks"] = perf_counter() - start
        assert len(report.scores) == student_count
    return seconds


def generate_rows():
    measure_class(2)  # imports
    small, large = measure_class(120), measure_class(1_200)
    for step, seconds in large.items():
        yield Row(f"{step}, 1,200 students", seconds, "itself, 120 students", small[step], 10)
