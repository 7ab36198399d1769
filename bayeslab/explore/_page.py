"""A figure that is quick to draw again, while the functions that draw on it stay plain."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from PIL import Image

# Margins are kept while labels grow or shrink by no more than this, so the axes seldom jump.
INCHES_MORE, INCHES_LESS = 0.17, 0.35
# Left, bottom, width and height. The rest is room for labels to grow, and for a tick at the end.
FITTED = (0.015, 0, 0.965, 1)


def _wipe(axes: Axes) -> None:
    """Remove what was plotted. `clear` would also discard the ticks, which are slow to make."""
    for artist in [*axes.lines, *axes.collections, *axes.patches, *axes.texts, axes.get_legend()]:
        if artist:
            artist.remove()
    axes.containers.clear()
    axes.set_prop_cycle(None)
    axes.set_axis_on()
    axes.yaxis.set_inverted(False)
    axes.relim()
    axes.autoscale()


def image_of(figure: Figure) -> Image.Image:
    """The picture of a figure whose canvas is Agg's."""
    canvas: Any = figure.canvas
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


class Page(Figure):
    """Asked for the same `subplots` as last time, it hands them back empty."""

    def __init__(self, **options: Any) -> None:
        options["layout"] = "none"
        super().__init__(**options)
        # One renderer for all drawings, since it remembers the size of each label.
        self._agg = FigureCanvasAgg(self)
        self._request: object = None
        self._panels: Any = None
        self._positions: object = None
        self._margins: list[tuple[np.ndarray, list[Any]]] = []

    def subplots(self, *shape: Any, **options: Any) -> Any:
        if (shape, options) == self._request:
            for axes in self.axes:
                _wipe(axes)
        else:
            self.clear()
            self._margins.clear()
            self._request, self._panels = (shape, options), super().subplots(*shape, **options)
        return self._panels

    def _widest(self, texts: list[Text]) -> float:
        renderer = self._agg.get_renderer()
        return max((one.get_window_extent(renderer).width / self.dpi for one in texts), default=0)

    def _needs(self) -> np.ndarray:
        """What decides the margins: widths in inches, and counts, which must match exactly."""
        sizes: list[float] = [len(self.get_suptitle().splitlines())]
        for axes in self.axes:
            legend, (low, high) = axes.get_legend(), sorted(axes.get_ylim())
            ticks = [one for one in axes.get_yticklabels() if low <= one.get_position()[1] <= high]
            sizes += [self._widest(ticks), self._widest(legend.texts if legend else [])]
            sizes += [axes.axison, axes.get_title("left").count("\n")]
        return np.array(sizes)

    def _earlier_margins(self) -> Any:
        needs = self._needs()
        for room, positions in self._margins:
            if ((needs <= room + INCHES_MORE) & (needs >= room - INCHES_LESS)).all():
                return positions
        return None

    def fit_margins(self) -> None:
        """Finding margins takes as long as drawing, so earlier ones are used if they will do."""
        parts: list[Any] = [*self.axes, *self.texts]
        # New margins can change the ticks, and so call for others.
        for _ in range(2):
            if (positions := self._earlier_margins()) is None:
                ConstrainedLayoutEngine(rect=FITTED).execute(self)
                positions = [part.get_position() for part in parts]
                self._margins.append((self._needs(), positions))
            for part, position in zip(parts, positions, strict=True):
                part.set_position(position)
                part.set_in_layout(True)
            if positions is self._positions:
                break
            self._positions = positions
