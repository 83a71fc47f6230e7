"""A student's notebook: the data, a plot and the questions, and the label that identifies it."""

import json
from collections.abc import Mapping
from hashlib import sha256
from numbers import Integral, Real
from typing import Any

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.markup import escape_markdown

from .questions import AssignedQuestion, Version

LABEL_KEY = "slr_assignment"
_START = (
    "**To start, choose Run, then Run All Cells,** unless the plot and the answer boxes are "
    "already below. Do the same if you come back later."
)
_FINISH = (
    "**To hand in,** check that each box repeats your answer underneath. Then save the notebook, "
    "download it, and hand in that `.ipynb` file."
)


def compute_version_digest(version: Version) -> str:
    """Return a digest of what the student sees. It reveals neither the seed nor an answer."""
    prompts = [question.prompt for question in version.questions]
    content = json.dumps([version.data.x.tolist(), version.data.y.tolist(), prompts])
    return sha256(content.encode()).hexdigest()[:16]


def encode_notebook(version: Version, *, feedback: bool) -> bytes:
    data = version.data
    introduction = [
        f"# {escape_markdown(version.title)}",
        f"For **{escape_markdown(version.student_id)}**. {version.INSTRUCTIONS}",
        _START,
        version.create_table().to_markdown(),
    ]
    labels = {
        it: getattr(data, it) for it in ("x_label", "y_label", "x_unit", "y_unit", "x_levels")
    }
    code = [
        "import slr_widgets as slr\n",
        f"data = {_format_call('Dataset', data.x, data.y, **labels)}",
        "slr.RegressionPlot(data, show=[], editable=False)",
    ]
    cells = [
        _create_cell("introduction", "markdown", "\n\n".join(introduction)),
        _create_cell("data", "code", "\n".join(code)),
        *(
            _create_cell(it.identifier, "code", _format_question(it, data, feedback))
            for it in version.questions
        ),
        _create_cell("finish", "markdown", _FINISH),
    ]
    label = {"title": version.title, "student_id": version.student_id}
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        LABEL_KEY: label | {"digest": compute_version_digest(version)},
    }
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()


def _create_cell(identifier: str, cell_type: str, source: str) -> dict[str, Any]:
    metadata: dict[str, Any] = {"deletable": False, "editable": False}
    cell = {"cell_type": cell_type, "id": identifier, "metadata": metadata, "source": source}
    if cell_type == "markdown":
        return cell
    metadata |= {"jupyter": {"source_hidden": True}, "tags": ["hide-input"]}
    return cell | {"execution_count": None, "outputs": []}


def _format_question(question: AssignedQuestion, data: Dataset, feedback: bool) -> str:
    choices = question.keywords.get("choices")
    if not feedback:
        options = None if choices is None else list(map(str, choices))
        return _format_call(
            "ResponseBox", question.heading, question_id=question.identifier, choices=options
        )
    keywords = {"answer": question.get_answer(data), **question.keywords}
    if choices is not None:
        hints = choices if isinstance(choices, Mapping) else dict.fromkeys(choices, "")
        keywords |= {
            "answer": str(keywords["answer"]),
            "choices": {str(it): hints[it] for it in hints},
        }
    call = _format_call("Question", question.heading, question_id=question.identifier, **keywords)
    return f"{call[:-1]}, data=data)" if question.is_statistic else call


def _format_call(name: str, *arguments: Any, **keywords: Any) -> str:
    """Return Python source in which every value is a literal, so that text stays text."""
    items = [repr(_to_literal(value)) for value in arguments]
    items += [f"{key}={_to_literal(it)!r}" for key, it in keywords.items() if it is not None]
    return f"slr.{name}({', '.join(items)})"


def _to_literal(value: Any) -> Any:
    match value:
        case None | bool():
            return value
        case Integral():
            return int(value)
        case Real():
            return float(value)
        case Dataset():
            return value.x.tolist(), value.y.tolist()
        case Mapping():
            return {_to_literal(key): _to_literal(item) for key, item in value.items()}
        case tuple():
            return tuple(map(_to_literal, value))
    return list(map(_to_literal, value)) if np.ndim(value) else str(value)
