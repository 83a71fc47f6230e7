"""The least-squares calculation written out as it is done by hand."""

from .calculation import Derivation, by_hand
from .methods import METHODS
from .symbols import LETTERS

__all__ = ["LETTERS", "METHODS", "Derivation", "by_hand"]
