"""A Python script that fits with SciPy and plots with matplotlib."""

from slr_widgets.data.dataset import Dataset

from .plan import CHECKSUM_COMMENT, CHECKSUM_ERROR, CSV_NAME, Script, ScriptPlan, has_escaped_text

_TRANSFORM_TEMPLATES = {
    "log": "np.log({})",
    "log10": "np.log10({})",
    "sqrt": "np.sqrt({})",
    "reciprocal": "1 / {}",
    "square": "{}.astype(float) ** 2",
}
_FIT = """\
x, y = data["{x}"], data["{y}"]
fit = stats.linregress(x, y)
print("slope:", fit.slope)
print("intercept:", fit.intercept)
print("R squared:", fit.rvalue**2)
"""
_POINTS = 'plt.scatter(x, y, color="grey")'
_GROUPS = """\
for name, rows in data.groupby("group", sort=False):
    group_x, group_y = rows["{x}"], rows["{y}"]
    points = plt.scatter(group_x, group_y, label=name)
    if name and group_x.nunique() > 1:
        line = stats.linregress(group_x, group_y)
        print(name, "slope:", line.slope)
        ends = group_x.agg(["min", "max"])
        plt.plot(ends, line.intercept + line.slope * ends, color=points.get_facecolor()[0])
plt.legend()"""
_LINE = """\
ends = x.agg(["min", "max"])
plt.plot(ends, fit.intercept + fit.slope * ends, color="black")"""
_READ_CSV = """\
{comment}
path = Path("{name}")
if md5(path.read_bytes()).hexdigest() != "{checksum}":
    raise ValueError("{error}")
table = pd.read_csv(path, dtype=str, keep_default_na=False)
"""


def generate_python_script(
    data: Dataset, x_transform: str | None = None, y_transform: str | None = None
) -> Script:
    """Return Python that fits the line, and one for each group. It defines ``fit``.

    Raise DataError if a transform is invalid for `data`, or NoLineError if there is no line.
    """
    plan, lines = ScriptPlan(data, x_transform, y_transform), []
    if data.x_levels:
        column = f'data["{plan.x}"]'
        lines.append(f"{column} = ({column} == {_quote_text(data.x_levels[1])}).astype(float)")
    for name, source, transform in plan.derived_columns:
        expression = _TRANSFORM_TEMPLATES[transform].format(f'data["{source}"]')
        lines.append(f'data["{name}"] = {expression}')
    names, levels = {"x": plan.fitted_x, "y": plan.fitted_y}, plan.fitted.x_levels or ()
    lines.append(_FIT.format(**names))
    if "$" in "".join([plan.x_title, plan.fitted.y_title, *plan.groups, *levels]):
        lines.append('plt.rcParams["text.parse_math"] = False  # a $ is only a $')
    lines += [_GROUPS.format(**names) if plan.groups else _POINTS, _LINE]
    if levels:
        lines.append(f"plt.xticks([0, 1], [{', '.join(map(_quote_text, levels))}])")
    lines += [
        f"plt.xlabel({_quote_text(plan.x_title)})",
        f"plt.ylabel({_quote_text(plan.fitted.y_title)})",
        "plt.show()",
    ]
    definition = _generate_csv_import(plan) if plan.reads_csv else _generate_inline_data(plan)
    return Script(f"{_generate_imports(plan)}\n{definition}", "\n".join(lines))


def _generate_imports(plan: ScriptPlan) -> str:
    uses_numpy = any("np." in _TRANSFORM_TEMPLATES[it.transform] for it in plan.derived_columns)
    return (
        "from hashlib import md5\nfrom pathlib import Path\n\n" * plan.reads_csv
        + "import matplotlib.pyplot as plt\n"
        + "import numpy as np\n" * uses_numpy
        + "import pandas as pd\nfrom scipy import stats\n"
    )


def _quote_text(text: str) -> str:
    return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'


def _generate_frame(columns: dict[str, str]) -> str:
    items = "".join(f'    "{name}": {values},\n' for name, values in columns.items())
    return f"data = pd.DataFrame({{\n{items}}})"


def _generate_inline_data(plan: ScriptPlan) -> str:
    def format_list(lines: list[str]) -> str:
        indented = ",\n        ".join(lines)
        return f"[{lines[0]}]" if len(lines) == 1 else f"[\n        {indented}\n    ]"

    columns = plan.format_inline_columns(_quote_text)
    return _generate_frame({name: format_list(lines) for name, lines in columns.items()})


def _generate_csv_import(plan: ScriptPlan) -> str:
    unescape = """.str.removeprefix("'")"""
    x = "table.iloc[:, 0].astype(float)"
    if plan.date_origin:
        elapsed = f'pd.to_datetime(table.iloc[:, 0]) - pd.Timestamp("{plan.date_origin}")'
        x = f"({elapsed}) / pd.Timedelta(days=1)"
    elif plan.data.x_levels:
        x = "table.iloc[:, 0]" + unescape * has_escaped_text(plan.data.x_levels)
    columns = {plan.x: x, plan.y: "table.iloc[:, 1].astype(float)"}
    if plan.groups:
        cells = f"table.iloc[:, {plan.group_index}]"
        columns["group"] = cells + unescape * has_escaped_text(plan.groups)
    fields = {"comment": CHECKSUM_COMMENT, "name": CSV_NAME, "error": CHECKSUM_ERROR}
    return _READ_CSV.format(checksum=plan.compute_checksum(), **fields) + _generate_frame(columns)
