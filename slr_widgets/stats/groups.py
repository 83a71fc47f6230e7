"""A separate least-squares line for each group of a Dataset."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import NoLineError

from .fit import Fit, least_squares


def get_group_indices(groups: Sequence[str] | None) -> dict[str, np.ndarray]:
    """Return the indices of each group's points. A point whose group is empty belongs to none."""
    members = defaultdict(list)
    for index, name in enumerate(groups or ()):
        members[name].append(index)
    return {name: np.array(indices) for name, indices in members.items() if name}


def fit_groups(data: Dataset, members: Mapping[str, np.ndarray]) -> dict[str, Fit | None]:
    """Return each group's fit, or ``None`` where it has no line."""
    fits: dict[str, Fit | None] = {}
    for name, indices in members.items():
        try:
            fits[name] = least_squares(data.x[indices], data.y[indices])
        except NoLineError:
            fits[name] = None
    return fits


def is_slope_reversed(overall: Fit | None, groups: Iterable[Fit | None]) -> bool:
    """Return whether every group's slope has the sign opposite to the overall one's."""
    signs = [np.sign(fit.slope) if fit else 0 for fit in groups]
    opposite_sign = -np.sign(overall.slope) if overall else 0
    return bool(opposite_sign) and len(signs) > 1 and all(sign == opposite_sign for sign in signs)
