"""Saving one or more plots as an image."""

from collections.abc import Sequence
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from slr_widgets.canvas.export.view import ExportView
from slr_widgets.canvas.live.canvas import Canvas
from slr_widgets.canvas.readout import Readout
from slr_widgets.errors import DataError

from .static_output import add_static_image

if TYPE_CHECKING:
    from matplotlib.figure import Figure

IMAGE_FORMATS = ("png", "svg", "pdf")
type Size = tuple[float, float] | None


class ExportedPlot(Protocol):
    """The members of `Plot` that export uses."""

    canvas: Canvas

    def build_full_readout(self) -> Readout: ...
    def set_paused(self, is_paused: bool) -> None: ...


class FigureExport:
    """A mixin for a widget that displays plots. It precedes the widget's base class."""

    def get_exported_plots(self) -> Sequence[ExportedPlot]:
        raise NotImplementedError

    def save_figure(
        self,
        path: str | PathLike[str],
        *,
        title: str = "",
        size: Size = None,
        dpi: float | None = None,
    ) -> None:
        """Save the current picture as PNG, SVG or PDF, by the suffix of `path`.

        `size` is (width, height) in inches. Needs matplotlib.
        """
        # Importing the io package would delay the first paint of every plot.
        from slr_widgets.io.files import write_file

        image_format = Path(path).suffix.lower().removeprefix(".")
        write_file(Path(path), self.render_figure(image_format, title=title, size=size, dpi=dpi))

    def to_matplotlib(
        self, *, title: str = "", size: Size = None, dpi: float | None = None
    ) -> "Figure":  # noqa: UP037 (inspect.signature would evaluate it)
        """Return the current picture as a matplotlib figure, with axes for each panel."""
        views = self._create_export_views()
        from slr_widgets.canvas.export.image import create_figure

        return create_figure(views, title=title, size=size, dpi=dpi)

    def render_figure(self, image_format: str = "png", **options: Any) -> bytes:
        """Return the contents of the file that `save_figure` writes with these `options`."""
        if image_format not in IMAGE_FORMATS:
            raise DataError("A figure's file name must end in .png, .svg or .pdf.")
        views = self._create_export_views()
        from slr_widgets.canvas.export.image import render_image

        return render_image(views, image_format, **options)

    def _render_static_image(self) -> bytes:
        from slr_widgets.canvas.export.image import render_static_image

        return render_static_image(self._create_export_views())

    def _create_export_views(self) -> list[ExportView]:
        if not find_spec("matplotlib"):
            raise DataError("Exporting a figure needs matplotlib: run `pip install matplotlib`.")
        plots = self.get_exported_plots()
        return [plot.canvas.create_export_view(plot.build_full_readout) for plot in plots]

    def add_static_output(self, bundle: dict[str, Any]) -> dict[str, Any]:
        """Return the MIME `bundle` with a static image, if matplotlib is installed."""
        if not find_spec("matplotlib"):
            return bundle
        return add_static_image(bundle, self, self._render_static_image)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        for plot in self.get_exported_plots():
            plot.set_paused(False)
        return self.add_static_output(super()._repr_mimebundle_(**options))  # type: ignore[misc]
