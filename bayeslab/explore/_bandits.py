"""Explorers for the chapters on bandits."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import beta

from bayeslab import bandits
from bayeslab._support.arguments import Integers, Seed
from bayeslab.drawing import draw_arms, draw_belief
from bayeslab.evidence import percent
from bayeslab.explore._view import View, explorer, round_numbers, slider
from bayeslab.style import COLORS, GUIDE, POSTERIOR, TRUTH


def thompson_steps(rates: Sequence[float], *, seed: Seed, plays: int = 300) -> View:
    """One game of Thompson sampling, a play at a time."""
    truths, steps = list(rates), []

    def recorded(
        wins: Integers, losses: Integers, left: int, rng: np.random.Generator
    ) -> list[int]:
        draws = rng.beta(wins[0] + 1, losses[0] + 1)
        steps.append((wins[0].copy(), losses[0].copy(), draws))
        return [int(draws.argmax())]

    def draw(figure: Figure, play: int) -> None:
        wins, losses, draws = steps[play - 1]
        axes = figure.subplots()
        labels = [f"machine {m}: won {wins[m]} of {n}" for m, n in enumerate(wins + losses)]
        colors = draw_arms(axes, labels, wins, losses)
        axes.scatter(draws, 0 * draws, 90, colors, edgecolors=TRUTH, zorder=3, clip_on=False)
        for truth, color in zip(truths, colors, strict=True):
            axes.axvline(truth, color=color, linestyle=":")
        axes.locator_params(axis="y", nbins=4, integer=True)
        axes.set(xlabel="Win rate (dots: this play's draws; dotted: the truth)", xlim=(0, 1))
        axes.set_title(f"Play {play}: the highest draw is machine {draws.argmax()}'s")

    bandits.simulate(recorded, truths, plays=plays, runs=1, seed=seed)
    return explorer(draw, slider("Play", range(1, plays + 1), min(30, plays)))


def horizons(race: Mapping[int, pd.DataFrame]) -> View:
    """Each strategy's regret at a chosen horizon. `race` has a column of regrets for each."""
    summaries = {
        plays: (table.mean(), table.quantile([0.05, 0.95])) for plays, table in race.items()
    }

    def draw(figure: Figure, plays: int) -> None:
        means, spread = summaries[plays]
        axes = figure.subplots()
        axes.barh(means.index, means, height=0.5, color=COLORS)
        axes.hlines(np.arange(len(means)) + 0.36, *spread.to_numpy(), color=TRUTH, linewidth=1.2)
        axes.invert_yaxis()
        axes.set(xlabel="Regret (bar: the average; line: 90% of games)", ylabel="Strategy")
        axes.set_title(f"At {plays:,} plays, the lowest average regret is {means.idxmin()}'s")

    return explorer(draw, slider("Horizon", list(race), list(race)[len(race) // 2]))


def _draw_lookahead(figure: Figure, wins: int, losses: int, plays_left: int) -> None:
    mean, index = (float(bandits.lookahead_index(wins, losses, n)) for n in (1, plays_left))
    rates = np.linspace(0, 1, 501)
    density = beta.pdf(rates, wins + 1, losses + 1)
    axes = figure.subplots()
    draw_belief(axes, rates, density, POSTERIOR, "posterior")
    axes.axvline(mean, label="mean", **GUIDE)
    axes.axvline(index, color=COLORS[1], label="index")
    axes.set(xlabel="Win rate", ylabel="Posterior density", ylim=(0, 1.1 * density.max()))
    axes.set_title(f"The index is the mean, {mean:.3f}, plus a bonus of {index - mean:.3f}")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def lookahead() -> View:
    """One arm's posterior, mean and look-ahead index."""
    counts = [0, *round_numbers(1, 500)]
    return explorer(
        _draw_lookahead,
        slider("Wins", counts, 2),
        slider("Losses", counts, 2),
        slider("Plays left", round_numbers(1, 10_000), 100),
    )


def _draw_pooling(figure: Figure, share: float, later_rate: float, weekly: int) -> None:
    visitors = weekly * np.array([[0.5, 0.5], [share, 1 - share]])
    sales = np.round([0.04, later_rate] @ visitors)
    misses = np.round(visitors.sum(axis=0)) - sales
    axes = figure.subplots()
    draw_arms(axes, ["A, pooled", "B, pooled"], sales, misses)
    axes.set_xlabel("Conversion rate")
    chance = percent(bandits.prob_best(sales, misses)[0])
    axes.set_title(f"Two identical pages: P(A is best) is {chance}")


def pooling() -> View:
    """What pooling two weeks says of identical pages, when the rate and the split both change."""
    return explorer(
        _draw_pooling,
        slider("A's share in week 2", np.arange(1, 10) / 10, 0.7, "{:.0%}"),
        slider("Both rates in week 2", np.arange(1, 13) / 100, 0.08, "{:.0%}"),
        slider("Visitors a week", round_numbers(1000, 10**6), 10_000),
    )


def _draw_ab_test(figure: Figure, visitors: int, rate_a: float, rate_b: float) -> None:
    wins = np.round(visitors * np.array([rate_a, rate_b]))
    best, loss = (
        bandits.prob_best(wins, visitors - wins),
        bandits.expected_loss(wins, visitors - wins),
    )
    axes = figure.subplots()
    labels = [
        f"{name}: {sales:,.0f} sale{'' if sales == 1 else 's'}"
        for name, sales in zip("AB", wins, strict=True)
    ]
    draw_arms(axes, labels, wins, visitors - wins)
    lost = "under 0.01" if loss[1] < 1e-5 else f"{1000 * loss[1]:.2f}"
    axes.set_title(f"P(B is best) is {percent(best[1])}. Choosing B loses {lost} sales per 1,000.")
    axes.set_xlabel("Conversion rate")


def ab_test() -> View:
    """The probability of being best and the expected loss, for two versions."""
    return explorer(
        _draw_ab_test,
        # In thousands, every rate is a whole number of sales.
        slider("Visitors to each", round_numbers(1000, 10**7), 2000),
        slider("A's observed rate", np.arange(101) / 1000, 0.05, "{:.1%}"),
        slider("B's observed rate", np.arange(101) / 1000, 0.055, "{:.1%}"),
    )
