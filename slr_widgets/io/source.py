"""From a path, bytes, a file object or pasted text to the sheets that it holds."""

import os
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from functools import partial
from pathlib import Path
from typing import Any

from slr_widgets.errors import DataError

from .delimited import parse_text
from .formats import SAVE_AS_ADVICE, open_binary_file
from .grid import Sheets
from .options import ReadOptions

MAX_FILE_BYTES = 100_000_000


def load_content(source: Any) -> tuple[str | bytes, str]:
    """Return the content of `source`, and its file name, which may be empty."""
    content, file_name = _read_source(source)
    if len(content) > MAX_FILE_BYTES:
        raise DataError(
            f"The file exceeds the limit of {MAX_FILE_BYTES // 10**6} MB. "
            "Save only the columns that you need, or a sample of the rows."
        )
    return content, file_name


def _read_source(source: Any) -> tuple[str | bytes, str]:
    if isinstance(source, str):
        if re.fullmatch(r"\s*[a-zA-Z][\w+.-]+://\S*\s*", source):
            raise DataError("URLs are not opened. Download the file and pass its path.")
        if re.fullmatch(r"[^,;|]*[\a\b\t\n\v\f\r][^\s,;|]*[^,;|\r\n]*\.[a-zA-Z]{3,5}", source):
            raise DataError(
                f"{source[:200]!r} looks like a path whose backslash Python read as an escape "
                'sequence. Write it with forward slashes, or as a raw string: r"data\\results.csv".'
            )
        if "\n" in source or "\r" in source or not source.strip():
            return source, ""
    if isinstance(source, str | os.PathLike):
        try:
            path = Path(source).expanduser()
            # read() allocates as much as it is asked for. A pipe's size is 0.
            size = min(path.stat().st_size or MAX_FILE_BYTES, MAX_FILE_BYTES)
            with path.open("rb") as file:
                return file.read(size + 1), path.name
        except (OSError, RuntimeError, UnicodeError) as error:
            raise DataError(
                f"Cannot open {str(source)[:200]!r}: {getattr(error, 'strerror', error)}. Pass a "
                f"file's path (the working directory is {Path.cwd()}), or several lines of text."
            ) from None
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source), ""
    if not hasattr(source, "read"):
        raise DataError(
            f"Pass a path, text, bytes, a file or a frame, not {type(source).__name__}."
        )
    try:
        return source.read(MAX_FILE_BYTES + 1), Path(str(getattr(source, "name", ""))).name
    except (OSError, ValueError) as error:
        raise DataError(f"Cannot read the file: {error}. Open it with mode 'rb'.") from None


def open_sheets(content: str | bytes, options: ReadOptions) -> Sheets:
    """Return the sheets of `content`. Text is one sheet with no name."""
    if isinstance(content, bytes):
        if (sheets := open_binary_file(content)) is not None:
            return sheets
        content = _decode_text(content, options.encoding)
    text = content.removeprefix("\ufeff")
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", text[:2000])) > 2 + len(text[:2000]) / 8:
        raise DataError(f"This is not a text file. {SAVE_AS_ADVICE} If it is, pass encoding=.")
    if re.match(r'\s*(<(!doctype|html|table|\?xml)|\[?\s*\{\s*")', text[:200], re.IGNORECASE):
        raise DataError(f"This is HTML, XML or JSON, not a table of text. {SAVE_AS_ADVICE}")
    return Sheets({"": partial(parse_text, text, options.separator)})


def _decode_text(content: bytes, encoding: str | None) -> str:
    if content in (b"", BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE):
        return ""  # UnicodeDammit logs a warning for empty text
    if encoding is None:
        from bs4.dammit import UnicodeDammit

        # Latin-1 accepts any byte, so another encoding garbles labels at worst, never digits.
        encodings = ["utf-8", "windows-1252", "latin-1"]
        return UnicodeDammit(content, user_encodings=encodings).unicode_markup or ""
    try:
        return content.decode(encoding)
    except (LookupError, ValueError) as error:
        raise DataError(f"Cannot decode the file with encoding={encoding!r}: {error}.") from None
