"""Controls above a figure, with a still picture for wherever no kernel runs."""

import base64
import io
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import ipywidgets as widgets
import matplotlib
import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from bayeslab._support.stills import CAPTION, WIDGET
from bayeslab.explore._page import Page, image_of
from bayeslab.style import SETTINGS

SIZE, WIDTH = (8.4, 3.4), "924px"
# Unhinted text, and titles at a fixed height, are quicker. No "1e8" may then stand above an axis.
QUICK_SETTINGS: Any = SETTINGS | {
    "figure.constrained_layout.use": False,
    "axes.titley": 1,
    "text.hinting": "no_hinting",
    "axes.formatter.limits": (-12, 12),
    "axes.formatter.useoffset": False,
}
HOW_TO_WAKE = "A still picture. For the controls, run the chapter down to this cell."


def _png(image: Image.Image, compression: int) -> bytes:
    png = io.BytesIO()
    image.save(png, format="png", compress_level=compression)
    return png.getvalue()


@cache
def _note_on_waking() -> Image.Image:
    strip = Page(figsize=(SIZE[0], 0.25), dpi=SETTINGS["figure.dpi"], facecolor="white")
    strip.text(0.5, 0.4, HOW_TO_WAKE, size=9, style="italic", color="0.3", ha="center")
    return image_of(strip)


class View:
    """Shows `controls` and the picture that `draw(figure)` makes."""

    def __init__(self, draw: Callable[[Figure], None], controls: Sequence[widgets.Widget]) -> None:
        self.draw, self.controls = draw, controls
        # A figure outside pyplot cannot reach, or be reached by, any other cell.
        self.figure = Page(figsize=SIZE, dpi=SETTINGS["figure.dpi"], facecolor="white")
        self.picture = widgets.Image(format="png", layout={"max_width": "100%", "width": WIDTH})
        self._box = widgets.VBox([*controls, self.picture])
        self.redraw()

    @matplotlib.rc_context(QUICK_SETTINGS)
    def redraw(self, _change: object = None) -> None:
        self.draw(self.figure)
        self.figure.fit_margins()
        self._image = image_of(self.figure)
        self.picture.value = _png(self._image, 1)

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        still = Image.fromarray(np.vstack(list(map(np.asarray, [self._image, _note_on_waking()]))))
        return {
            WIDGET: {"version_major": 2, "version_minor": 0, "model_id": self._box.model_id},
            "image/png": base64.b64encode(_png(still, 6)).decode(),
            "text/plain": CAPTION,
        }


def slider(
    label: str, values: Iterable[Any], start: Any, form: str | Callable[[Any], str] = "{:,}"
) -> widgets.SelectionSlider:
    """A slider over `values`, each shown by the given format or function.

    While the kernel draws, the browser holds back all but the latest move, so no frames queue up.
    """
    show = form.format if isinstance(form, str) else form
    return widgets.SelectionSlider(
        description=label,
        options=[(show(value), value) for value in values],
        value=start,
        style={"description_width": "13em"},
        layout={"width": "40em", "max_width": "98%"},
    )


def button(label: str, action: Callable[..., None], *arguments: int) -> widgets.Button:
    """A button that calls `action(*arguments)`."""
    made = widgets.Button(description=label)
    made.on_click(lambda _: action(*arguments))
    return made


def explorer(draw: Callable[..., None], *sliders: widgets.SelectionSlider) -> View:
    """A view that calls `draw(figure, *values)` whenever a slider moves."""
    view = View(lambda figure: draw(figure, *(one.value for one in sliders)), sliders)
    for one in sliders:
        one.observe(view.redraw, "value")
    return view


def round_numbers(low: int, high: int) -> list[int]:
    """1, 2, 5, 10, 20, 50 and so on, from `low` to `high`."""
    return [n for power in range(13) for d in (1, 2, 5) if low <= (n := d * 10**power) <= high]
