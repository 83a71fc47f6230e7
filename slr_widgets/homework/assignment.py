"""`Assignment`: one set of questions, with different data for each student."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.inputs import to_dataset
from slr_widgets.data.validation import validate_finite_number, validate_integer
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count
from slr_widgets.simulation.population import Population
from slr_widgets.state.saved_work import has_saved_work

from .notebooks import compute_version_digest, encode_notebook
from .pages import encode_page, resolve_path, write_files
from .questions import AssignedQuestion, Version
from .report import GradeReport, Result
from .sampling import Sampler
from .students import (
    create_file_stem,
    create_slug,
    normalize_student_id,
    validate_roster,
    validate_student_id,
)
from .submissions import Submission, read_submissions
from .worksheets import build_key, build_worksheet

MAX_POINT_COUNT = 500
type PathLike = str | os.PathLike[str]


class Assignment:
    """Homework in which each student answers the same questions about different data.

    Nothing is stored: the same arguments and questions give the same data again, on any machine.

    Parameters
    ----------
    title : str
    source : Population or Dataset
        Each student gets a sample of it, in round numbers.
    n : int
        The number of points, from 3 to 500.
    seed : int
        With a student's id, it fixes their data.
    feedback : bool
        Whether notebooks show verdicts and hints, for practice. By default they only record.

    Examples
    --------
    >>> assignment = Assignment("Week 3", Population(intercept=40, slope=3, noise_sd=4), seed=1)
    >>> assignment.add_question("What is the slope?", answer="slope", points=2)
    >>> assignment.generate_data("s1234").n
    8
    """

    def __init__(
        self, title: str, source: Any, *, n: int = 8, seed: int = 0, feedback: bool = False
    ) -> None:
        if not (isinstance(title, str) and title.strip()):
            raise DataError(f'title must be text, such as "Week 3", not {title!r:.60}.')
        self._title, self._feedback = title.strip(), feedback
        self._source = source if isinstance(source, Population) else to_dataset(source)
        self._n = validate_integer(n, "n", 3, MAX_POINT_COUNT)
        self._seed = validate_integer(seed, "seed", 0, 2**128)
        if isinstance(self._source, Dataset) and self._n >= self._source.n:
            count = format_count(self._source.n, "point")
            raise DataError(f"n must be less than the source's {count}, so that samples differ.")
        if isinstance(self._source, Population) and not self._source.noise_sd:
            raise DataError("The population's noise_sd must be above 0.")
        self._questions: tuple[AssignedQuestion, ...] = ()
        self._sampler: Sampler | None = None

    def add_question(self, prompt: str, *, answer: Any, points: float = 1, **keywords: Any) -> None:
        """Add a question, with the keywords of `Question` except `data`.

        `answer` may also be a function from the student's Fit to a number, an interval or a
        choice. Add every question before issuing: versions are redrawn to suit them.
        """
        if validate_finite_number(points, "points") < 0:
            raise DataError(f"points must be 0 or more, not {points!r}.")
        if "data" in keywords or "point" in keywords:
            raise DataError("Each student has other points, so omit data=, and use index=.")
        if isinstance(choices := keywords.get("choices"), Iterable) and not isinstance(
            choices, str
        ):
            keywords["choices"] = dict(choices) if isinstance(choices, Mapping) else list(choices)
        question = AssignedQuestion(len(self._questions) + 1, str(prompt), answer, points, keywords)
        sampler = Sampler(self._source, self._n, self._seed, [question])
        question.create_exercise(sampler.draw_data(""))  # raises if the keywords are invalid
        self._questions, self._sampler = (*self._questions, question), None

    def generate_data(self, student_id: str | int) -> Dataset:
        """Return the data of one student."""
        student_id = validate_student_id(student_id)
        if self._sampler is None:
            self._sampler = Sampler(self._source, self._n, self._seed, self._questions)
        return self._sampler.draw_data(student_id)

    def write_notebooks(
        self,
        student_ids: Iterable[Any],
        output_directory: PathLike,
        *,
        feedback: bool | None = None,
    ) -> dict[str, Path]:
        """Write a notebook for each student, and return the paths by id.

        `feedback` overrides the constructor's. A notebook that holds responses is never replaced.
        """
        feedback = self._feedback if feedback is None else feedback
        versions = self._create_versions(student_ids, output_directory, ".ipynb")
        for path in filter(_has_responses, versions):
            raise DataError(f"{path} holds a student's work. Choose another output_directory.")
        write_files({path: encode_notebook(it, feedback=feedback) for path, it in versions.items()})
        return {version.student_id: path for path, version in versions.items()}

    def write_worksheets(
        self, student_ids: Iterable[Any], output_directory: PathLike
    ) -> dict[str, Path]:
        """Write an HTML worksheet for each student, and return the paths by id.

        ``TITLE.all.html`` holds every worksheet, for printing, and ``TITLE.key.html`` every key.
        """
        versions = self._create_versions(student_ids, output_directory, ".html")
        pages = {path: build_worksheet(version) for path, version in versions.items()}
        stem = resolve_path(output_directory) / (create_slug(self._title) or "homework")
        pages[stem.with_suffix(".all.html")] = list(pages.values())
        pages[stem.with_suffix(".key.html")] = map(build_key, versions.values())
        write_files({path: encode_page(self._title, body) for path, body in pages.items()})
        return {version.student_id: path for path, version in versions.items()}

    def grade_submissions(
        self, directory: PathLike, roster: Iterable[Any] | None = None
    ) -> GradeReport:
        """Grade the notebooks in a directory or a zip file, without executing them.

        With a `roster` of student ids, the report lists who is missing, and rejects other ids.
        """
        self._validate_has_questions()
        ids = (
            None
            if roster is None
            else {normalize_student_id(it): it for it in validate_roster(roster)}
        )
        versions: dict[str, Version] = {}
        files: dict[str, list[tuple[str, Submission]]] = {}
        rejected = []
        for name, submission in read_submissions(resolve_path(directory)):
            try:
                if isinstance(submission, DataError):
                    raise submission
                version = self._match_version(submission, ids)
            except DataError as error:
                rejected.append((name, str(error)))
                continue
            key = normalize_student_id(version.student_id)
            versions.setdefault(key, version)
            if earlier := files.setdefault(key, []):
                reason = f"Duplicate: {version.student_id} also sent {earlier[0][0]!r}."
                rejected.append((name, f"{reason} Responses that differ are flagged."))
            earlier.append((name, submission))
        order = sorted(versions) if ids is None else [key for key in ids if key in versions]
        graded = {versions[key].student_id: versions[key] for key in order}
        results = {versions[it].student_id: _grade_version(versions[it], files[it]) for it in order}
        missing = [student_id for key, student_id in (ids or {}).items() if key not in versions]
        return GradeReport(self._title, self._questions, graded, results, rejected, missing)

    def __repr__(self) -> str:
        questions = format_count(len(self._questions), "question")
        return f"Assignment({self._title!r}, n = {self._n}, {questions})"

    def _validate_has_questions(self) -> None:
        if not self._questions:
            raise DataError("The assignment has no questions. Call add_question first.")

    def _create_version(self, student_id: str) -> Version:
        return Version(self._title, student_id, self.generate_data(student_id), self._questions)

    def _create_versions(
        self, student_ids: Iterable[Any], output_directory: PathLike, suffix: str
    ) -> dict[Path, Version]:
        self._validate_has_questions()
        directory = resolve_path(output_directory)
        return {
            directory / (create_file_stem(self._title, it) + suffix): self._create_version(it)
            for it in validate_roster(student_ids)
        }

    def _match_version(self, submission: Submission, roster: Mapping[str, str] | None) -> Version:
        """Regenerate the version that `submission` answers. Raise DataError if it is another's."""
        student_id = submission.student_id
        if submission.title != self._title:
            raise DataError(f"Foreign: it belongs to the assignment {submission.title!r:.60}.")
        if roster is not None and normalize_student_id(student_id) not in roster:
            raise DataError(f"Foreign: the student id {student_id!r} is not on the roster.")
        version = self._create_version(
            (roster or {}).get(normalize_student_id(student_id), student_id)
        )
        if submission.digest != compute_version_digest(version):
            raise DataError(
                f"Foreign: its data or prompts are not those of {student_id!r}. Either its id was "
                "edited, or the source, n, seed or questions have changed since it was issued."
            )
        return version


def _grade_version(version: Version, files: list[tuple[str, Submission]]) -> list[Result]:
    results = []
    for question in version.questions:
        texts = (text for _, it in files for text in it.responses.get(question.identifier, ()))
        distinct = list(dict.fromkeys(filter(None, map(str.strip, texts))))
        results.append(Result.from_responses(question, version, distinct))
    return results


def _has_responses(path: Path) -> bool:
    with suppress(OSError, ValueError):
        return has_saved_work(json.loads(path.read_bytes()))
    return False
