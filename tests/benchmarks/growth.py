"""How cost grows: each job against itself at a tenth of the size. A linear cost gives about 10."""

from functools import partial

import slr_widgets as slr
from support.names import MODEL_WIDGETS

from .row import Row
from .timing import generate_cloud, measure_best_times


def _compute_diagnostics(x, y):
    fit = slr.least_squares(x, y)
    return fit.leverage, fit.cooks_distance, fit.studentized_residuals, repr(fit.summary())


def _open_and_edit(name, x, y):
    widget = getattr(slr, name)(x, y)
    widget.model.move_point(0, y=0)
    widget.close()


JOBS = {
    "Diagnostics and summary": _compute_diagnostics,
    "by_hand": lambda x, y: slr.by_hand(x.round(1), y.round(1)).to_markdown(),
    "check": lambda x, y: slr.check(x, y, slope=1, r=0.1),
    "bootstrap": partial(slr.bootstrap, n_resamples=1_000, seed=1, progress=False),
    "permutation_test": partial(slr.permutation_test, n_resamples=1_000, seed=1, progress=False),
    "save_figure": lambda x, y: slr.ResidualSquares(x, y).render_figure(),
    **{f"Open and edit {name}": partial(_open_and_edit, name) for name in MODEL_WIDGETS},
}


def generate_rows():
    for name, job in JOBS.items():
        large, small = measure_best_times(
            *(partial(job, *generate_cloud(n)) for n in (9_300, 930)), rounds=5
        )
        yield Row(f"{name}, n = 9,300", large, "itself, n = 930", small)
