"""The execution of a notebook cell, as described by its execute request."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Client:
    """What the JupyterLab extension adds to each execute request. See its storage.js."""

    id: str
    sequence_number: int  # of the last record that it received
    is_writable: bool
    keep_plot_edits: bool
    cell_ids: list[str]  # the code cells, in notebook order
    check_cell_ids: list[str]


@dataclass(eq=False)
class CellExecution:
    """One execution of one cell. `client` is None in a front end without the extension."""

    message_id: str
    cell_id: str
    metadata: dict[str, Any]
    client: Client | None
    is_finished: bool = False


_latest_execution: CellExecution | None = None
_finish_listeners: list[Callable[[CellExecution], None]] = []


def add_finish_listener(listener: Callable[[CellExecution], None]) -> None:
    """Call `listener` after each cell's code, starting at the first `get_cell_execution`."""
    _finish_listeners.append(listener)


def get_shell() -> Any:
    """Return the IPython shell of the Jupyter kernel, or None outside a kernel."""
    ipython = sys.modules.get("IPython")
    shell = ipython and ipython.get_ipython()
    return shell if hasattr(shell, "kernel") else None


def get_cell_execution() -> CellExecution | None:
    """Return the execution that the caller is part of, or None, as in a widget's callback."""
    global _latest_execution
    shell = get_shell()
    request = shell.kernel.get_parent() if shell else {}
    header = request.get("header", {})
    if header.get("msg_type") != "execute_request" or request["content"].get("silent"):
        return None
    if _latest_execution is None or _latest_execution.message_id != header["msg_id"]:
        metadata = request.get("metadata") or {}
        # nbval and nbclient send no cell id.
        cell_id = str(metadata.get("cellId") or header["msg_id"])
        _latest_execution = CellExecution(
            header["msg_id"], cell_id, metadata, _parse_client(metadata)
        )
        shell.events.register("post_run_cell", _finish_execution)  # registers only once
    return None if _latest_execution.is_finished else _latest_execution


def _parse_client(metadata: dict[str, Any]) -> Client | None:
    try:
        return Client(**metadata["slr_widgets_client"])
    except KeyError, TypeError:  # no extension, or another version of it
        return None


def _finish_execution(_result: object) -> None:
    if execution := get_cell_execution():
        for listener in _finish_listeners:
            listener(execution)
        execution.is_finished = True
