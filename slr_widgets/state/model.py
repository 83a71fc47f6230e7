"""The one piece of mutable state that linked widgets share."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any
from weakref import WeakMethod

import traitlets

from slr_widgets.data.dataset import Dataset
from slr_widgets.data.inputs import to_dataset
from slr_widgets.stats.line import Line

from .gesture import GestureContext
from .state import DataOrigin, InitialState, State

MAX_UNDO_STEPS = 1_000
MAX_UNDO_POINTS = 20_000_000  # about 320 MB, summed over the steps

Edit = Callable[[State], State]


class _DerivedTrait(traitlets.Any):
    """A trait that is read from the model's state, so that observers never see a partial edit."""

    def __init__(self, assign: Callable[[State, Any], State] | None = None) -> None:
        super().__init__(read_only=assign is None)
        self._assign = assign

    def get(self, obj: Any, cls: Any = None) -> Any:
        return getattr(obj.state, str(self.name))

    def set(self, obj: Any, value: Any) -> None:
        if assign := self._assign:
            obj.edit(lambda state: assign(state, value))


class RegressionModel(traitlets.HasTraits):
    """Data, its fit, the learner's own line and the selected point, with undo.

    Widgets made on one model move together. Observe ``data``, ``fit``, ``guess`` or
    ``selected`` with traitlets, or ``state`` for one notification per edit.

    Parameters
    ----------
    x, y, data
        Two sequences, a data frame and two of its column names, or a ``Dataset``. With none, a
        small made-up data set.

    Attributes
    ----------
    data : Dataset
        Assigning to it loads new data, to which ``reset`` then returns.
    fit : Fit or None
        ``None`` when no line exists.
    guess : Line or None
        The learner's own line.
    selected : int or None
        The index of the selected point. A point's name can be assigned too.
    at : float or None
        The x at which a prediction is asked for. Undo and reset leave it alone.

    Examples
    --------
    >>> model = RegressionModel([1, 2, 3], [2, 4, 6])
    >>> model.move_point(2, y=8)
    >>> model.fit.slope
    3.0
    """

    data = _DerivedTrait(lambda state, data: state.with_dataset(to_dataset(data)))
    fit = _DerivedTrait()
    guess = _DerivedTrait(State.with_guess)
    selected = _DerivedTrait(State.with_selected)
    at = _DerivedTrait(State.with_at)
    state = traitlets.Instance(State, read_only=True)

    def __init__(self, *args: Any, x: Any = None, y: Any = None, data: Any = None) -> None:
        super().__init__()
        has_data = any(value is not None for value in (*args, x, y, data))
        dataset = to_dataset(*args, x=x, y=y, data=data) if has_data else _create_example_data()
        self._undo_stack: list[State] = []
        self._redo_stack: list[State] = []
        self._lock = threading.RLock()  # JupyterLab can run callbacks beside a running cell
        self._undo_gesture: GestureContext | None = None
        self._gesture: GestureContext | None = None
        self.set_trait("state", InitialState(dataset).state)

    def move_point(self, i: int, x: Any = None, y: Any = None) -> None:
        """Move point ``i``. A coordinate that is not given keeps its value."""
        self.edit(lambda state: state.with_point_moved(i, x, y))

    def add_point(self, x: Any, y: Any) -> None:
        """Add a point after the others."""
        self.edit(lambda state: state.with_point_added(x, y))

    def remove_point(self, i: int) -> None:
        """Remove point ``i``."""
        self.edit(lambda state: state.without_point(i))

    def reset(self) -> None:
        """Return to the data as it was loaded. This too can be undone."""
        self.edit(State.without_edits)

    def undo(self) -> None:
        """Take back the last edit, if there is one. A whole drag is one edit."""
        self._restore_state(self._undo_stack, self._redo_stack)

    def redo(self) -> None:
        """Repeat the edit that was last undone, if there is one."""
        self._restore_state(self._redo_stack, self._undo_stack)

    @property
    def lock(self) -> AbstractContextManager[Any]:
        """While another thread holds this lock, edits wait."""
        return self._lock

    @property
    def gesture(self) -> GestureContext | None:
        """The drag that is in progress in any view, or ``None``."""
        return self._gesture

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_stack)

    def observe_weakly(self, method: Callable[[Any], object]) -> Callable[[], None]:
        """Observe ``state`` without keeping the object of `method` alive. Return the unobserver."""
        reference = WeakMethod(method)

        def stop_observing() -> None:
            self.unobserve(handle_change, "state")

        def handle_change(change: Any) -> None:
            bound_method = reference()
            stop_observing() if bound_method is None else bound_method(change)

        self.observe(handle_change, "state")
        return stop_observing

    def load_dataset(self, data: Dataset, origin: DataOrigin | None = None) -> None:
        """Replace the data and clear the undo history. Assigning to ``data`` keeps the history."""
        with self._lock:
            self._undo_stack.clear()
            self._redo_stack.clear()
            self._undo_gesture = None
            self._publish_state(self.state.with_dataset(data, origin), gesture=None)

    def start_guessing(self, first_guess: Line | None = None) -> None:
        """Give the learner a line of their own, now and in every state that undo can reach."""
        with self._lock:
            state = self.state.with_first_guess(first_guess)
            for states in (self._undo_stack, self._redo_stack):
                states[:] = [
                    old.with_first_guess(None if old.guess else first_guess) for old in states
                ]
            self._publish_state(state, gesture=None)

    def edit(
        self, change: Edit, *, gesture: GestureContext | None = None, finished: bool = False
    ) -> None:
        """Replace the state by ``change(state)``, atomically.

        Successive edits with the same ``gesture`` are one undo step, and views keep their axis
        limits until the edit that is ``finished``.
        """
        with self._lock:
            old = self.state
            new = change(old)
            if _is_undoable_change(old, new):
                if gesture is None or gesture is not self._undo_gesture:
                    self._push_undo(old)
                self._undo_gesture = gesture
            self._publish_state(new, None if finished else gesture)

    def _push_undo(self, state: State) -> None:
        self._redo_stack.clear()
        self._undo_stack.append(state.copy_without_cache())
        capacity = MAX_UNDO_POINTS
        for step_count, earlier in enumerate(reversed(self._undo_stack)):
            capacity -= earlier.data.n
            if step_count and (capacity < 0 or step_count == MAX_UNDO_STEPS):
                del self._undo_stack[:-step_count]
                break

    def _restore_state(self, source: list[State], destination: list[State]) -> None:
        with self._lock:
            if source:
                destination.append(self.state.copy_without_cache())
                self._undo_gesture = None
                self._publish_state(source.pop().with_at_from(self.state), gesture=None)

    def _publish_state(self, new: State, gesture: GestureContext | None) -> None:
        old = self.state
        if new is old and gesture is self._gesture:
            return
        self._gesture = gesture
        # Views must be notified of the end of a gesture even if its last edit changed nothing.
        self.set_trait("state", new.replace() if new is old else new)
        for name in ("data", "fit", "guess", "selected", "at"):
            before, after = getattr(old, name), getattr(new, name)
            if before is not after:
                change = {"name": name, "old": before, "new": after}
                self.notify_change(traitlets.Bunch(type="change", owner=self, **change))

    def __copy__(self) -> RegressionModel:
        """Return a model with the same state and its own history, which no widget follows."""
        duplicate = RegressionModel([], [])
        with self._lock:
            duplicate._undo_stack, duplicate._redo_stack = self._undo_stack[:], self._redo_stack[:]
            duplicate.set_trait("state", self.state.replace())
        return duplicate

    def __deepcopy__(self, memo: dict[int, Any]) -> RegressionModel:
        return self.__copy__()  # states are immutable

    def __repr__(self) -> str:
        return f"RegressionModel({self.state.format_repr_fields()})"


def _is_undoable_change(old: State, new: State) -> bool:
    return (
        (new.data is not old.data and new.data != old.data)
        or new.guess != old.guess
        or new.initial.origin is not old.initial.origin
    )


def to_model(*args: Any, x: Any = None, y: Any = None, data: Any = None) -> RegressionModel:
    """Return the argument if it is a model, its model if it is a widget, or else a new model."""
    arguments = [value for value in (*args, x, y, data) if value is not None]
    if len(arguments) == 1:
        # Look on the class first: a data frame may have a column called "model".
        shared = arguments[0].model if hasattr(type(arguments[0]), "model") else arguments[0]
        if isinstance(shared, RegressionModel):
            return shared
    return RegressionModel(*args, x=x, y=y, data=data)


def _create_example_data() -> Dataset:
    hours, scores = [1, 2, 3, 4, 5.5, 6.5, 8, 9], [52, 61, 54, 68, 63, 79, 73, 86]
    return Dataset(hours, scores, x_label="study time", x_unit="hours", y_label="score")
