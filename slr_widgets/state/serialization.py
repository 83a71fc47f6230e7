"""Converts a learner's edits of a `State` to JSON values and back. Loaded values are untrusted."""

import hashlib
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from slr_widgets.data.arrays import MAX_MAGNITUDE
from slr_widgets.errors import DataError
from slr_widgets.stats.line import Line

from .state import InitialState, State

MAX_POINT_EDITS = 5_000  # bounds the time that a restore can take

_data_digests: WeakKeyDictionary[InitialState, str] = WeakKeyDictionary()


def compute_data_digest(initial: InitialState) -> str:
    """Return a digest of the x and y values of `initial`. Labels do not affect it."""
    if initial not in _data_digests:
        digest = hashlib.sha256(initial.data.x.tobytes())
        digest.update(initial.data.y.tobytes())
        _data_digests[initial] = digest.hexdigest()[:16]
    return _data_digests[initial]


def dump_points(state: State) -> dict[str, Any] | None:
    """Return how the points differ from the initial data, or None if they do not.

    The size depends on the number of edits, not on the number of points. Raise DataError if it
    exceeds `MAX_POINT_EDITS`.
    """
    data, initial_data = state.data, state.initial.data
    if data is initial_data:
        return None
    added_count = data.n + len(state.removed) - initial_data.n
    _validate_edit_count(added_count + len(state.removed))
    # An added point starts as NaN, which differs from every coordinate.
    x, y = (np.append(it, np.full(added_count, np.nan)) for it in (initial_data.x, initial_data.y))
    for index in state.removed:
        x, y = np.delete(x, index), np.delete(y, index)
    indices = np.flatnonzero((x != data.x) | (y != data.y)).tolist()
    _validate_edit_count(len(indices))
    if not indices and data.n == initial_data.n:
        return None
    return {
        "data_digest": compute_data_digest(state.initial),
        "added_count": added_count,
        "removed": list(state.removed),
        "moved": [[index, float(data.x[index]), float(data.y[index])] for index in indices],
    }


def load_points(state: State, saved: object) -> State:
    """Return `state` with the points from `dump_points`. Raise DataError if `saved` is invalid."""
    edited = state.initial.state
    match saved:
        case None:
            pass
        case {
            "data_digest": data_digest,
            "added_count": int(added_count),
            "removed": list(removed),
            "moved": list(moved),
        } if data_digest == compute_data_digest(state.initial):
            _validate_edit_count(added_count, added_count + len(removed), len(moved))
            edited = _replay_edits(edited, added_count, removed, moved)
        case _:
            raise DataError("The saved points are malformed, or belong to other data.")
    selected = None if state.selected is None else edited.map_index_from(state, state.selected)
    if selected is not None and selected >= edited.data.n:
        selected = None
    return state.replace(data=edited.data, removed=edited.removed, selected=selected)


def _replay_edits(state: State, added_count: int, removed: list[Any], moved: list[Any]) -> State:
    # Points are added at the end, so adding them all first changes no removed point's index.
    is_placeholder = [False] * state.data.n + [True] * added_count
    for _ in range(added_count):
        state = state.with_point_added(0.0, 0.0)
    for index in removed:
        state = state.without_point(_parse_index(index))
        del is_placeholder[index]
    for point in moved:
        if not (isinstance(point, list) and len(point) == 3):
            raise DataError("A saved point must be [index, x, y].")
        index, x, y = point
        state = state.with_point_moved(_parse_index(index), _parse_float(x), _parse_float(y))
        is_placeholder[index] = False
    if any(is_placeholder):
        raise DataError("A saved point that was added has no coordinates.")
    return state


def dump_guess(state: State) -> dict[str, float] | None:
    """Return the coefficients of the learner's line, or None if it is absent or unmoved."""
    guess = state.guess
    if guess is None or guess == state.first_guess:
        return None
    return {"intercept": float(guess.intercept), "slope": float(guess.slope)}


def load_guess(state: State, saved: object) -> State:
    """Return `state` with the line from `dump_guess`. Raise DataError if `saved` is invalid."""
    match saved:
        case None:
            return state.with_guess(state.first_guess)
        case {"intercept": intercept, "slope": slope}:
            return state.with_guess(
                Line(intercept=_parse_float(intercept), slope=_parse_float(slope))
            )
    raise DataError("A saved line must have an intercept and a slope.")


def dump_at(state: State) -> float | None:
    """Return the x of the requested prediction."""
    return state.at


def load_at(state: State, saved: object) -> State:
    """Return `state` with the x from `dump_at`. Raise DataError if `saved` is invalid."""
    return state.with_at(None if saved is None else _parse_float(saved))


def _parse_float(value: object) -> float:
    """Return a JSON number as a float. Raise DataError unless it is within ±`MAX_MAGNITUDE`."""
    if isinstance(value, int | float) and type(value) is not bool and abs(value) <= MAX_MAGNITUDE:
        return float(value)
    raise DataError(f"A saved number must be within ±{MAX_MAGNITUDE:g}.")


def _parse_index(value: object) -> int:
    if type(value) is not int or value < 0:
        raise DataError("A saved index must be a non-negative integer.")
    return value


def _validate_edit_count(*counts: int) -> None:
    if not all(0 <= count <= MAX_POINT_EDITS for count in counts):
        raise DataError(f"At most {MAX_POINT_EDITS:,} edited points can be saved.")
