"""A derivation as HTML, for cell output and for the widget."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

from slr_widgets.data.dataset import Dataset
from slr_widgets.formatting.report import escape_html

from .formulas import Equation, Result
from .notation import HTML
from .numerals import Cell
from .steps import Step, Table, format_omitted_rows, get_point_name


def render_html(
    introduction: str,
    steps: Sequence[Step],
    data: Dataset,
    max_rows: int | None,
    selected: int | None,
) -> str:
    parts = [f"<p>{escape_html(introduction)}</p>"]
    for number, step in enumerate(steps, start=1):
        parts.append(f'<div class="slr-step"><p><b>{number}. {escape_html(step.title)}</b></p>')
        if step.note:
            parts.append(f"<p>{escape_html(step.note)}</p>")
        if step.table is not None:
            parts.append(_render_table(step.table, data, max_rows, selected))
        parts += [*map(_render_line, step.lines), "</div>"]
    return '<div class="slr-derivation">' + "\n".join(parts) + "</div>"


@cache
def load_stylesheet() -> str:
    return " ".join(files(__package__).joinpath("derivation.css").read_text("utf-8").split())


def _render_line(line: Result | Equation) -> str:
    (_, subject), *chain = line.chain
    forms = [HTML.format_formula(subject)]
    for sign, form in chain:
        relation = f'<span class="slr-word">{sign}</span>' if sign[0].isalpha() else sign
        forms.append(f"{relation}&nbsp;{HTML.format_formula(form)}")
    forms[-1] = f'<span class="slr-result">{forms[-1]}</span>'
    if isinstance(line, Equation):
        forms = [" ".join(forms[:2]), " ".join(forms[2:])]
    return f'<div class="slr-formula">{" ".join(f"<span>{form}</span>" for form in forms)}</div>'


def _render_table(table: Table, data: Dataset, max_rows: int | None, selected: int | None) -> str:
    headings = "".join(f'<th scope="col">{HTML.format_symbol(each)}</th>' for each in table.columns)
    rows = [f'<thead><tr><th scope="col">Point</th>{headings}</tr></thead><tbody>']
    for index in table.select_rows(max_rows, selected):
        if isinstance(index, range):
            span = len(table.columns) + 1
            rows.append(
                f'<tr class="slr-gap"><td colspan="{span}">⋮ {format_omitted_rows(index)}</td></tr>'
            )
        else:
            attributes = ' class="slr-selected" aria-current="true"' if index == selected else ""
            cells = _render_cells(get_point_name(data, index), table.format_row(index))
            rows.append(f'<tr data-point="{index}"{attributes}>{cells}</tr>')
    rows.append("</tbody>")
    if table.has_totals:
        rows.append(f"<tfoot><tr>{_render_cells('Total', table.format_totals())}</tr></tfoot>")
    return f'<div class="slr-columns"><table>{"".join(rows)}</table></div>'


def _render_cell(cell: Cell) -> str:
    text, *decimal = HTML.format_cell(cell)
    if not decimal:
        return f"<td>{text}</td>"
    return f'<td class="slr-two-forms"><span>{text}</span> <span>{decimal[0]}</span></td>'


def _render_cells(name: str, cells: Iterable[Cell]) -> str:
    data_cells = "".join(map(_render_cell, cells))
    return f'<th scope="row">{escape_html(name)}</th>{data_cells}'
