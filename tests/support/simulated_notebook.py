"""A notebook, its kernel and the extension's side of the protocol, simulated in this process."""

import json
import uuid
from types import SimpleNamespace

import IPython
import pytest

import slr_widgets as slr
from slr_widgets.kernel import cell_execution
from slr_widgets.kernel.exercise_log import exercise_log
from slr_widgets.state.work_store import RECORD_MIME_TYPE, work_store


class SimulatedNotebook:
    """Cells are numbered from 0. `records` maps each cell's index to its stored record."""

    def __init__(self, sources, *, has_extension=True, keep_plot_edits=True, is_writable=True):
        self.sources, self.records = list(sources), {}
        self.is_delivering = True  # if False, the kernel's updates never reach the notebook
        self._options = {"keep_plot_edits": keep_plot_edits, "is_writable": is_writable}
        self._has_extension, self._request, self._hooks = has_extension, {}, set()
        self.shell = SimpleNamespace(
            kernel=SimpleNamespace(get_parent=lambda: self._request),
            events=SimpleNamespace(register=lambda _, hook: self._hooks.add(hook)),
            display_pub=SimpleNamespace(publish=self._receive_update),
        )
        self.restart_kernel()

    def __getitem__(self, name):
        return self._namespace[name]

    def restart_kernel(self):
        listeners = list(cell_execution._finish_listeners)
        work_store.__init__()
        exercise_log.__init__()
        cell_execution._finish_listeners[:] = listeners  # both have just registered again
        self._namespace, self._sequence_number = {"slr": slr}, 0

    def reopen(self):
        self.restart_kernel()
        return self.run_all()

    def run_all(self):
        for index in range(len(self.sources)):
            self.run_cell(index)
        return self

    def run_cell(self, index):
        cell_ids = [str(index) for index in range(len(self.sources))]
        client = {
            "id": "client",
            "sequence_number": self._sequence_number,
            "cell_ids": cell_ids,
            "check_cell_ids": [it for it in cell_ids if "check(" in self.sources[int(it)]],
            **self._options,
        }
        metadata = {"cellId": str(index), "slr_widgets": self.records.get(index)}
        if self._has_extension:
            metadata["slr_widgets_client"] = client
        header = {"msg_type": "execute_request", "msg_id": uuid.uuid4().hex}
        self._request = {"header": header, "content": {}, "metadata": metadata}
        try:
            exec(self.sources[index], self._namespace)
        finally:
            for hook in self._hooks:
                hook(None)
            self._request = {"header": {"msg_type": "comm_msg"}}

    def to_json(self):
        """Return the notebook as its file would hold it."""
        cells = [{"source": source, "metadata": {}} for source in self.sources]
        for index, record in self.records.items():
            cells[index]["metadata"]["slr_widgets"] = record
        return {"cells": cells}

    def _receive_update(self, data, _metadata, **_):
        if self.is_delivering:
            update = data[RECORD_MIME_TYPE]
            self._sequence_number, index = update["sequence_number"], int(update["cell_id"])
            self.records[index] = json.loads(update["record_json"])
            if self.records[index] is None:
                del self.records[index]


@pytest.fixture
def open_notebook(monkeypatch):
    """Return a function that creates a `SimulatedNotebook` from cell sources, and runs it."""
    notebooks = []

    def create_notebook(*sources, records=None, **options):
        notebook = SimulatedNotebook(sources, **options)
        notebook.records = dict(records or {})
        notebooks.append(notebook)
        monkeypatch.setattr(IPython, "get_ipython", lambda: notebook.shell)
        return notebook.run_all()

    yield create_notebook
    for notebook in notebooks:
        notebook.restart_kernel()
