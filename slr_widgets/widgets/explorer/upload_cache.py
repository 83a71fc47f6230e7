"""A bounded store of the tables that a user has loaded, so that none replaces another."""

from collections.abc import Collection, Iterator
from itertools import count

from .column_selection import ColumnSelection
from .sources import FileSource

MAX_ENTRIES = 30
MAX_BYTES = 100_000_000


class UploadCache:
    """The latest selection from each source, by title. The least recently used is evicted first."""

    def __init__(self) -> None:
        self._selections: dict[str, ColumnSelection] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._selections)

    def get_selection(self, title: str) -> ColumnSelection | None:
        return self._selections.get(title)

    def add_selection(self, selection: ColumnSelection) -> None:
        selections = self._selections
        selections.pop(selection.source.title, None)
        selections[selection.source.title] = selection
        while len(selections) > 1 and (
            len(selections) > MAX_ENTRIES or self._count_bytes() > MAX_BYTES
        ):
            del selections[next(iter(selections))]

    def find_source(self, name: str, content: bytes) -> FileSource | None:
        """Return the source that already holds `content` under `name`, if there is one."""
        for title, selection in self._selections.items():
            source = selection.source
            if not (isinstance(source, FileSource) and isinstance(source.content, bytes)):
                continue
            if name in (title, title.rpartition(" (")[0]) and source.content == content:
                return source
        return None

    def clear(self) -> None:
        self._selections.clear()

    def _count_bytes(self) -> int:
        contents = (getattr(it.source, "content", None) for it in self._selections.values())
        return sum(len(content) for content in contents if isinstance(content, bytes))


def create_unique_title(name: str, existing_titles: Collection[str]) -> str:
    """Return `name`, or "name (2)", "name (3)"... if it is among `existing_titles`."""
    titles = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(title for title in titles if title not in existing_titles)
