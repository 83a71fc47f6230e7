"""The by-hand calculation for points that can be dragged or typed."""

import asyncio
from collections.abc import Mapping
from contextvars import Context
from dataclasses import replace
from functools import cache, partial
from importlib.resources import files
from typing import Any, ClassVar, Unpack

import numpy as np

from slr_widgets.canvas import layers, theme
from slr_widgets.canvas.frame import Axis
from slr_widgets.canvas.readout import Readout
from slr_widgets.canvas.scene import FloatArray, Frames, Scene
from slr_widgets.canvas.ticks import choose_round_step
from slr_widgets.data.validation import validate_integer
from slr_widgets.derivation import LETTERS, Derivation, by_hand
from slr_widgets.derivation.html_output import load_stylesheet
from slr_widgets.derivation.methods import LINE_STEP_TITLE, METHOD_TITLES, validate_method
from slr_widgets.derivation.numerals import DIGITS
from slr_widgets.derivation.symbols import validate_letters
from slr_widgets.errors import DataError
from slr_widgets.formatting.numbers import format_number
from slr_widgets.formatting.roundoff import remove_roundoff
from slr_widgets.state.state import State
from slr_widgets.widgets.base.controls import Button, Checkbox, Select, create_row
from slr_widgets.widgets.base.level import create_level_setting
from slr_widgets.widgets.base.markup import Node, RawHtml, render_html
from slr_widgets.widgets.base.plot import Plot, PlotOptions
from slr_widgets.widgets.base.setting import Setting

from .point_table import PointTable

_MAX_POINTS_DURING_DRAG = 2_000  # with more, the derivation is updated only on release
_DRAG_UPDATE_SECONDS = 0.15  # updating it on every drag step would double the browser's work
_STATIC_NOTICE = "Static copy. Run this cell to move the points and choose the method."


def _validate_steps(steps: int | None) -> int | None:
    return None if steps is None else validate_integer(steps, "steps", 0, 100)


