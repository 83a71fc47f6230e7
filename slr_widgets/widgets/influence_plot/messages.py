"""The diagnostics of the selected point in `InfluencePlot`, as a table and as sentences."""

from collections.abc import Set
from math import isnan

from slr_widgets.canvas.readout import Readout
from slr_widgets.formatting.numbers import format_number
from slr_widgets.stats.fit import Fit
from slr_widgets.stats.influence import Influence
from slr_widgets.stats.outliers import (
    INFLUENCE_THRESHOLD,
    OUTLIER_THRESHOLD,
    OutlierClassification,
    compute_leverage_threshold,
)

# By (has_leverage, is_outlier, is_influential).
_SENTENCES = {
    (False, False, False): "This point stands out in none of the three ways.",
    (False, True, False): "An outlier with little influence: its x gives it little leverage.",
    (True, False, False): (
        "High leverage, but little influence: it is too near the others' line to move it much."
    ),
    (True, True, False): "An outlier with high leverage, but the other points hold the line.",
    (False, False, True): (
        "Influential, though neither its x nor its residual is extreme by itself."
    ),
    (False, True, True): "An influential outlier: far enough off to move the line from there.",
    (True, False, True): (
        "Influential, though not an outlier: it has the leverage to pull the line towards itself."
    ),
    (True, True, True): (
        "An influential outlier with high leverage. It pulls the line towards itself, so its "
        "residual understates how far it is from the others' line."
    ),
}


def add_diagnostics(readout: Readout, fit: Fit, index: int, name: str, parts: Set[str]) -> None:
    """Add the diagnostics in `parts` of point `index`, which is called `name`."""
    flags = OutlierClassification.from_fit(fit, index)
    influence = Influence(fit, [index])  # the fit's own arrays would cost O(n) each
    diagnostics = (
        ("residual", "Residual", "residuals", None, ""),
        ("leverage", "Leverage", "leverage", flags.has_leverage, "high"),
        (
            "studentized",
            "Studentized residual",
            "studentized_residuals",
            flags.is_outlier,
            "outlier",
        ),
        (
            "cooks_distance",
            "Cook's distance",
            "cooks_distance",
            flags.is_influential,
            "influential",
        ),
    )
    rows = []
    for part, label, attribute, is_flagged, flag_text in diagnostics:
        if part in parts:
            value = fit.residuals[index] if part == "residual" else getattr(influence, attribute)[0]
            verdict = "" if is_flagged is None else flag_text if is_flagged else "ordinary"
            rows.append((label, format_number(value, 3), verdict))
            if isnan(value):
                readout.notes.append(fit.why_undefined(attribute, index) or "")
    if "verdicts" not in parts:
        readout.statistics += [(label, value) for label, value, _ in rows]
    elif rows:
        readout.table = [(name, "value", "verdict"), *rows]
        readout.notes += _describe_verdicts(flags, fit.n, parts)


def _describe_verdicts(flags: OutlierClassification, n: int, parts: Set[str]) -> list[str]:
    threshold = compute_leverage_threshold(n)
    formula = "4/n = " if threshold == 4 / n else ""
    rules = {
        "leverage": f"leverage above {formula}{format_number(threshold, 2)} is high",
        "studentized": f"a studentized residual beyond ±{OUTLIER_THRESHOLD:g} is an outlier",
        "cooks_distance": f"Cook's distance above {INFLUENCE_THRESHOLD:g} is influential",
    }
    notes = []
    if rules.keys() <= parts and flags.is_outlier is not None and flags.is_influential is not None:
        notes.append(_SENTENCES[flags.has_leverage, flags.is_outlier, flags.is_influential])
    if visible_rules := [rule for part, rule in rules.items() if part in parts]:
        notes.append(f"Rules of thumb: {'; '.join(visible_rules)}.")
    return notes
