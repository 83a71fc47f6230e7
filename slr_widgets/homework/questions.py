"""A question of an assignment, which becomes an Exercise once a student's data is known."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.numbers import format_number
from slr_widgets.formatting.report import Table
from slr_widgets.grading import Exercise
from slr_widgets.stats.fit import least_squares


@dataclass(frozen=True)
class AssignedQuestion:
    number: int  # from 1
    prompt: str
    answer: Any
    points: float
    keywords: Mapping[str, Any]

    @property
    def identifier(self) -> str:
        """The key under which a notebook stores the response."""
        return f"q{self.number}"

    @property
    def heading(self) -> str:
        points = "1 point" if self.points == 1 else f"{format_number(self.points)} points"
        return f"{self.number}. {self.prompt} ({points})"

    @property
    def is_statistic(self) -> bool:
        is_name = isinstance(self.answer, str) and self.answer.isidentifier()
        return is_name and self.keywords.get("choices") is None

    def get_answer(self, data: Dataset) -> Any:
        """Return the `answer` of this student's Question."""
        return self.answer(least_squares(data)) if callable(self.answer) else self.answer

    def create_exercise(self, data: Dataset) -> Exercise:
        keywords = {**self.keywords, "data": data if self.is_statistic else None}
        return Exercise(self.prompt, answer=self.get_answer(data), **keywords)


@dataclass(frozen=True)
class Version:
    """One student's copy of an assignment."""

    title: str
    student_id: str
    data: Dataset
    questions: tuple[AssignedQuestion, ...]

    INSTRUCTIONS = (
        "Each student has different data. Keep four or more digits as you work. Give answers to at "
        "least three significant digits, and totals in full."
    )

    def create_table(self) -> Table:
        """Return the data, with every digit, and its points numbered from 1."""
        data = self.data
        rows = []
        for index, (x, y) in enumerate(zip(data.x.tolist(), data.y.tolist(), strict=True)):
            level = f" ({data.format_x(x)})" if data.x_levels else ""
            rows.append((str(index + 1), format_number(x, 17) + level, format_number(y, 17)))
        titles = (
            axis if title == axis else f"{axis}: {title}"
            for axis, title in (("x", data.x_title), ("y", data.y_title))
        )
        return Table(("Point", *titles), tuple(rows))
