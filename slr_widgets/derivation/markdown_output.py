"""A derivation as Markdown, with its formulas in LaTeX."""

from collections.abc import Iterable, Sequence

from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.markup import escape_markdown

from .formulas import Equation, Result
from .notation import LATEX, TEXT
from .numerals import Cell
from .steps import Step, Table, format_omitted_rows, get_point_name


def render_markdown(
    introduction: str, steps: Sequence[Step], data: Dataset, max_rows: int | None
) -> str:
    blocks = [escape_markdown(introduction)]
    for number, step in enumerate(steps, start=1):
        blocks += [f"### {number}. {step.title}", escape_markdown(step.note)]
        if step.table is not None:
            blocks.append(_render_table(step.table, data, max_rows))
        blocks += map(_render_line, step.lines)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _render_line(line: Result | Equation) -> str:
    parts = (
        (rf"\quad\text{{{sign}}}\quad" if sign[:1].isalpha() else LATEX.format_symbol(sign), form)
        for sign, form in line.chain
    )
    latex = " ".join(f"{sign} {LATEX.format_formula(form)}" for sign, form in parts)
    return f"$$\n{' '.join(latex.split())}\n$$"


def _render_table(table: Table, data: Dataset, max_rows: int | None) -> str:
    rows = [
        _render_row(["Point", *(f"${LATEX.format_symbol(heading)}$" for heading in table.columns)]),
        _render_row([":--", *["--:"] * len(table.columns)]),
    ]
    for index in table.select_rows(max_rows):
        if isinstance(index, range):
            rows.append(_render_row([format_omitted_rows(index), *["⋮"] * len(table.columns)]))
        else:
            name = escape_markdown(get_point_name(data, index))
            rows.append(_render_row([name, *map(_render_cell, table.format_row(index))]))
    if table.has_totals:
        totals = ["Total", *map(_render_cell, table.format_totals())]
        rows.append(_render_row(f"**{total}**" for total in totals))
    return "\n".join(rows)


def _render_cell(cell: Cell) -> str:
    return " ".join(TEXT.format_cell(cell))


def _render_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
