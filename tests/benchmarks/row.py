"""One line of the table."""

from typing import NamedTuple

HEADING = "| Measure | Ours | Peer | Peer's | Ratio | Target |\n|---|--:|---|--:|--:|---|"


class Row(NamedTuple):
    measure: str
    ours: float
    peer: str = ""
    peer_value: float | None = None
    max_ratio: float | None = None
    unit: str = "s"

    def __str__(self):
        cells = [self.measure, self._format_value(self.ours), self.peer, "", "", ""]
        if self.peer_value is not None:
            ratio = self.ours / self.peer_value
            cells[3:5] = self._format_value(self.peer_value), f"{ratio:.2f}"
            if self.max_ratio is not None:
                missed = ", **missed**" if ratio > self.max_ratio else ""
                cells[5] = f"{self.max_ratio:.3g}{missed}"
        return f"| {' | '.join(cells)} |"

    def _format_value(self, value):
        if self.unit != "s":
            return f"{value:.3g} {self.unit}"
        scale, unit = (1, "s") if value >= 0.9995 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
        return f"{value * scale:.3g} {unit}"
