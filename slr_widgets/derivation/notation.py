"""Formatting a formula as plain text, LaTeX or HTML.

A symbol is defined once, in Unicode: ``Σx²``, ``ŷ``, ``b₀``. ``S_xy`` has a subscript,
``mean[xy]`` has a bar over it, and ``SE`` and words of three letters or more are upright.
"""

import re
from dataclasses import dataclass, field, replace

from .formulas import Formula, Number, Operation, Quantity
from .numerals import Cell, Numeral

_SYMBOL_TOKEN = re.compile(
    r"mean\[(?P<bar>.+?)\]|_(?P<subscript>[a-z]+)|"
    r"(?P<word>SE|[A-Za-z]{3,})|(?P<letter>[A-Za-zŷαβ])|."
)


@dataclass(frozen=True)
class Notation:
    """The templates for one kind of output."""

    fraction: str
    root: str
    brackets: str
    tall_brackets: str
    bar: str
    subscript: str
    power: str
    word: str
    letter: str
    thin_space: str
    stacks_fractions: bool = True
    replacements: dict[str, str] = field(default_factory=dict)

    def format_symbol(self, symbol: str) -> str:
        return _SYMBOL_TOKEN.sub(self._format_token, symbol)

    def _format_token(self, match: re.Match[str]) -> str:
        if match[0] in self.replacements:
            return self.replacements[match[0]]
        if match.lastgroup is None:
            return match[0]
        text = match[match.lastgroup]
        if match.lastgroup == "bar":
            text = self.format_symbol(text)
        return getattr(self, match.lastgroup).format(text)

    def format_numeral(self, numeral: Numeral) -> str:
        text = numeral.digits
        if numeral.denominator:
            text = self.fraction.format(text, numeral.denominator)
        if numeral.power_of_ten:
            power = self.power.format(
                str(numeral.power_of_ten).replace("-", self.format_symbol("−"))
            )
            text += self.format_symbol(" × 10") + power
        return self.format_symbol("−") + text if numeral.value < 0 else text

    def format_cell(self, cell: Cell) -> list[str]:
        """Return a table entry and any decimal form of it, with ≈ before a rounded number."""
        parts = [("≈ " if cell.numeral.is_rounded else "", cell.numeral)]
        if cell.decimal:
            parts.append(("≈ " if cell.decimal.is_rounded else "= ", cell.decimal))
        return [self.format_symbol(sign) + self.format_numeral(numeral) for sign, numeral in parts]

    def format_formula(self, formula: Formula) -> str:
        if isinstance(formula, Quantity):
            return self.format_symbol(formula.symbol)
        if isinstance(formula, Number):
            return self.format_numeral(formula.numeral)
        assert isinstance(formula, Operation)
        first, last = formula.operands[0], formula.operands[-1]
        if formula.operator == "√":
            return self.root.format(self.format_formula(first))
        if formula.operator == "²":
            return self._format_operand(
                first, not _is_atomic(first) or _is_sum(first, "mean[")
            ) + self.format_symbol("²")
        if formula.operator == "/":
            sides = (
                self._format_operand(side, not (self.stacks_fractions or _is_atomic(side)))
                for side in (first, last)
            )
            return self.fraction.format(*sides)
        if formula.operator == "×":
            return self._format_product(first, last)
        if formula.operator == "+" and (magnitude := _remove_minus_sign(last)):
            return self.format_formula(first - magnitude)
        right_operand = self._format_operand(
            last, _is_addition(last) or _remove_minus_sign(last) is not None
        )
        return (
            self.format_formula(first) + self.format_symbol(f" {formula.operator} ") + right_operand
        )

    def _format_product(self, left: Formula, right: Formula) -> str:
        is_implicit = isinstance(right, Quantity) or not _contains_only_numbers(right, left)
        # Σx·b could be read as Σ(xb), and 3/7x as 3/(7x).
        is_ambiguous = _is_sum(left) or (_contains_fraction(left) and not self.stacks_fractions)
        return (
            self._format_operand(left, _is_addition(left) or is_ambiguous)
            + (self.thin_space if is_implicit else self.format_symbol(" × "))
            + self._format_operand(
                right,
                _is_addition(right)
                or _remove_minus_sign(right) is not None
                or (_is_sum(left) and _is_sum(right)),
            )
        )

    def _format_operand(self, formula: Formula, is_bracketed: bool) -> str:
        brackets = self.tall_brackets if _contains_fraction(formula) else self.brackets
        return (brackets if is_bracketed else "{}").format(self.format_formula(formula))


