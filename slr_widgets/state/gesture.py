"""The part of a pointer gesture that every view of a model can read."""

from dataclasses import dataclass


@dataclass(eq=False)
class GestureContext:
    """Identifies one gesture. Edits that share a context are one undo step.

    ``previewed_views`` holds the ids of the views that the browser repaints by itself during the
    gesture. It is ``None`` when the browser repaints none, so that every view must redraw.
    """

    previewed_views: frozenset[str] | None = None
