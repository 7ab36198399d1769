"""Pictures of beliefs, each drawn on the axes that it is given."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from numpy.typing import ArrayLike
from scipy.stats import beta

from bayeslab._support.arguments import aligned
from bayeslab.style import COLORS, GUIDE, POSTERIOR, PRIOR

MOST_ARMS = 40


def draw_belief(
    axes: Axes, x: ArrayLike, y: ArrayLike, color: str, label: str | None, shade: float = 0.15
) -> None:
    """Draw a shaded curve."""
    axes.plot(x, y, color=color, label=label)
    axes.fill_between(x, y, color=color, alpha=shade, linewidth=0)


def _beta_curve(a: float, b: float) -> tuple[np.ndarray, np.ndarray]:
    """Rates that cover the bulk of Beta(a, b), however narrow it is, and its density there."""
    low, high = beta.ppf([1e-5, 1 - 1e-5], a, b)
    # The ends are left out because a density may be infinite there.
    rates = np.linspace(low, high, 302)[1:-1]
    return rates, beta.pdf(rates, a, b)


def draw_rate(axes: Axes, k: int, n: int, prior: tuple[float, float], null: float) -> None:
    """Draw a Beta prior and its posterior, zoomed to hold the posterior and the null."""
    posterior = (prior[0] + k, prior[1] + n - k)
    bulk, _ = _beta_curve(*posterior)
    low, high = min(bulk[0], null), max(bulk[-1], null)
    view = np.linspace(max(0, low - (high - low) / 4), min(1, high + (high - low) / 4), 302)
    prior_bulk, _ = _beta_curve(*prior)
    in_view = prior_bulk[(prior_bulk > view[0]) & (prior_bulk < view[-1])]
    rates = np.unique(np.concatenate([bulk, view[1:-1], in_view]))
    for label, shape, color in [("prior", prior, PRIOR), ("posterior", posterior, POSTERIOR)]:
        draw_belief(axes, rates, beta.pdf(rates, *shape), color, label)
    axes.axvline(null, label="null", **GUIDE)
    axes.set(xlabel="Rate, if the null is false", ylabel="Density", xlim=view[[0, -1]])
    # With an offset, rates near the null would be labelled as negative.
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.legend()


@cache
def _font_for(letter: str) -> str | None:
    """An installed font that has this letter, Matplotlib's own if it will do."""
    fonts = [font for font in fontManager.ttflist if "Last Resort" not in font.name]
    for font in sorted(fonts, key=lambda font: (font.name != "DejaVu Sans", font.name)):
        with contextlib.suppress(OSError, RuntimeError):
            if get_font(font.fname).get_char_index(ord(letter)):
                return font.name
    return None


def legible(names: Iterable[object], most: int = 34) -> tuple[list[str], list[str]]:
    """Labels that fit, differ and can be drawn, and the font families that they need."""
    texts = [" ".join(str(name).split()) for name in names]
    texts = [f"{text[: most - 14]}…{text[-13:]}" if len(text) > most else text for text in texts]
    fonts = {letter: _font_for(letter) for letter in set("".join(texts))}
    labels, times = [], Counter(texts)
    for row, text in enumerate(texts, 1):
        shown = re.sub("…+", "…", "".join(one if fonts[one] else "…" for one in text))
        # The row's number is the key to the table, where any script can be read.
        labels.append(shown if shown == text and times[text] == 1 else f"row {row}: {shown}")
    families = list(dict.fromkeys(["DejaVu Sans", *sorted(filter(None, fonts.values()))]))
    # Dollar signs would start mathematics, and a leading underscore would hide the label.
    return [" " + label.replace("$", r"\$") for label in labels], families


def draw_arms(axes: Axes, names: Iterable[object], wins: ArrayLike, losses: ArrayLike) -> list[str]:
    """Draw the posterior density of each arm's rate, and return the colours used.

    With more arms than colours, each gets a row of its own, and only the leaders are drawn.
    """
    (labels, families), a, b = legible(names), np.add(wins, 1.0), np.add(losses, 1.0)
    shapes = list(zip(labels, a, b, strict=True))
    if len(shapes) <= len(COLORS):
        for arm, (color, (label, *shape)) in enumerate(zip(COLORS, shapes, strict=False)):
            # Flat priors would only pile up into a grey slab.
            draw_belief(axes, *_beta_curve(*shape), color, label, 0.15 * (shape != [1, 1]))
            # Equal arms share one curve, so they take turns along it.
            equals = np.flatnonzero((np.asarray(a) == shape[0]) & (np.asarray(b) == shape[1]))
            if len(equals) > 1:
                turn = int(np.searchsorted(equals, arm))
                axes.lines[-1].set_linestyle((3 * turn, (3, 3 * (len(equals) - 1))))
        axes.set(ylabel="Posterior density", ylim=(0, None))
        # A later call to `legend` must find the same fonts.
        rcParams["font.family"] = list(dict.fromkeys([*rcParams["font.family"], *families]))
        for swatch in axes.legend(loc="upper left", bbox_to_anchor=(1, 1)).get_lines():
            swatch.set_linestyle("-")
        return COLORS[: len(shapes)]
    leaders = sorted(shapes, key=lambda shape: shape[1] / (shape[1] + shape[2]))[-MOST_ARMS:]
    for row, (_, *shape) in enumerate(leaders):
        rates, density = _beta_curve(*shape)
        axes.fill_between(
            rates, row, row + 0.9 * density / density.max(), color=POSTERIOR, alpha=0.6, lw=0
        )
    axes.set_yticks(
        np.arange(len(leaders)) + 0.3, [one[0] for one in leaders], family=families, size=9
    )
    axes.set(ylabel="Posterior density", ylim=(-0.3, len(leaders)))
    if len(shapes) > MOST_ARMS:
        axes.set_title(f"The {MOST_ARMS} highest of {len(shapes):,} arms")
    if isinstance(axes.figure, Figure):
        axes.figure.set_figheight(max(3.6, 1 + 0.22 * len(leaders)))
    return [POSTERIOR] * len(shapes)


def draw_answers(
    axes: Axes, difficulties: ArrayLike, correct: ArrayLike, means: ArrayLike, sds: ArrayLike
) -> None:
    """Draw a test question by question: what was asked, and the belief after each answer."""
    difficulties, correct, means, sds = aligned(
        difficulties=difficulties, correct=correct, means=means, sds=sds
    )
    asked, right = np.asarray(difficulties), np.asarray(correct, dtype=bool)
    mean, sd = np.asarray(means), np.asarray(sds)
    number = np.arange(1, len(asked) + 1)
    axes.plot(number, mean, color=POSTERIOR, label="posterior mean")
    axes.fill_between(
        number, mean - sd, mean + sd, color=POSTERIOR, alpha=0.15, lw=0, label="± 1 SD"
    )
    axes.plot(number[right], asked[right], "o", color=COLORS[0], label="answered right")
    axes.plot(number[~right], asked[~right], "x", color=COLORS[1], mew=1.5, label="answered wrong")
