"""Exported figures, checked by their pixels and by matplotlib's own text extents."""

from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.ft2font import FT2Font
from matplotlib.image import imread

import slr_widgets as slr
from slr_widgets.canvas.export.image import create_figure, render_image, render_static_image
from slr_widgets.canvas.export.view import isolate_rtl_text

X, Y = np.array([1.0, 2, 4, 5, 8]), np.array([20.0, 19, 34, 30, 47])
LONG_LABEL = "Average number of hours spent studying in the week before exam"


def create_views(*plots):
    return [plot.canvas.create_export_view(plot.build_full_readout) for plot in plots]


def create_labelled_views(x_label, y_label, widget_class=slr.RegressionPlot):
    return create_views(widget_class(slr.Dataset(X, Y, x_label=x_label, y_label=y_label)))


def decode_png(content):
    return imread(BytesIO(content))[..., :3]


def test_figure_has_axes_in_data_coordinates():
    figure = create_figure(create_labelled_views("hours", "score"), title="Week 3")
    (axes,) = figure.axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("hours", "score")
    assert figure.get_suptitle() == "Week 3"
    assert axes.collections[0].get_offsets().tolist() == np.c_[X, Y].tolist()
    assert np.polyfit(*axes.lines[0].get_data(), 1) == pytest.approx([4, 14])


@pytest.mark.parametrize("size", [None, (8, 4), (4, 5)])
@pytest.mark.slow
def test_exported_square_is_square(size):
    views = create_views(slr.ResidualSquares(X * 1e-6, Y * 1e7, show=["sum"]))
    pixels = decode_png(render_image(views, "png", size=size, dpi=200))
    tinted = pixels[pixels[..., 0] - pixels[..., 1] > 0.08]  # only the square has a purple fill
    is_square = (pixels == np.median(tinted, axis=0)).all(axis=2)
    width, height = ((is_square.sum(axis=axis) > 30).sum() for axis in (0, 1))
    assert width > 50 and abs(width - height) <= 1


@pytest.mark.parametrize(("size", "dpi"), [((6, 4), 100), ((3.5, 2.5), 300), ((1, 1), 72)])
def test_size_and_dpi_set_pixel_dimensions(size, dpi):
    views = create_views(slr.RegressionPlot(X, Y))
    pixels = decode_png(render_image(views, "png", size=size, dpi=dpi))
    assert pixels.shape[1::-1] == (size[0] * dpi, size[1] * dpi)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 5}, "size must be"),
        ({"size": (600, 400)}, "inches"),
        ({"dpi": 0}, "dpi must be"),
        ({"title": 3}, "title must be"),
        ({"size": (50, 50), "dpi": 2_000}, "Reduce size or dpi"),
    ],
)
def test_invalid_option_raises_data_error(options, message):
    with pytest.raises(slr.DataError, match=message):
        create_figure(create_views(slr.RegressionPlot(X, Y)), **options)


def test_unknown_extension_raises_and_writes_no_file(tmp_path):
    with pytest.raises(slr.DataError, match=r"\.png, \.svg or \.pdf"):
        slr.RegressionPlot().save_figure(tmp_path / "figure.docx")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("size", [None, (5, 4)])
@pytest.mark.parametrize("widget_class", [slr.RegressionPlot, slr.VariationSquares])
def test_long_labels_are_whole_inside_figure_and_do_not_overlap(widget_class, size):
    views = create_labelled_views(LONG_LABEL, LONG_LABEL.upper(), widget_class)
    figure = create_figure(views, title=LONG_LABEL * 2, size=size, dpi=200)
    FigureCanvasAgg(figure).draw()
    texts = list(figure.texts)
    for axes in figure.axes:
        texts += [axes.title, axes.xaxis.label, axes.yaxis.label]
        texts += axes.get_xticklabels() + axes.get_yticklabels()
    boxes = [(it.get_text(), it.get_window_extent().padded(-1)) for it in texts if it.get_text()]
    assert figure.axes[0].get_xlabel().split() == LONG_LABEL.split()
    assert [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4] == []
    assert [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)] == []


def test_two_views_are_side_by_side():
    plot = slr.RegressionPlot(X, Y)
    left, right = create_figure(create_views(plot, slr.RegressionPlot(plot.model))).axes
    assert left.get_position().x1 < right.get_position().x0
    assert left.get_position().y0 == right.get_position().y0


@pytest.mark.slow
def test_cjk_label_uses_installed_font(require_program, recwarn):
    paths = [path for path in font_manager.findSystemFonts() if path.endswith((".ttc", ".otf"))]
    has_font = any(FT2Font(path).get_char_index(ord("学")) for path in paths)
    require_program(has_font, "This test needs a CJK font (on Debian, fonts-wqy-microhei).")
    first, second = (render_static_image(create_labelled_views(it, "y")) for it in ("学习", "时间"))
    assert first != second  # placeholder boxes would be equal
    render_image(create_labelled_views("学习", "y"), "pdf")
    assert not [it for it in recwarn if issubclass(it.category, UserWarning)]


def test_character_without_font_warns_once(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.warns(UserWarning, match=r"No installed font has U\+5B66.*Install") as caught:
        render_image(create_labelled_views("学", "y"), "png", dpi=50)
    assert len([it for it in caught if issubclass(it.category, UserWarning)]) == 1


def test_equation_with_hebrew_labels_is_laid_out_left_to_right():
    font = FT2Font(font_manager.findfont("DejaVu Sans"))

    def get_visual_order(text):
        items = sorted(
            font._layout(text, font_manager.ft2font.LoadFlags.NO_HINTING), key=lambda it: it.x
        )
        return "".join(item.char for item in items if item.char.isascii()).replace(" ", "")

    equation = "predicted ציון = 14 + 4 * שעות לימוד"
    assert get_visual_order(equation) != "predicted=14+4*"
    assert get_visual_order(isolate_rtl_text(equation)) == "predicted=14+4*"


def test_static_image_shows_rising_line_and_each_axis_title():
    def render_pixels(**labels):
        plot = slr.RegressionPlot(slr.Dataset(X, Y, **labels), show=["line"])
        return decode_png(render_static_image(create_views(plot)))

    default = render_pixels()
    rows, columns = np.nonzero(default[:-30, :, 2] - default[:-30, :, 0] > 0.5)
    assert np.corrcoef(columns, -rows)[0, 1] > 0.99
    _, columns = np.nonzero((render_pixels(y_label="exam score") != default).any(axis=2))
    rows, _ = np.nonzero((render_pixels(x_label="hours of study") != default).any(axis=2))
    assert columns.max() < 25 and np.ptp(rows) < 20 and rows.min() > 0.8 * len(default)
