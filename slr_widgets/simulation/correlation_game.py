"""Guess the correlation: seeded datasets whose r is known exactly, and the score so far."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt

import numpy as np

from slr_widgets.data.arrays import FloatArray
from slr_widgets.data.dataset import Dataset
from slr_widgets.data.validation import validate_finite_number
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_count, format_number
from slr_widgets.stats.normal import compute_normal_quantiles

from .random_bits import Stream, convert_to_uniform

POINT_COUNT = 60
EXTENT = (0.0, 100.0)  # of both axes in every round, so that slopes can be compared


@dataclass(frozen=True)
class _RoundConfig:
    """The range of |r|, the fraction of each axis that the data spans, and the teaching text."""

    r_range: tuple[float, float]
    width: float = 0.8
    height: float = 0.8
    shape: str = "oval"
    lesson: str = ""


_ROUNDS = (
    _RoundConfig((0.55, 0.85)),
    _RoundConfig((0.1, 0.45)),
    _RoundConfig(
        (0.93, 0.99), height=0.22, lesson="A shallow line can be a tight one: r is not a slope."
    ),
    _RoundConfig((0.3, 0.7)),
    _RoundConfig(
        (0, 0.04), shape="arch", lesson="y depends on x, but r only measures a straight trend."
    ),
    _RoundConfig((0.8, 0.97)),
    _RoundConfig(
        (0.35, 0.55), width=0.2, lesson="A steep line can be a loose one: r is not a slope."
    ),
    _RoundConfig((0.6, 0.8), shape="outlier", lesson="Without the one far point, r would be 0."),
    _RoundConfig((0, 0.95)),
)


@dataclass(frozen=True)
class CorrelationGame:
    """The immutable state of a game.

    Examples
    --------
    >>> game = CorrelationGame(seed=1).with_guess(0.5)
    >>> game.guess, game.start_next_round().round, game.start_next_round().guess
    (0.5, 2, None)
    """

    seed: int
    round: int = 1
    guess: float | None = None
    absolute_errors: tuple[float, ...] = ()

    @property
    def r(self) -> float:
        """The correlation of this round's data. It has two decimals, so a guess can be exact."""
        low, high = self._config.r_range
        strength, sign = self._uniform[0]
        return round(float((low + strength * (high - low)) * np.sign(sign - 0.5)), 2) + 0.0

    @cached_property
    def data(self) -> Dataset:
        """This round's data."""
        config, r = self._config, self.r
        x, noise = compute_normal_quantiles(self._uniform[1:]).T
        if config.shape == "arch":
            x = self._uniform[1:, 0] - 0.5
            noise = 0.02 * noise - x * x
        x, y = _create_correlated_pair(x, noise, 0 if config.shape == "outlier" else r)
        if config.shape == "outlier":
            x, y = _create_correlated_pair(x[1:], y[1:], 0)
            # One point at (d, ±d) adds d²(n − 1)/n to each sum, where Sxx and Syy were 1.
            distance = sqrt(abs(r) / (1 - abs(r)) * POINT_COUNT / (POINT_COUNT - 1))
            x, y = np.append(x, distance), np.append(y, distance * np.sign(r))
        return Dataset(_scale_to_axis(x, config.width), _scale_to_axis(y, config.height))

    def with_guess(self, guess: float) -> CorrelationGame:
        guess = validate_finite_number(guess, "A guess at r")
        if not -1 <= guess <= 1:
            raise DataError(f"r is always from −1 to 1, so it cannot be {format_number(guess)}.")
        if self.guess is not None:
            raise DataError("This cloud's r is already in view. Go on to the next cloud.")
        return replace(
            self,
            guess=guess,
            absolute_errors=(*self.absolute_errors, round(abs(guess - self.r), 10)),
        )

    def start_next_round(self) -> CorrelationGame:
        return replace(self, round=self.round + 1, guess=None)

    @property
    def feedback(self) -> str:
        """The feedback on the guess, with the teaching text. Empty before the guess."""
        guess, r = self.guess, self.r
        if guess is None:
            return ""
        if self.absolute_errors[-1] <= 0.05:
            text = "Exactly right." if guess == r else "Very close."
        elif guess * r < 0 and abs(r) > 0.05:
            text = f"The sign is wrong: this cloud {'rises' if r > 0 else 'falls'} to the right."
        else:
            text = "Close, but the" if self.absolute_errors[-1] <= 0.15 else "The"
            text += f" straight trend is {'stronger' if abs(r) > abs(guess) else 'weaker'}"
            text += " than you guessed."
        return f"{text} {self._config.lesson}".strip()

    @property
    def score(self) -> str:
        if not self.absolute_errors:
            return ""
        average = sum(self.absolute_errors) / len(self.absolute_errors)
        round_count = format_count(len(self.absolute_errors), "cloud")
        return f"Your average miss over {round_count} is {average:.2f}."

    @property
    def _config(self) -> _RoundConfig:
        return _ROUNDS[(self.round - 1) % len(_ROUNDS)]

    @cached_property
    def _uniform(self) -> FloatArray:
        """Pairs of uniform variates: one that determines r, and one for each point."""
        size = 2 * (POINT_COUNT + 1)
        generator = Stream.CORRELATION_GAME.create_generator(self.seed).advance(self.round * size)
        return convert_to_uniform(generator.random_raw(size)).reshape(-1, 2)


def _create_correlated_pair(
    x: FloatArray, noise: FloatArray, r: float
) -> tuple[FloatArray, FloatArray]:
    """Return x and y with correlation `r`, each with mean 0 and a sum of squares of 1."""
    x, noise = x - x.mean(), noise - noise.mean()
    x /= np.linalg.norm(x)
    noise -= noise.dot(x) * x
    return x, r * x + sqrt(1 - r * r) * noise / np.linalg.norm(noise)


def _scale_to_axis(values: FloatArray, fraction: float) -> FloatArray:
    low, high = EXTENT
    centered = (values - values.min()) / np.ptp(values) - 0.5
    return low + (0.5 + fraction * centered) * (high - low)