class ByHand(Plot):
    """Every table, formula and number on the way to the line, R² and the slope's interval.

    Parameters
    ----------
    *args, x, y, data, x_range, y_range, step
        As for ``RegressionPlot``, for up to 100,000 points. By default a dragged x snaps to a
        coarse grid, so that a vertical drag leaves it unchanged, and integers stay integers.
    method, letters, inference, level
        As for ``by_hand``.
    steps : int, optional
        Reveal one step at a time, starting with this many. The line stays hidden until the step
        that derives it. By default all steps are visible.
    show : list of str, optional
        From "line", "equation" and "residuals".
    editable : bool
        ``False`` locks the points, and omits the table of input boxes.

    Examples
    --------
    >>> ByHand([1, 2, 4, 5, 8], [20, 19, 34, 30, 47], method="deviations", steps=1)
    ByHand(deviations, step 1 of 12, n=5)
    """

    PARTS: ClassVar[Mapping[str, bool]] = {"line": True, "equation": True, "residuals": False}
    CSS_CLASS = "slr-by-hand"
    STYLESHEET = load_stylesheet() + (files(__package__) / "by_hand.css").read_text("utf-8")

    method = Setting(validate_method, "The method. Choosing another in its menu restarts `steps`.")
    letters = Setting(validate_letters, 'The form of the equation, such as "mx + b".')
    inference = Setting(bool, "Whether the steps continue to s, t and the confidence interval.")
    level = create_level_setting()
    steps = Setting(_validate_steps, "The number of visible steps, or ``None`` for all.")
    _shows_markdown = Setting(bool, "Whether the pane shows the Markdown source.")

    def __init__(
        self,
        *args: Any,
        method: str = "sums",
        letters: str = "a + bx",
        inference: bool = True,
        level: float = 0.95,
        steps: int | None = None,
        **options: Unpack[PlotOptions],
    ) -> None:
        self.method, self.letters, self.steps = method, letters, steps
        self.inference, self.level, self._shows_markdown = inference, level, False
        self._cache_key: object = None
        self._derivation: Derivation | None = None
        self._error_text = ""
        self._content: Node = None
        self._pending_update: asyncio.TimerHandle | None = None
        super().__init__(*args, **options)
        self._point_table = PointTable(self) if self.editable else None
        self.assemble()

    @property
    def working(self) -> Derivation | None:
        """The result of ``by_hand`` for the current data, or ``None`` if it raises DataError."""
        options = {it: getattr(self, it) for it in ("method", "letters", "inference", "level")}
        if (self.data, options) != self._cache_key:
            try:
                self._derivation, self._error_text = by_hand(self.data, **options), ""
            except DataError as error:
                self._derivation, self._error_text = None, str(error)
            self._cache_key = self.data, options
        return self._derivation

    def to_markdown(self, *, max_rows: int | None = 200) -> str:
        """Return all the steps as Markdown with LaTeX formulas. See ``Derivation.to_markdown``."""
        if self.working is None:
            raise DataError(self._error_text)
        return self.working.to_markdown(max_rows=max_rows)

    def _count_steps(self) -> tuple[int, int]:
        """Return the number of visible steps, and the total."""
        steps = self.working.steps if self.working else ()
        return len(steps[: self.steps]), len(steps)

    @property
    def _is_line_derived(self) -> bool:
        return self.steps is None or self.steps >= _count_steps_to_line(self.method)

    def _select_method(self, method: str) -> None:
        with self.hold_trait_notifications():
            self.method, self.steps = method, self.steps and 1

    def _set_stepwise(self, is_stepwise: bool) -> None:
        self.steps = 1 if is_stepwise else None

    def _advance_steps(self, offset: int) -> None:
        self.steps = max(self._count_steps()[0] + offset, 0)

    def redraw(self) -> None:
        super().redraw()
        if self._point_table:
            self._point_table.update_page()
        if self._content is None or self.model.gesture is None:
            self._content = self._build_derivation_pane()
        elif self.data.n <= _MAX_POINTS_DURING_DRAG and self._pending_update is None:
            try:
                loop = asyncio.get_running_loop()
            except RuntimeError:  # outside a kernel
                self._content = self._build_derivation_pane()
            else:
                # An inherited context would add the update to a batch that was already sent.
                self._pending_update = loop.call_later(
                    _DRAG_UPDATE_SECONDS, self._update_content, context=Context()
                )

    def _update_content(self) -> None:
        self._pending_update = None
        if self.comm is not None:
            with self.model.lock, self.report_errors():
                self._content = self._build_derivation_pane()
                self.shell.update_regions({"content": self._content})

    def build_controls(self) -> Node:
        methods = {title: name for name, title in METHOD_TITLES.items()}
        return [
            Select("Method", self._select_method, value=self.method, options=methods),
            self.create_select("letters", "Letters", {f"ŷ = {name}": name for name in LETTERS}),
            Checkbox("One step at a time", self._set_stepwise, value=self.steps is not None),
        ]

    def build_content(self) -> Node:
        return self._content

    def build_regions(self) -> dict[str, Node]:
        regions = super().build_regions()
        if self._point_table:
            table = self._point_table.build_node()
            regions["detail"] = t'<div class="slr-readout">{table}{regions["detail"]}</div>'
        return regions

    def get_hint(self) -> str:
        if self.model.gesture is not None and self.data.n > _MAX_POINTS_DURING_DRAG:
            return "The steps will follow when you let go."
        hint = "Drag a point, or type over an x or y and press Enter. The steps follow."
        return hint if self.editable else ""

    def _build_derivation_pane(self) -> Node:
        visible_count, total = self._count_steps()
        is_complete = visible_count == total
        controls: list[Node] = []
        if self.steps is not None:
            controls += [
                Button(
                    "Next step", partial(self._advance_steps, 1), primary=True, disabled=is_complete
                ),
                Button(
                    "Previous step", partial(self._advance_steps, -1), disabled=not visible_count
                ),
            ]
        if is_complete and total:
            controls.append(self.create_checkbox("_shows_markdown", "Markdown to copy"))
        if is_complete and total and self._shows_markdown:
            body: Node = t"<pre>{self.to_markdown()}</pre>"
        else:
            body = self._build_steps()
        target = f".slr-step:nth-of-type({visible_count if self.steps else 0})"
        return (
            t'<div class="slr-derivation-pane" role="group" aria-label="Steps" tabindex="0" '
            t'data-scroll-to="{target}">{body}</div>{create_row(controls)}'
        )

    def _build_steps(self) -> Node:
        if self.working is None:
            reason = self._error_text if self.fit else "There is no line to work out yet."
            return t'<p class="slr-message">{reason}</p>'
        count, total = self._count_steps()
        steps = RawHtml(self.working.render_steps(steps=count, selected=self.selected))
        if count == total:
            return steps
        hint = f"Next is step {count + 1} of {total}: {self.working.steps[count].title}."
        return t'{steps}<p class="slr-hint" role="status">{hint} Try it on paper first.</p>'

    def build_frames(self, state: State, previous_frames: Frames) -> Frames:
        frame, data = self.build_data_frame(state), state.initial.data
        x, y = _set_default_step(frame.x, data.x, 12), _set_default_step(frame.y, data.y, 150)
        return {"data": frame.replace(x=x, y=y, width=1.3, height=0.9)}

    def build_scene(self, state: State, frames: Frames) -> Scene:
        line = layers.get_best_line(state) if self._is_line_derived else None
        residual_line = line if "residuals" in self.show else None
        is_hidden = not line or "line" not in self.show
        fitted_line = layers.create_fitted_line(state, frames["data"], hidden=is_hidden)
        return {
            "data": [
                layers.create_residuals("residuals", state, residual_line, theme.RESIDUAL),
                replace(fitted_line, legend=""),  # the legend would stand under the table
                *layers.create_point_layers(state),
            ]
        }

    def build_readout(self, state: State, frames: Frames) -> Readout:
        if state.fit and self._is_line_derived and "equation" in self.show:
            return Readout(equations=[("fit", "", state.fit.equation)])
        if self.steps == 0:
            return Readout(headline=[("ink", "n", f"{state.data.n:,}")])
        totals = f"Σx = {_format_sum(state.data.x)}, Σy = {_format_sum(state.data.y)}"
        return Readout(headline=[("fit", "", totals)])

    def format_repr_fields(self) -> str:
        count, total = self._count_steps()
        progress = f"step {count} of {total}, " if count < total else ""
        fields = self.model.state.format_repr_fields(with_fit=self._is_line_derived)
        return f"{self.method}, {progress}{fields}"

    def add_static_output(self, bundle: dict[str, Any]) -> dict[str, Any]:
        """Add the steps in place of an image, for readers who have no kernel."""
        style = RawHtml(f"<style>{load_stylesheet()}</style>")
        html = render_html(t"{style}<p><i>{_STATIC_NOTICE}</i></p>{self._build_steps()}", [])
        return {**bundle, "text/html": html}


def _format_sum(values: FloatArray) -> str:
    return format_number(remove_roundoff(values.sum(), scale=abs(values).sum()), DIGITS)


def _set_default_step(axis: Axis, values: FloatArray, min_step_count: int) -> Axis:
    """Snap to at least `min_step_count` round steps, but to integers if all `values` are."""
    step = choose_round_step(axis.span / min_step_count)
    if axis.span > 3 and values.size and np.array_equal(values, np.rint(values)):
        step = max(step, 1)
    return axis.replace(step=axis.step or step)


@cache
def _count_steps_to_line(method: str) -> int:
    """The count is the same for any data, so the plot does not depend on the derivation."""
    titles = [step.title for step in by_hand([0, 1], [0, 1], method=method).steps]
    return titles.index(LINE_STEP_TITLE) + 1
