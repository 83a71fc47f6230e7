"""Reports (a heading, tables and notes) as plain text, HTML, Markdown or LaTeX."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from .markup import escape_latex, escape_markdown

Row = tuple[str, ...]

_PREVIEW_END_ROW_COUNT = 5


@dataclass(frozen=True)
class Table:
    """Rows of text under column headings. The first cell of each row is its header."""

    headings: Row
    rows: tuple[Row, ...]

    @classmethod
    def from_head_and_tail(
        cls, headings: Row, row_count: int, format_row: Callable[[int], Row]
    ) -> Table:
        """Create a table of `row_count` rows, with an ellipsis for the middle of a long one."""
        if row_count <= 3 * _PREVIEW_END_ROW_COUNT:
            return cls(headings, tuple(map(format_row, range(row_count))))
        head = map(format_row, range(_PREVIEW_END_ROW_COUNT))
        tail = map(format_row, range(row_count - _PREVIEW_END_ROW_COUNT, row_count))
        return cls(headings, (*head, ("…",) * len(headings), *tail))

    def __str__(self) -> str:
        rows = self._get_all_rows()
        header_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = (
            [header.ljust(header_width), *map(str.rjust, cells, widths, strict=True)]
            for header, *cells in rows
        )
        return "\n".join("  ".join(line).rstrip() for line in lines)

    def to_html(self) -> str:
        """Return the table as HTML."""
        head = "".join(f'<th scope="col">{escape_html(cell)}</th>' for cell in self.headings)
        body = "".join(
            f'<tr><th scope="row" style="text-align: left">{escape_html(header)}</th>'
            + "".join(f"<td>{escape_html(cell)}</td>" for cell in cells)
            + "</tr>"
            for header, *cells in self.rows
        )
        return (
            '<table style="margin-left: 0; font-variant-numeric: tabular-nums">'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        )

    def to_markdown(self) -> str:
        """Return the table as a GitHub-flavoured Markdown table."""
        head, *body = (" | ".join(map(escape_markdown, row)) for row in self._get_all_rows())
        alignment = " | ".join([":--", *["--:"] * (len(self.headings) - 1)])
        return "\n".join(f"| {line} |" for line in (head, alignment, *body))

    def to_latex(self) -> str:
        """Return the table as a LaTeX ``tabular``, which needs no package."""
        head, *body = (" & ".join(map(escape_latex, row)) + r" \\" for row in self._get_all_rows())
        begin = rf"\begin{{tabular}}{{l{'r' * (len(self.headings) - 1)}}}"
        return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}"])

    def _get_all_rows(self) -> tuple[Row, ...]:
        return (self.headings, *self.rows)


@dataclass(frozen=True, repr=False)
class Report:
    """A heading, then tables and lines of text. HTML in a notebook, plain text under `print`."""

    heading: str
    parts: tuple[Table | str, ...]

    def __repr__(self) -> str:
        parts = (f"\n{part}\n" if isinstance(part, Table) else part for part in self.parts)
        return "\n".join((self.heading, *parts)).replace("\n\n\n", "\n\n").rstrip()

    def to_html(self) -> str:
        """Return the report as HTML, with all text escaped."""
        parts = "".join(
            part.to_html() if isinstance(part, Table) else f"<div>{escape_html(part)}</div>"
            for part in self.parts
        )
        # These classes stop MathJax 2 and 3 from parsing "$ per $100" as a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<div><strong>{escape_html(self.heading)}</strong></div>{parts}</div>"
        )

    def to_markdown(self) -> str:
        """Return the report as Markdown, with all text escaped."""
        parts = (
            part.to_markdown() if isinstance(part, Table) else escape_markdown(part)
            for part in self.parts
        )
        return "\n\n".join((f"**{escape_markdown(self.heading)}**", *parts)) + "\n"

    def to_latex(self) -> str:
        """Return the report as a LaTeX fragment, with all text escaped."""
        parts = (
            part.to_latex() if isinstance(part, Table) else escape_latex(part)
            for part in self.parts
        )
        paragraphs = (rf"\textbf{{{escape_latex(self.heading)}}}", *parts)
        return "\n\n\\smallskip\n".join(rf"\noindent {text}" for text in paragraphs) + "\n"

    def _repr_html_(self) -> str:
        return self.to_html()


def escape_html(text: str) -> str:
    """Escape `text` so that neither the HTML parser nor MathJax interprets any of it."""
    # A formula cannot span elements, so this holds even where the classes above are stripped.
    return escape(text).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")
