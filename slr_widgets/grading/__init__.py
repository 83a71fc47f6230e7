"""Grading of responses, with hints that name the likely misconception."""

from .checker import check
from .exercise import Exercise
from .verdict import Misconception, Verdict

__all__ = ["Exercise", "Misconception", "Verdict", "check"]
