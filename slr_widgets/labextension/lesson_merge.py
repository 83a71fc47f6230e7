"""A git merge driver that merges a teacher's update into a learner's lesson, cell by cell.

nbgitpuller merges by line, which duplicates a cell that the teacher moved after it was executed.
Usage: python -m slr_widgets.labextension.lesson_merge BASE LEARNER TEACHER
"""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

from slr_widgets.state.saved_work import METADATA_KEY

type Notebook = dict[str, Any]
type Cell = dict[str, Any]

# If the driver fails, as for cells without ids, git merges by line as nbgitpuller would.
DRIVER_COMMAND = (
    f"{shlex.quote(sys.executable)} -P -m slr_widgets.labextension.lesson_merge %O %A %B"
    " || git merge-file --ours %A %O %B"
)


def merge_notebooks(base: Notebook, learner: Notebook, teacher: Notebook) -> Notebook:
    """Return `teacher` with the learner's saved work, and the cells that they edited or added."""
    base_cells, learner_cells = _index_cells(base), _index_cells(learner)

    def is_edited(cell: Cell) -> bool:
        base_cell = base_cells.get(cell["id"])
        return base_cell is None or _get_source(cell) != _get_source(base_cell)

    cells = []
    for cell in teacher["cells"]:
        if learner_cell := learner_cells.get(cell["id"]):
            cells.append(
                learner_cell if is_edited(learner_cell) else _update_cell(learner_cell, cell)
            )
        elif cell["id"] not in base_cells:  # otherwise the learner deleted it
            cells.append(cell)
    index = 0
    for cell in learner["cells"]:
        cell_ids = [merged_cell["id"] for merged_cell in cells]
        if cell["id"] in cell_ids:
            index = cell_ids.index(cell["id"]) + 1
        elif is_edited(cell) or METADATA_KEY in cell["metadata"]:
            cells.insert(index, cell)
            index += 1
    return teacher | {"cells": cells}


def _update_cell(learner_cell: Cell, teacher_cell: Cell) -> Cell:
    # The learner's outputs point to the widgets in their running kernel.
    cell = learner_cell if _get_source(learner_cell) == _get_source(teacher_cell) else teacher_cell
    work = {key: value for key, value in learner_cell["metadata"].items() if key == METADATA_KEY}
    metadata = {
        key: value for key, value in teacher_cell["metadata"].items() if key != METADATA_KEY
    }
    return cell | {"metadata": metadata | work}


def _index_cells(notebook: Notebook) -> dict[str, Cell]:
    return {cell["id"]: cell for cell in notebook["cells"]}


def _get_source(cell: Cell) -> tuple[str, str]:
    return cell["cell_type"], "".join(cell["source"])


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]]
    merged = merge_notebooks(*(json.loads(path.read_bytes()) for path in paths))
    paths[1].write_text(json.dumps(merged, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
