"""Student ids, and the file names that are derived from them."""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import sha256
from numbers import Integral
from typing import Any

from slr_widgets.errors import DataError

MAX_ID_LENGTH = 200
_MAX_SLUG_LENGTH = 40


def validate_student_id(student_id: Any) -> str:
    """Return `student_id` as text, without surrounding spaces. Case and leading zeros count."""
    is_integer = isinstance(student_id, Integral) and not isinstance(student_id, bool)
    if isinstance(student_id, str) or is_integer:
        text = " ".join(str(student_id).removeprefix("\ufeff").split())
        if 0 < len(text) <= MAX_ID_LENGTH and text.isprintable():
            return text
    raise DataError(
        f"A student id must be printable text of 1 to {MAX_ID_LENGTH} characters, not "
        f"{student_id!r:.60}. Read the roster as text, which also keeps leading zeros."
    )


def normalize_student_id(student_id: str) -> str:
    """Return the form in which ids are compared: systems differ in how they encode accents."""
    return unicodedata.normalize("NFC", student_id)


def validate_roster(student_ids: Iterable[Any]) -> list[str]:
    """Return the ids in order, without blank lines. Raise DataError if one is repeated."""
    if isinstance(student_ids, str) or not isinstance(student_ids, Iterable):
        raise DataError(
            f'Pass a list of student ids, such as ["s1", "s2"], not {student_ids!r:.60}.'
        )
    roster: dict[str, str] = {}
    for given in student_ids:
        if isinstance(given, str) and not given.strip():
            continue
        student_id = validate_student_id(given)
        if normalize_student_id(student_id) in roster:
            raise DataError(f"The student id {student_id!r} is listed twice. Remove one.")
        roster[normalize_student_id(student_id)] = student_id
    if not roster:
        raise DataError("The list of student ids is empty.")
    return list(roster.values())


def create_slug(text: str) -> str:
    """Return `text` as lower-case ASCII letters, digits and hyphens."""
    ascii_text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.sub("[^a-z0-9]+", "-", ascii_text)[:_MAX_SLUG_LENGTH].strip("-")


def create_file_stem(title: str, student_id: str) -> str:
    """Return a name that is valid on any file system, and differs for each id even ignoring case.

    An id that its slug does not preserve gains a digest, after a character that no slug has.
    """
    slug = create_slug(student_id)
    digest = sha256(normalize_student_id(student_id).encode()).hexdigest()[:12]
    return f"{create_slug(title) or 'homework'}-{slug}{'' if slug == student_id else f'_{digest}'}"
