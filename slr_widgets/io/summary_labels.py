"""The labels of rows of totals, means and other statistics, and the statistics that they name."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .cells import normalize_text

STATISTICS: dict[str, Callable[[np.ndarray], Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "median": np.median,
    "minimum": np.min,
    "maximum": np.max,
    "range": np.ptp,
    "count": len,
    "sample_sd": lambda values: np.std(values, ddof=len(values) > 1),
    "population_sd": np.std,
    "sample_variance": lambda values: np.var(values, ddof=len(values) > 1),
    "population_variance": np.var,
    "standard_error": lambda values: np.std(values) / max(1, len(values) - 1) ** 0.5,
}
# A word that ends in "?" is also a name or a code, as Max and SOM (Somalia) are.
_WORDS_BY_STATISTICS = {
    "sum": (
        "total totals totale totales totali totaal totalt totalen totaux subtotal sum sums summe "
        "summa suma? soma? somma somme? som? gesamt gesamtsumme gesamtergebnis insgesamt ergebnis? "
        "zwischensumme result? ialt yhteensä razem ogółem celkem spolu összesen ukupno skupaj "
        "toplam jumlah tổng σ σύνολο итого всего сумма разом усього общо المجموع סהכ कुल รวม "
        "合计 合計 总计 總計 総計 小计 小計 計 합계 총계"
    ),
    "mean": (
        "mean means average averages avg mittel? mittelwert durchschnitt moyenne media? média "
        "promedio gemiddelde medel medelvärde genomsnitt snitt gennemsnit gjennomsnitt keskiarvo "
        "średnia průměr átlag ortalama среднее середнє 平均 平均值 平均値 평균"
    ),
    "sum mean": "all? overall",
    "median": "median mediana médiane",
    "minimum": "min? minimum lowest?",
    "maximum": "max? maks? maximum highest?",
    "range": "range?",
    "count": "count? n? anzahl nombre? aantal antal?",
    "sample_sd population_sd": "sd? std stdev stdevp stddev deviation dev?",
    "sample_variance population_variance": "var? varp variance",
    "standard_error": "se? sem?",
    "": "slope intercept correlation",
}
_WORDS = {
    normalize_text(word.removesuffix("?")): (statistics.split(), not word.endswith("?"))
    for statistics, words in _WORDS_BY_STATISTICS.items()
    for word in words.split()
}


class SummaryLabel(NamedTuple):
    text: str
    statistics: frozenset[str]
    is_explicit: bool  # "Class average" is; "Max" and "Total Wine" may be names
    is_subtotal: bool = False  # as "North Count" is under "North"


@lru_cache(maxsize=4096)
def parse_summary_label(text: str) -> SummaryLabel | None:
    """Return the statistics that `text` names, or None if it has no summary word."""
    key = normalize_text(text)
    words = re.findall(r"[^\s_.,:;()*=/-]+", key)
    if not (entries := [_WORDS[word] for word in words if word in _WORDS]):
        return None
    # The noun comes last, before any qualifier: "Grand total", "Mean of class (kg)".
    head = re.findall(r"[^\s_.,:;()*=/-]+", re.split(r"(?<=\S) (?:\(|of |for |all\b)", key)[0])
    is_explicit = bool(head) and _WORDS.get(head[-1], ((), False))[1]
    statistics = frozenset(name for names, _ in entries for name in names)
    return SummaryLabel(text, statistics, is_explicit)
