"""An R script that fits with lm and plots with ggplot2."""

from collections.abc import Iterable

from slr_widgets.data.dataset import Dataset

from .plan import (
    CHECKSUM_COMMENT,
    CHECKSUM_ERROR,
    CSV_NAME,
    Script,
    ScriptPlan,
    format_literal,
    has_escaped_text,
)

# lm treats an x that varies by less than 1e-7 of its magnitude as constant, and gives NA.
_MIN_RELATIVE_RANGE = 1e-5
_TRANSFORM_TEMPLATES = {
    "log": "log({})",
    "log10": "log10({})",
    "sqrt": "sqrt({})",
    "reciprocal": "1 / {}",
    "square": "{}^2",
}
_GROUPS = """\
groups <- {rows}
print(sapply(split(groups, groups$group), function(rows) coef(lm({formula}, data = rows))))
"""
_READ_CSV = """\
{comment}
path <- "{name}"
if (!identical(unname(tools::md5sum(path)), "{checksum}")) {{
  stop("{error}")
}}
table <- read.csv(
  path,
  colClasses = "character", na.strings = character(), encoding = "UTF-8", check.names = FALSE
)
"""


def generate_r_script(
    data: Dataset, x_transform: str | None = None, y_transform: str | None = None
) -> Script:
    """Return R that fits the line, and one for each group. It defines ``fit``.

    Raise DataError if a transform is invalid for `data`, or NoLineError if there is no line.
    """
    plan, lines, shift = ScriptPlan(data, x_transform, y_transform), [], ""
    if data.x_levels:
        column = f"data${plan.x}"
        lines.append(f"{column} <- as.numeric({column} == {_quote_text(data.x_levels[1])})")
    for name, source, transform in plan.derived_columns:
        lines.append(f"data${name} <- {_TRANSFORM_TEMPLATES[transform].format(f'data${source}')}")
    x, y, (minimum, maximum) = plan.fitted_x, plan.fitted_y, plan.fitted.x_extent
    if maximum - minimum < _MIN_RELATIVE_RANGE * abs(minimum):
        shift = f" {'-' if minimum > 0 else '+'} {format_literal(abs(minimum))}"
        lines.append("# x is far from 0, so it is measured from its minimum.")
        lines.append("# That changes the intercept, but not the slope.")
    formula = f"{y} ~ I({x}{shift})" if shift else f"{y} ~ {x}"
    smooth = f'method = "lm", formula = {f"y ~ I(x{shift})" if shift else "y ~ x"}, se = FALSE'
    lines += [f"fit <- lm({formula}, data = data)", "print(summary(fit))", ""]
    layers = ["geom_point()"]
    if plan.groups:
        rows = 'subset(data, group != "")' if plan.has_ungrouped else "data"
        lines.append(_GROUPS.format(rows=rows, formula=formula))
        layers = [
            "geom_point(aes(colour = group))",
            f"geom_smooth(aes(colour = group), groups, {smooth})",
        ]
    layers.append(f'geom_smooth({smooth}, colour = "black")')
    if levels := plan.fitted.x_levels:
        labels = ", ".join(map(_quote_text, levels))
        layers.append(f"scale_x_continuous(breaks = 0:1, labels = c({labels}))")
    layers.append(f"labs(x = {_quote_text(plan.x_title)}, y = {_quote_text(plan.fitted.y_title)})")
    lines += [
        "library(ggplot2)",
        " +\n  ".join([f"figure <- ggplot(data, aes({x}, {y}))", *layers]),
        "print(figure)",
    ]
    definition = _generate_csv_import(plan) if plan.reads_csv else _generate_inline_data(plan)
    return Script(definition, "\n".join(lines))


def _quote_text(text: str) -> str:
    text = text.replace("\0", "").replace("\\", "\\\\").replace('"', '\\"')  # R has no NUL
    return '"' + "".join(c if c.isprintable() else f"\\U{{{ord(c):x}}}" for c in text) + '"'


def _generate_frame(columns: dict[str, str]) -> str:
    items = ",\n".join(f"  {name} = {values}" for name, values in columns.items())
    return f"data <- data.frame(\n{items}\n)"


def _generate_inline_data(plan: ScriptPlan) -> str:
    def format_vector(lines: list[str]) -> str:
        return f"c({lines[0]})" if len(lines) == 1 else "c(\n    " + ",\n    ".join(lines) + "\n  )"

    columns = plan.format_inline_columns(_quote_text)
    return _generate_frame({name: format_vector(lines) for name, lines in columns.items()})


def _generate_csv_import(plan: ScriptPlan) -> str:
    def select_text_column(index: int, texts: Iterable[str]) -> str:
        cells = f"table[[{index + 1}]]"
        return f"""sub("^'", "", {cells})""" if has_escaped_text(texts) else cells

    x = "as.numeric(table[[1]])"
    if plan.date_origin:
        texts = "table[[1]]", f'"{plan.date_origin}"'
        times = ", ".join(f'as.POSIXct({text}, tz = "UTC")' for text in texts)
        x = f'as.numeric(difftime({times}, units = "days"))'
    elif plan.data.x_levels:
        x = select_text_column(0, plan.data.x_levels)
    columns = {plan.x: x, plan.y: "as.numeric(table[[2]])"}
    if plan.groups:
        columns["group"] = select_text_column(plan.group_index, plan.groups)
    fields = {"comment": CHECKSUM_COMMENT, "name": CSV_NAME, "error": CHECKSUM_ERROR}
    return _READ_CSV.format(checksum=plan.compute_checksum(), **fields) + _generate_frame(columns)
