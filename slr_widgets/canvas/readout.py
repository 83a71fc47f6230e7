"""The text and numbers that accompany a plot, as plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import isnan

from slr_widgets.formatting import numbers
from slr_widgets.stats.fit import Fit

from .scene import Layer

ColouredText = tuple[str, str, str]  # colour name, label, text
MAX_HEADLINE_ITEMS = 2


@dataclass
class Readout:
    """The `headline` is shown large. The other fields go, in order, in a scrolling pane."""

    equations: list[ColouredText] = field(default_factory=list)
    statistics: list[tuple[str, str]] = field(default_factory=list)  # label, value
    table: list[Sequence[str]] = field(default_factory=list)  # the first row holds the headings
    notes: list[str] = field(default_factory=list)
    headline: list[ColouredText] = field(default_factory=list)  # at most MAX_HEADLINE_ITEMS

    def add_statistic(self, label: str, fit: Fit, name: str, index: int | None = None) -> None:
        """Add the attribute `name` of `fit`. If it is NaN, add a note that gives the reason."""
        value = getattr(fit, name) if index is None else getattr(fit, name)[index]
        format_value = numbers.format_p_value if name == "p_value" else numbers.format_number
        self.statistics.append((label, format_value(value)))
        if isnan(value):
            self.notes.append(fit.why_undefined(name, index) or "")

    def promote_statistic(self, label: str, colour: str = "ink") -> None:
        """Move the statistic `label`, if it is present, to the headline."""
        self.headline += [(colour, *it) for it in self.statistics if it[0] == label]
        self.statistics = [it for it in self.statistics if it[0] != label]

    def promote_equations(self) -> None:
        """Move the first equations to the headline, as far as it has capacity."""
        count = max(MAX_HEADLINE_ITEMS - len(self.headline), 0)
        self.headline[:0], self.equations = self.equations[:count], self.equations[count:]

    @property
    def sentences(self) -> list[str]:
        """The notes, without duplicates or empty strings."""
        return [note for note in dict.fromkeys(self.notes) if note]

    def format_headlines(self) -> list[tuple[str, str]]:
        """Return the colour and one line of text for each headline item and equation."""
        return [
            (colour, f"{label}{': ' if '=' in label + text else ' = '}{text}" if label else text)
            for colour, label, text in [*self.headline, *self.equations]
        ]

    def format_statistics(self) -> list[str]:
        return [f"{label} = {value}" for label, value in self.statistics]

    def get_aria_text(self) -> str:
        phrases = [text for _, text in self.format_headlines()] + self.format_statistics()
        for name, *values in self.table[1:]:
            cells = [cell for cell in zip(self.table[0][1:], values, strict=True) if cell[1]]
            phrases.append(f"{name}: {', '.join(f'{value} ({head})' for head, value in cells)}")
        return " ".join([f"{phrase}." for phrase in phrases] + self.sentences)


def select_legend_layers(layers: Iterable[Layer]) -> list[Layer]:
    """Return the non-empty layers that have a legend, one for each distinct legend."""
    return list({layer.legend: layer for layer in layers if layer.legend and layer.x.size}.values())
