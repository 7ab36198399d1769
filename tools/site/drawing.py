"""Run a chapter's own code, and save what it draws, with labels large enough for a projector."""

import contextlib
import io
import itertools
import json
import math
import shutil
import tempfile
import textwrap
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from PIL import Image

from bayeslab.explore._page import Page, image_of
from bayeslab.explore._view import View
from bayeslab.style import SETTINGS
from tools.site.pictures import MANIFEST, Job
from tools.site.stops import MOST_FRAMES, positions

# In inches. A smaller figure, shown as wide as a slide, has larger labels.
FRAME, LARGEST_FIGURE, DPI = (7.2, 3.1), (7.4, 3.4), 180
TITLE_LETTERS = 72


def _save(image: Image.Image, path: Path, colors: int) -> list[int]:
    """Write a picture of few colours, to keep the site small, and return its size in pixels."""
    few = image.quantize(colors, Image.Quantize.FASTOCTREE)
    # Each shade is an average, which would leave the paper faintly grey. A corner shows the paper.
    palette, paper = few.getpalette() or [], 3 * few.tobytes()[0]
    few.putpalette([*palette[:paper], 255, 255, 255, *palette[paper + 3 :]])
    few.save(path, lossless=True, method=1, quality=30)
    return list(image.size)


def caption_of(figure: Figure) -> str:
    """A figure in words: its titles, and any label that holds a result, as "A: 5 sales" does."""
    titles = [figure.get_suptitle(), *(axes.get_title("left") for axes in figure.axes)]
    labels = [label for axes in figure.axes for label in axes.get_legend_handles_labels()[1]]
    ticks = [tick.get_text() for axes in figure.axes for tick in axes.get_yticklabels()]
    texts = titles + [label for label in labels + ticks if ": " in label]
    return "; ".join(" ".join(text.split()).rstrip(".") for text in texts if text)


def _wrap_titles(figure: Figure) -> None:
    def wrapped(title: str) -> str:
        if max(map(len, title.split("\n"))) > TITLE_LETTERS:
            title = title.replace(": ", ":\n", 1)
        return "\n".join(textwrap.fill(line, TITLE_LETTERS) for line in title.split("\n"))

    if figure.get_suptitle():
        figure.texts[0].set_text(wrapped(figure.get_suptitle()))
    for axes in figure.axes:
        axes.set_title(wrapped(axes.get_title("left")))


def _frames(view: View, job: Job, folder: Path) -> dict[str, Any]:
    wanted = job.stops or [None] * len(view.controls)
    kept = [positions(*pair) for pair in zip(view.controls, wanted, strict=True)]
    if (count := math.prod(map(len, kept))) > MOST_FRAMES:
        raise ValueError(
            f"it has {count:,} settings. List {MOST_FRAMES} or fewer in tools/site/stops.py"
        )
    sliders = [
        {
            "label": slider.description,
            "stops": [slider.options[place][0] for place in places],
            "start": places.index(slider.index),
        }
        for slider, places in zip(view.controls, kept, strict=True)
    ]
    for slider in view.controls:
        slider.unobserve(view.redraw, "value")
    page, files, captions = Page(figsize=FRAME, dpi=DPI), [], []
    for number, setting in enumerate(itertools.product(*kept)):
        for slider, place in zip(view.controls, setting, strict=True):
            slider.index = place
        with plt.rc_context({"figure.constrained_layout.use": False}):
            view.draw(page)
            _wrap_titles(page)
            page.fit_margins()
            size = _save(image_of(page), folder / f"{number}.webp", 48)
        files.append(f"{number}.webp")
        captions.append(caption_of(page))
    return {"files": files, "size": size, "captions": captions, "sliders": sliders}


def _figure(name: str, folder: Path) -> dict[str, Any]:
    if len(plt.get_fignums()) != 1:
        raise ValueError(f"the cell that is named {name!r} must draw one figure")
    figure, file = plt.gcf(), f"{name.partition('/')[2]}.webp"
    figure.set(size_inches=list(map(min, figure.get_size_inches(), LARGEST_FIGURE)), dpi=1.5 * DPI)
    size = _save(image_of(figure), folder / file, 256)
    return {"files": [file], "size": size, "captions": [], "sliders": []}


def _run(job: Job, folder: Path) -> dict[str, dict[str, Any]]:
    names: dict[str, Any] = {}
    drawn = {}
    for name, code in job.cells:
        plt.close("all")
        if name == job.title:
            drawn[name] = _frames(eval(code, names), job, folder)
        else:
            exec(code, names)
            if name:
                drawn[name] = _figure(name, folder)
    return drawn


def draw(job: Job, folder: Path, root: Path) -> int:
    """Fill `folder` with the job's pictures, and count them. Its manifest is written last."""
    folder.mkdir(parents=True, exist_ok=True)
    plt.switch_backend("agg")
    # Importing this sets the style, so it must come before the larger legends.
    import utils  # noqa: F401

    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
        plt.rc_context(SETTINGS | {"legend.fontsize": 10}),
    ):
        shutil.copytree(root / "notebooks/data", "data")
        try:
            drawn = _run(job, folder)
        except Exception as error:
            raise ValueError(f"{job.title} cannot be drawn: {error!r}") from error
    (folder / "unfinished").write_text(json.dumps(drawn), "utf-8")
    (folder / "unfinished").rename(folder / MANIFEST)
    return sum(len(one["files"]) for one in drawn.values())
