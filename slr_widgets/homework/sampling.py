"""Each student's data. A change to any draw here makes issued notebooks impossible to grade."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import islice
from math import ceil, floor, log10

import numpy as np

from slr_widgets.canvas.ticks import choose_round_step, multiply_step
from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError
from slr_widgets.grading.answer_key import HINT_ONLY, AnswerKey
from slr_widgets.grading.checker import OPTIONS, build_keys
from slr_widgets.grading.rounding import get_digit_unit
from slr_widgets.simulation.population import Population
from slr_widgets.stats.fit import least_squares
from slr_widgets.stats.transforms import format_x_name

from .questions import AssignedQuestion
from .students import normalize_student_id

_MAX_DRAWS = 300
_MAX_USABLE_DRAWS = 40
_PROBE_COUNT = 9
_MIN_GRID_SIZE = 20

# For each question and misconception, how many of its values would pass for the right answer.
type Collisions = Counter[tuple[int, str]]


class Sampler:
    """Draws data on which every question has an answer that no misconception gives."""

    def __init__(
        self, source: Population | Dataset, n: int, seed: int, questions: Sequence[AssignedQuestion]
    ) -> None:
        self._source, self._n, self._seed = source, n, seed
        self._questions = [question for question in questions if question.is_statistic]
        # No redraw removes a collision that nearly all draws have, such as z for t at n = 500.
        probes = [counts for _, counts in islice(self._generate_draws(""), _PROBE_COUNT)]
        self._unavoidable = Counter(
            {name: sorted(it[name] for it in probes)[:2][-1] for name in set().union(*probes)}
        )

    def draw_data(self, student_id: str) -> Dataset:
        """Return the first draw with no avoidable collision, or else the one with the fewest."""
        candidates = []
        draws = self._generate_draws(normalize_student_id(student_id))
        for data, collisions in islice(draws, _MAX_USABLE_DRAWS):
            if not (avoidable := collisions - self._unavoidable):
                return data
            candidates.append((avoidable.total(), data))
        return min(candidates, key=lambda candidate: candidate[0])[1]

    def _generate_draws(self, student_id: str) -> Iterator[tuple[Dataset, Collisions]]:
        """Yield the draws that are not degenerate. Raise DataError if every one is."""
        errors = []
        for attempt in range(_MAX_DRAWS):
            digest = sha256(f"{self._seed} {attempt} {student_id}".encode()).digest()
            seed, source = int.from_bytes(digest[:7]), self._source
            if isinstance(source, Population):
                data = _sample_population(source, self._n, seed)
            else:
                data = _sample_dataset(source, self._n, seed)
            try:
                yield data, self._count_collisions(data)
            except DataError as error:
                errors.append(error)
        if len(errors) == _MAX_DRAWS:
            raise errors[0]

    def _count_collisions(self, data: Dataset) -> Collisions:
        fit = least_squares(data)
        if fit.is_exact or not fit.slope:
            raise DataError("The samples have no scatter, or no slope. Use a source with both.")
        collisions: Collisions = Counter()
        for question in self._questions:
            # Without the tolerance, so that the teacher can change it after issuing.
            options = {it: question.keywords.get(it) for it in OPTIONS if it != "tolerance"}
            key = build_keys([question.answer], fit, options)[question.answer]
            # Perfectly correlated ranks have a p-value, but no t from which a student can get it.
            if np.isnan(key.value).any() or (key.kind == "p_value" and key.undefined_reason):
                raise DataError(f"{question.answer} is undefined. {key.undefined_reason}")
            collisions.update((question.number, name) for name in _list_collisions(key))
        return collisions


@np.errstate(all="ignore")
def _list_collisions(key: AnswerKey) -> list[str]:
    """Return each misconception whose value, given to three digits, could be a sound answer."""
    margin = key.band + np.fmin(get_digit_unit(key.value, max(key.min_digits, 3)), key.max_error)
    return [
        name
        for name in key.misconceptions.keys() - HINT_ONLY
        for value in key.list_values(name)
        if np.all(np.abs(value - key.value) <= margin)
    ]


def _choose_indices(count: int, n: int, seed: int) -> list[int]:
    """Return `n` distinct indices below `count`, from the stream that NumPy keeps stable."""
    generator, indices = np.random.PCG64(seed), set[int]()
    while len(indices) < n:
        indices.add(int(generator.random_raw()) % count)
    return list(indices)


def _sample_population(population: Population, n: int, seed: int) -> Dataset:
    """x is drawn from a grid of round numbers, and y is rounded to within half the noise's SD."""
    low, high = population.x_range
    step = choose_round_step((high - low) / max(_MIN_GRID_SIZE, 2.5 * n))
    first, last = ceil(low / step - 1e-9), floor(high / step + 1e-9)
    indices = sorted(_choose_indices(last - first + 1, n, seed))
    x = [multiply_step(first + index, step) for index in indices]
    noise = "normal" if population.noise == "unequal" else population.noise
    standard = Population(intercept=0, slope=0, noise_sd=1, noise=noise)
    errors = standard.sample(n, seed=seed).y * population.compute_noise_sd(x)
    decimals = -floor(log10(population.noise_sd / 2))
    y = [round(value, decimals) + 0.0 for value in (population.line.predict(x) + errors).tolist()]
    labels = ("x_label", "y_label", "x_unit", "y_unit")
    return Dataset(x, y, **{label: getattr(population, label) for label in labels})


def _sample_dataset(data: Dataset, n: int, seed: int) -> Dataset:
    """Decimals beyond three digits of a column's range are rounded off. Dates become days."""
    indices = sorted(_choose_indices(data.n, n, seed), key=lambda index: (data.x[index], index))
    x, y = (
        [
            round(value, max(2 - floor(log10(high - low or 1)), 0))
            for value in values[indices].tolist()
        ]
        for values, (low, high) in ((data.x, data.x_extent), (data.y, data.y_extent))
    )
    return Dataset(
        x,
        y,
        x_label=format_x_name(data),
        y_label=data.y_label,
        x_unit=data.x_unit,
        y_unit=data.y_unit,
        x_levels=data.x_levels,
    )
