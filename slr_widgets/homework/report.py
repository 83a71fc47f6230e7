"""The grades of a class: a summary to display, a CSV file and a feedback page for each student."""

import csv
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from io import StringIO
from pathlib import Path

from slr_widgets.data.validation import validate_finite_number, validate_integer
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count, format_number, format_percent
from slr_widgets.formatting.report import Report, Table
from slr_widgets.grading import Verdict
from slr_widgets.io.files import write_file
from slr_widgets.io.metadata import escape_formula
from slr_widgets.widgets.base.markup import Node

from .pages import encode_page, resolve_path, write_files
from .questions import AssignedQuestion, Version
from .solutions import format_answer, list_working_steps
from .students import create_file_stem
from .worksheets import build_article, build_data_display, build_section

_MAX_LISTED_MISCONCEPTIONS = 10
_MAX_CELL_LENGTH = 60
_CONFLICT = "There are different responses, in copies of the cell or of the file."


@dataclass(frozen=True)
class Result:
    """One student's response to one question. `points` is None until the teacher reviews it."""

    response: str
    verdict: Verdict
    points: float | None

    @classmethod
    def from_responses(
        cls, question: AssignedQuestion, version: Version, texts: Sequence[str]
    ) -> Result:
        if len(texts) > 1:
            return cls(" | ".join(texts), Verdict("unclear", _CONFLICT), None)
        verdict = question.create_exercise(version.data).grade(response := "".join(texts))
        return cls(
            response,
            verdict,
            None if verdict.status == "unclear" else question.points * verdict.correct,
        )


