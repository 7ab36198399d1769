"""Explorers for the chapters on real data."""

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import beta

from bayeslab import evidence
from bayeslab.drawing import draw_belief
from bayeslab.explore._view import View, explorer, round_numbers, slider
from bayeslab.style import COLORS, GUIDE, LIKELIHOOD, POSTERIOR, PRIOR


def _draw_two_rates(figure: Figure, visitors: int, lift: float, effect_sd: float) -> None:
    k_a, k_b = round(0.05 * visitors), round(0.05 * (1 + lift) * visitors)
    result = evidence.compare_rates(k_a, visitors, k_b, visitors, effect_sd=effect_sd)
    low, high = result.lift_interval(0.9)
    axes = figure.subplots()
    axes.plot(100 * (k_b / k_a - 1), 1, "o", color=LIKELIHOOD, markersize=10)
    axes.plot([100 * low, 100 * high], [0, 0], color=POSTERIOR)
    axes.plot(100 * result.lift, 0, "o", color=POSTERIOR, markersize=10)
    axes.axvline(0, **GUIDE)
    axes.set_yticks([0, 1], [f"posterior: {result.lift:+z.0%}", f"observed: {k_a:,} and {k_b:,}"])
    axes.set(xlabel="Lift of B over A, in percent, with its 90% interval", ylim=(-0.6, 1.6))
    words = evidence.describe(result.factor, "different", "same")
    chance = evidence.percent(result.prob_b_better)
    figure.suptitle(f"{words}\nIf they differ, P(B is better) is {chance}", fontsize=11)


def two_rates() -> View:
    """The factor and the lift, when A's observed rate is 5%."""
    return explorer(
        _draw_two_rates,
        # In multiples of 400, every lift is a whole number of sales.
        slider("Visitors to each", [400, 800, *(2 * n for n in round_numbers(1000, 10**5))], 2000),
        slider("Observed lift", np.arange(-6, 21) / 20, 0.2, "{:+.0%}"),
        slider("SD of the effect", [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 3], 0.3, "{}"),
    )


def _draw_shrinking(figure: Figure, share: float, at_bats: int, strength: int) -> None:
    hits, a, b = round(share * at_bats), 0.265 * strength, 0.735 * strength
    rates, mean = np.linspace(0, 0.7, 1401), (a + hits) / (strength + at_bats)
    axes = figure.subplots()
    draw_belief(axes, rates, beta.pdf(rates, a, b), PRIOR, "all players")
    draw_belief(
        axes, rates, beta.pdf(rates, a + hits, b + at_bats - hits), POSTERIOR, "this player"
    )
    axes.axvline(hits / at_bats, color=COLORS[1], label="his record")
    axes.set(xlabel="True batting average", ylabel="Density", xlim=(-0.01, 0.7))
    own = evidence.percent(at_bats / (at_bats + strength))
    axes.set_title(f"Hits: {hits} of {at_bats}. Estimate {mean:.3f}, {own} from his own record")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def shrinking() -> View:
    """How far one record is pulled toward its population."""
    return explorer(
        _draw_shrinking,
        # In fifths, every record is a whole number of hits.
        slider("His average so far", np.arange(4) / 5, 0.4, "{:.3f}"),
        slider("At-bats", [5, 10, 20, 45, 100, 200, 500, 1000], 45),
        slider("The prior's a + b", round_numbers(5, 2000), 200),
    )
