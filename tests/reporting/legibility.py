from functools import partial
from itertools import combinations

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg


def assert_legible(figure):
    """No text is clipped, and none lies on another."""
    figure.set_dpi(288)
    canvas, drawn = FigureCanvasAgg(figure), []
    canvas.draw()
    figure.set_layout_engine("none")
    for text in figure.findobj(mpl.text.Text):
        text.draw = partial(lambda text, _: drawn.append(text), text)
    canvas.draw()
    shown = [text for text in drawn if text.get_visible() and text.get_text().strip()]
    boxes = [(text.get_text(), text.get_window_extent().padded(-2)) for text in shown]
    assert boxes
    for text, box in boxes:
        assert figure.bbox.contains(*box.min), text
        assert figure.bbox.contains(*box.max), text
    for (one, first), (other, second) in combinations(boxes, 2):
        assert not first.overlaps(second), (one, other)