def _is_addition(formula: Formula) -> bool:
    return isinstance(formula, Operation) and formula.operator in "+−"


def _is_sum(formula: Formula, *other_prefixes: str) -> bool:
    return isinstance(formula, Quantity) and formula.symbol.startswith(("Σ", *other_prefixes))


def _is_atomic(formula: Formula) -> bool:
    if isinstance(formula, Number):
        numeral = formula.numeral
        return not (numeral.value < 0 or numeral.denominator or numeral.power_of_ten)
    return not isinstance(formula, Operation) or formula.operator in "√²"


def _contains_fraction(formula: Formula) -> bool:
    if isinstance(formula, Operation):
        return formula.operator == "/" or any(map(_contains_fraction, formula.operands))
    return isinstance(formula, Number) and bool(formula.numeral.denominator)


def _contains_only_numbers(*formulas: Formula) -> bool:
    """Whether the formulas are numbers throughout, with no symbol among them."""
    return all(
        _contains_only_numbers(*each.operands)
        if isinstance(each, Operation)
        else isinstance(each, Number)
        for each in formulas
    )


def _remove_minus_sign(formula: Formula) -> Formula | None:
    """Return a term without its leading minus sign, or None if it has none."""
    if isinstance(formula, Number) and formula.numeral.value < 0:
        return Number(replace(formula.numeral, value=-formula.numeral.value))
    if isinstance(formula, Operation) and formula.operator == "×":
        magnitude = _remove_minus_sign(formula.operands[0])
        return magnitude and magnitude * formula.operands[1]
    return None


TEXT = Notation(
    fraction="{}/{}",
    root="√({})",
    brackets="({})",
    tall_brackets="({})",
    bar="mean({})",
    subscript="{}",
    power="^{}",
    word="{}",
    letter="{}",
    thin_space="",
    stacks_fractions=False,
    replacements={"mean[x]": "x̄", "mean[y]": "ȳ"},
)

LATEX = Notation(
    fraction=r"\frac{{{}}}{{{}}}",
    root=r"\sqrt{{{}}}",
    brackets="({})",
    tall_brackets=r"\left({}\right)",
    bar=r"\overline{{{}}}",
    subscript="_{{{}}}",
    power="^{{{}}}",
    word=r"\mathrm{{{}}}",
    letter="{}",
    thin_space=" ",
    replacements={
        "Σ": r"\Sigma ",
        "ŷ": r"\hat{y}",
        "α": r"\alpha ",
        "β": r"\beta ",
        "²": "^2",
        "*": "^*",
        "₀": "_0",
        "₁": "_1",
        "−": "-",
        "×": r"\times",
        "≈": r"\approx",
    },
)


def _hide_text(text: str) -> str:
    """Return hidden text that keeps a formula correct when copied, read aloud or unstyled."""
    return f'<span class="slr-formula-text">{text}</span>'


# Spans rather than MathML: they wrap on a narrow screen and need no maths font.
HTML = Notation(
    fraction=f'<span class="slr-fraction"><span>{_hide_text("(")}{{}}{_hide_text(")/(")}</span>'
    f"<span>{{}}{_hide_text(')')}</span></span>",
    root=f'<span class="slr-root">{_hide_text("√(")}{{}}{_hide_text(")")}</span>',
    brackets="({})",
    tall_brackets='<span class="slr-tall">(</span>{}<span class="slr-tall">)</span>',
    bar=f'<span class="slr-bar">{_hide_text("mean(")}{{}}{_hide_text(")")}</span>',
    subscript="<sub><i>{}</i></sub>",
    power=f"<sup>{_hide_text('^')}{{}}</sup>",
    word="{}",
    letter="<i>{}</i>",
    thin_space="&#8239;",
    replacements={"²": "<sup>2</sup>", "₀": "<sub>0</sub>", "₁": "<sub>1</sub>"},
)
