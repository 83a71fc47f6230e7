"""The layouts of `Fit.summary`, and their export."""

import re

import pytest
from markdown_it import MarkdownIt

import slr_widgets as slr
from support.reference import REFERENCE_DIRECTORY, approx_digits, load_shipped

pytestmark = pytest.mark.filterwarnings("error")

STYLES = [None, "r", "minitab", "excel"]
FIVE = slr.least_squares(slr.datasets.five_points())
R_OUTPUT = (REFERENCE_DIRECTORY / "r_summaries.txt").read_text()
R_SUMMARIES = [
    (name, "0 + x" in text, text) for name, text in re.findall(r"# (.*) \n([^#]*)", R_OUTPUT)
]


def split_tokens(text):
    """Return the words and numbers of an R summary from its residuals on."""
    return text[text.index("Residuals:") :].replace("---", "").replace("< ", "<").split()


def split_rows(summary):
    return [re.split(r"\s{2,}", line.strip()) for line in str(summary).splitlines()]


@pytest.mark.parametrize(
    ("name", "through_origin", "expected"), R_SUMMARIES, ids=[f"{n}-{o}" for n, o, _ in R_SUMMARIES]
)
def test_r_layout_matches_r_output_token_for_token(name, through_origin, expected):
    data = load_shipped(name)
    fit = slr.least_squares(data.x, data.y, through_origin=through_origin)
    expected_tokens = split_tokens(expected)
    assert split_tokens(str(fit.summary(style="r")))[: len(expected_tokens)] == expected_tokens


def test_minitab_layout_has_its_tables():
    rows = split_rows(FIVE.summary(style="minitab"))
    assert ["y = 14 + 4x"] in rows
    assert ["x", "4", "0.71492", "(1.725, 6.275)", "5.60", "0.011"] in rows
    assert ["3.91578", "91.25%", "88.34%"] in rows
    assert ["Error", "3", "46", "15.3333"] in rows


def test_excel_layout_has_its_tables():
    rows = split_rows(FIVE.summary(style="Excel"))
    assert ["Multiple R", "0.9552735"] in rows and ["Adjusted R Square", "0.8833967"] in rows
    assert ["Regression", "1", "480", "480", "31.30435", "0.01127835"] in rows
    assert ["x", "4", "0.7149204", "5.595029", "0.01127835", "1.724804", "6.275196"] in rows


@pytest.mark.parametrize("style", STYLES)
def test_to_frame_has_unrounded_coefficients(style):
    frame = FIVE.summary(style=style).to_frame()
    expected = [4, 0.714920352984, 5.59502884944, 0.0112783456837, 1.72480436407, 6.27519563593]
    assert frame.shape == (2, 6) and frame.iloc[1].tolist() == approx_digits(expected, 10)


def test_level_sets_interval_and_its_heading():
    assert list(FIVE.summary(0.9, "r").to_frame())[-2:] == ["5 %", "95 %"]
    assert "90% interval" in str(FIVE.summary(0.9)) and "2.318 to 5.682" in str(FIVE.summary(0.9))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        ([1, 2], [3, 5], "any two points"),
        ([1, 2, 3], [0, 0, 0], "Every y is the same"),
        (range(9), range(9), "exactly on the line"),
        ([1, 2, 3], [1e170, 3e170, 2e170], "overflow"),
    ],
)
def test_undefined_statistics_are_shown_with_reason(style, x, y, reason):
    text = str(slr.least_squares(x, y).summary(style=style))
    assert "undefined" in text.lower() and reason in text and "nan" not in text.lower()


@pytest.mark.parametrize("style", STYLES)
def test_exports_escape_labels(style):
    label = r"<b>a|b</b> *5%* $_\x"
    summary = slr.least_squares(FIVE.data.replace(x_label=label)).summary(style=style)
    html = MarkdownIt("commonmark").enable("table").render(summary.to_markdown())
    # MathJax looks for a formula within one element.
    assert r"&lt;b&gt;a|b&lt;/b&gt; *5%* <span>$</span>_<span>\</span>x" in html
    assert "<table>" in html
    latex = summary.to_latex()
    assert r"$<$b$>$a$|$b$<$/b$>$ {*}5\%{*} \$\_\textbackslash{}x" in latex
    assert latex.isascii() and latex.count(r"\begin{tabular}") == html.count("<table>")
