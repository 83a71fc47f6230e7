"""The status of each exercise that this kernel has run, for the Progress widget."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakMethod

from .cell_execution import CellExecution, Client, add_finish_listener, get_cell_execution

NOT_RUN_STATUS = "not run"
_CHECK_LABEL = "Code cell"


@dataclass(eq=False)
class ExerciseRecord:
    """An exercise's label, and the status of its verdict or `NOT_RUN_STATUS`."""

    label: str
    status: str
    is_check: bool = False


class ExerciseLog:
    """Holds the exercises of each cell's latest execution."""

    def __init__(self) -> None:
        self._records_by_cell: dict[str, list[ExerciseRecord]] = {}
        self._message_id = ""  # of the last execution that was seen
        self._client: Client | None = None
        self._observers: list[WeakMethod[Callable[[], None]]] = []
        add_finish_listener(self._handle_cell_finished)

    def add_question(self, label: str, status: str) -> ExerciseRecord:
        """Add a question to the executing cell. Outside a cell the record is not listed."""
        record = ExerciseRecord(label, status)
        self._get_cell_records().append(record)
        return record

    def add_check(self, statistic_names: list[str], status: str) -> None:
        """Record a call of `check`. A cell counts once, with the status of its last call."""
        records = self._get_cell_records()
        label = f"{_CHECK_LABEL}: {', '.join(statistic_names)}"
        records[:] = [record for record in records if not record.is_check]
        records.append(ExerciseRecord(label, status, is_check=True))

    def update_status(self, record: ExerciseRecord, status: str) -> None:
        if record.status != status:
            record.status = status
            self._notify_observers()

    def get_records(self) -> list[ExerciseRecord]:
        """Return the exercises in notebook order, or in execution order without the extension."""
        client = self._client
        records = []
        for cell_id in client.cell_ids if client else list(self._records_by_cell):
            cell_records = self._records_by_cell.get(cell_id, [])
            if not cell_records and client and cell_id in client.check_cell_ids:
                cell_records = [ExerciseRecord(_CHECK_LABEL, NOT_RUN_STATUS, is_check=True)]
            records += cell_records
        return records

    def add_observer(self, method: Callable[[], None]) -> None:
        """Call the bound `method` after each change, for as long as its object exists."""
        self._observers.append(WeakMethod(method))
        self._get_cell_records()

    def _get_cell_records(self) -> list[ExerciseRecord]:
        """Return the executing cell's records, which are cleared once for each execution."""
        execution = get_cell_execution()
        if execution is None:
            return []
        if execution.message_id != self._message_id:
            self._message_id, self._client = execution.message_id, execution.client or self._client
            self._records_by_cell[execution.cell_id] = []
        return self._records_by_cell[execution.cell_id]

    def _handle_cell_finished(self, _: CellExecution) -> None:
        self._get_cell_records()  # clears them if the cell ran no exercise, as after a SyntaxError
        self._notify_observers()

    def _notify_observers(self) -> None:
        methods = [method for observer in self._observers if (method := observer())]
        self._observers = [WeakMethod(method) for method in methods]
        for method in methods:
            method()


exercise_log = ExerciseLog()
