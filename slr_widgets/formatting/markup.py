"""Escaping of text for Markdown and LaTeX."""

_MARKDOWN_REPLACEMENTS = str.maketrans(
    {
        **{character: f"\\{character}" for character in "*_`~^#"},
        # After a backslash, a bracket would open a formula.
        **{character: f"&#{ord(character)};" for character in "&<>[]|"},
        # A formula cannot span elements, and no backslash escape of $ works in every renderer.
        **{character: f"<span>&#{ord(character)};</span>" for character in "$\\"},
    }
)
_LATEX_REPLACEMENTS = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # After \\, a bracket or an asterisk would be parsed as its argument.
        **{character: f"{{{character}}}" for character in "[]*"},
        **{character: f"${character}$" for character in "<>|"},
        **{subscript: f"$_{digit}$" for digit, subscript in enumerate("₀₁₂₃₄₅₆₇₈₉")},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "−": "$-$",
        "×": r"$\times$",
        "²": "$^2$",
        "ŷ": r"$\hat{y}$",
        "√": r"$\surd$",
        "∞": r"$\infty$",
    }
)


def escape_markdown(text: str) -> str:
    """Escape `text` as one line of Markdown that renders literally, under MathJax too."""
    return " ".join(text.split()).translate(_MARKDOWN_REPLACEMENTS)


def escape_latex(text: str) -> str:
    """Escape `text` as one line of LaTeX, with commands for the symbols that pdfLaTeX lacks."""
    return " ".join(text.split()).translate(_LATEX_REPLACEMENTS)