@dataclass(repr=False)
class GradeReport:
    """The result of `Assignment.grade_submissions`. It displays a summary of the class.

    Attributes
    ----------
    results : dict of str to list of Result
        For each student, each question's `response`, `verdict` and `points`.
    rejected : list of (str, str)
        Each file that was not graded, or was a duplicate, with the reason.
    missing : list of str
        The students on the roster who have no graded file.
    """

    title: str
    questions: tuple[AssignedQuestion, ...]
    versions: dict[str, Version]
    results: dict[str, list[Result]]
    rejected: list[tuple[str, str]]
    missing: list[str]

    @property
    def max_score(self) -> float:
        """The points for all the questions."""
        return sum(question.points for question in self.questions)

    @property
    def scores(self) -> dict[str, float]:
        """Each student's points. A response that is in `flagged` has earned none yet."""
        return {it: sum(result.points or 0 for result in self.results[it]) for it in self.results}

    @property
    def flagged(self) -> list[tuple[str, int, str, str]]:
        """The responses to review, as (student id, question number, response, reason)."""
        return [
            (student_id, number, result.response, result.verdict.hint)
            for student_id, number, result in self._iterate_results()
            if result.points is None
        ]

    @property
    def success_rates(self) -> dict[int, float]:
        """For each question number, the fraction of graded students who answered correctly."""
        counts = Counter(number for _, number, it in self._iterate_results() if it.verdict)
        return {it.number: counts[it.number] / (len(self.results) or 1) for it in self.questions}

    @property
    def misconception_counts(self) -> Counter[tuple[int, str]]:
        """How many students showed each (question number, misconception identifier)."""
        return Counter(
            (number, result.verdict.misconception.identifier)
            for _, number, result in self._iterate_results()
            if result.verdict.misconception
        )

    def set_points(self, student_id: str, question_number: int, points: float) -> None:
        """Give `points` for one response, to settle a flag or to award partial credit."""
        if student_id not in self.results:
            raise DataError(f"No graded submission has the student id {student_id!r}.")
        index = validate_integer(question_number, "question_number", 1, len(self.questions)) - 1
        maximum, result = self.questions[index].points, self.results[student_id][index]
        if not 0 <= validate_finite_number(points, "points") <= maximum:
            raise DataError(f"points must be from 0 to {maximum:g}, not {points!r}.")
        verdict = result.verdict
        if points == maximum:
            verdict = Verdict("correct")
        elif verdict.status != "wrong":
            verdict = Verdict("wrong", "Your teacher marked this answer.")
        self.results[student_id][index] = replace(result, verdict=verdict, points=points)

    def to_csv(self, path: str | os.PathLike[str]) -> None:
        """Save a row for each student. Points are blank where a response awaits review."""
        headings = ["student_id", "score", "max_score", "status"]
        for question in self.questions:
            headings += [
                f"{question.identifier}_{it}" for it in ("points", "response", "misconception")
            ]
        rows, scores = [headings], self.scores
        for student_id, results in self.results.items():
            status = "review" if any(it.points is None for it in results) else "graded"
            row = [
                escape_formula(student_id),
                f"{scores[student_id]:g}",
                f"{self.max_score:g}",
                status,
            ]
            for result in results:
                misconception = result.verdict.misconception
                row.append("" if result.points is None else f"{result.points:g}")
                # The apostrophe stops a spreadsheet from reading a formula, or 3/7 as a date.
                row.append(result.response and f"'{result.response}")
                row.append(misconception.identifier if misconception else "")
            rows.append(row)
        for student_id in self.missing:
            row = [escape_formula(student_id), "", f"{self.max_score:g}", "missing"]
            rows.append(row + [""] * (len(headings) - len(row)))
        # Quotes keep a response whole in a spreadsheet that also splits at semicolons or tabs.
        csv.writer(text := StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
        encoding = "ascii" if text.getvalue().isascii() else "utf-8-sig"  # for Excel
        write_file(Path(path), text.getvalue().encode(encoding, errors="replace"))

    def write_feedback(self, output_directory: str | os.PathLike[str]) -> dict[str, Path]:
        """Write each student a page of marks, hints and answers. Return the paths, by id."""
        directory, scores, paths, contents = resolve_path(output_directory), self.scores, {}, {}
        for student_id, version in self.versions.items():
            score = f"{format_number(scores[student_id])} out of {format_number(self.max_score)}"
            results = zip(self.questions, self.results[student_id], strict=True)
            sections = [_build_feedback(question, it, version) for question, it in results]
            body = t"<h2>Score: {score}</h2>{build_data_display(version)}{sections}"
            path = directory / f"{create_file_stem(self.title, student_id)}.feedback.html"
            paths[student_id], heading = path, f"Feedback: {self.title}"
            contents[path] = encode_page(heading, build_article(version, heading, body))
        write_files(contents)
        return paths

    def __repr__(self) -> str:
        return str(self._create_report())

    def _repr_html_(self) -> str:
        return self._create_report().to_html()

    def _iterate_results(self) -> Iterator[tuple[str, int, Result]]:
        for student_id, results in self.results.items():
            yield from ((student_id, number, it) for number, it in enumerate(results, 1))

    def _create_report(self) -> Report:
        heading = f"{self.title}: {format_count(len(self.results), 'submission')} graded"
        if self.results:
            mean = sum(self.scores.values()) / len(self.results)
            heading += f", mean score {format_number(mean, 3)} of {format_number(self.max_score)}"
        rates = [format_percent(rate, 3) for rate in self.success_rates.values()]
        misconceptions = Counter(
            (result.verdict.misconception.description, number)
            for _, number, result in self._iterate_results()
            if result.verdict.misconception
        ).most_common(_MAX_LISTED_MISCONCEPTIONS)
        tables: dict[tuple[str, ...], list[tuple[object, ...]]] = {
            ("Question", "Correct"): [
                (_shorten_text(it.heading), rates[it.number - 1]) for it in self.questions
            ],
            ("Misconception", "Question", "Students"): [
                (_shorten_text(text), number, count) for (text, number), count in misconceptions
            ],
        }
        parts: list[Table | str] = [
            Table(headings, tuple(tuple(map(str, row)) for row in rows))
            for headings, rows in tables.items()
            if rows
        ]
        parts += [
            f"Review {student_id}, question {number}: “{_shorten_text(response)}”. {reason}"
            for student_id, number, response, reason in self.flagged
        ]
        parts += [f"File {_escape_unprintable(name)}: {reason}" for name, reason in self.rejected]
        if self.missing:
            parts.append(f"Missing: {', '.join(self.missing)}")
        return Report(heading, tuple(parts))


def _build_feedback(question: AssignedQuestion, result: Result, version: Version) -> Node:
    exercise, points = question.create_exercise(version.data), result.points
    mark = (
        "Your teacher will review this." if points is None else f"Points: {format_number(points)}."
    )
    lines = [f"You answered: {result.response}" if result.response else "You gave no answer."]
    lines.append(f"{'✓' if result.verdict else '?' if points is None else '✗'} {mark}")
    if not result.verdict:
        lines[-1] += f" {result.verdict.hint}" if result.response else ""
        lines += [f"Answer: {format_answer(exercise)}", *list_working_steps(exercise, version.data)]
    paragraphs = [t"<p>{line}</p>" for line in lines]
    return build_section(question, paragraphs)


def _shorten_text(text: str) -> str:
    text = _escape_unprintable(" ".join(text.split()))
    return text if len(text) <= _MAX_CELL_LENGTH else f"{text[: _MAX_CELL_LENGTH - 1]}…"


def _escape_unprintable(text: str) -> str:
    """Keep a student's control characters and lone surrogates out of the teacher's terminal."""
    return text if text.isprintable() else repr(text)[1:-1]
