"""Homework: data for each student, notebooks, worksheets and a grade report."""

from .assignment import Assignment
from .report import GradeReport

__all__ = ["Assignment", "GradeReport"]
