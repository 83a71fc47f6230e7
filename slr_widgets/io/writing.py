"""A Dataset as an ordinary CSV file that reads back exactly."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from slr_widgets.data.dataset import Dataset
from slr_widgets.errors import DataError

from .files import write_file
from .metadata import METADATA_HEADING, Metadata, escape_formula, format_dates
from .reader import read_data

_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^ | $')
_BINARY_SUFFIXES = (".xlsx", ".xls", ".ods", ".rda", ".rdata", ".rds", ".dta", ".sav")


def write_csv(data: Dataset, path: str | os.PathLike[str]) -> None:
    """Write `data` to `path`, replacing an existing file only once the new one is complete."""
    path = Path(path)
    if path.suffix.lower() in _BINARY_SUFFIXES:
        raise DataError(f"{path.name} would hold CSV text, not a {path.suffix} file. Use .csv.")
    write_file(path, encode_csv(data))


def encode_csv(data: Dataset) -> bytes:
    """Return the file's content. It has a metadata column only if plain columns do not suffice."""
    metadata = Metadata.from_dataset(data)
    texts = {role: getattr(data, role) for role in metadata.texts}
    x = _format_numbers(data.x)
    cells = {"x": x, "y": _format_numbers(data.y), "days": x}
    cells |= {role: _escape_texts(values) for role, values in texts.items()}
    if data.x_origin is not None:
        cells["x"] = format_dates(data.x_origin, data.x)
    elif data.x_levels is not None:
        cells["x"] = _escape_texts([data.x_levels[int(code)] for code in data.x])
    columns = {heading: cells[role] for heading, role in metadata.get_headings().items()}
    plain_content = _encode_columns({h: columns[h] for h in [*columns][: 2 + len(texts)]})
    if not data.is_edited and _is_lossless(plain_content, data):
        return plain_content
    columns = {heading: values or [""] for heading, values in columns.items()}
    columns[METADATA_HEADING] = _escape_texts([metadata.to_json()]) + [""] * (data.n - 1)
    return _encode_columns(columns)


def _is_lossless(content: bytes, data: Dataset) -> bool:
    """Return whether reading `content` gives the values and labels of `data`, with no remark."""
    try:
        restored = read_data(content)
    except DataError:
        return False
    return restored == data.replace(source="", dropped=0, notes=())


def _encode_columns(columns: dict[str, list[str]]) -> bytes:
    rows = zip(*columns.values(), strict=True)
    text = "\n".join([",".join(_escape_texts([*columns])), *map(",".join, rows), ""])
    # Without the byte-order mark, Excel garbles accents.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def _format_numbers(values: np.ndarray) -> list[str]:
    # repr gives the fewest digits that identify the float; "-0" would come back as the integer 0.
    text = "\n".join(map(repr, values.tolist())) + "\n"
    return text.replace(".0\n", "\n").replace("-0\n", "-0.0\n").split()


def _escape_texts(texts: Sequence[str]) -> list[str]:
    cells = {text: escape_formula(text) for text in set(texts)}
    for text, cell in cells.items():
        if _NEEDS_QUOTES.search(cell):
            cells[text] = '"' + cell.replace('"', '""') + '"'
    return [cells[text] for text in texts]
