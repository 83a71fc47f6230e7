"""Widgets that take a response: `Question` grades it, and `ResponseBox` only saves it."""

from .response_box import ResponseBox as ResponseBox
from .widget import Question as Question
