"""Explorers for the chapters on evidence."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.special import betainc, betaln, expit
from scipy.stats import binom

from bayeslab import evidence
from bayeslab._support.beta_integrals import log_integral, log_whole
from bayeslab.drawing import draw_rate
from bayeslab.explore._view import View, explorer, round_numbers, slider
from bayeslab.style import COLORS, GUIDE, POSTERIOR, PRIOR, TRUTH


def _draw_many_coins(figure: Figure, games: int, tosses: int, seed: int) -> None:
    heads = np.random.default_rng(seed).binomial(tosses, 0.5, games)
    outcomes = np.arange(tosses + 1)
    shares = np.bincount(heads, minlength=tosses + 1) / games
    exact = binom.pmf(outcomes, tosses, 0.5)
    axes = figure.subplots()
    axes.bar(outcomes, shares, color=COLORS[0], label="simulated")
    axes.plot(outcomes, exact, "o", color=TRUTH, label="exact")
    axes.locator_params(axis="x", integer=True)
    axes.set(xlabel=f"Heads in {tosses} tosses", ylabel="Share of games")
    axes.set_title(f"{games:,} games: the worst bar is off by {abs(shares - exact).max():.4f}")
    axes.legend(loc="upper left")


def many_coins(*, seed: int) -> View:
    """A simulation closing in on the exact answer as the number of games grows."""
    return explorer(
        partial(_draw_many_coins, seed=seed),
        slider("Games", round_numbers(10, 10**6), 100),
        slider("Tosses in a game", [2, 5, 10, 20, 40], 10),
    )


def _factor_for_range(heads: int, spins: int, reach: float) -> float:
    """Biased over fair, if every rate within `reach` of one half is equally likely."""
    # The range is symmetric. On the likelier side, the integrals up to its ends do not cancel.
    a, b = np.sort([heads + 1.0, spins - heads + 1.0])[::-1]

    def log_up_to(end: float) -> float:
        if not 0 < end < 1:
            return betaln(a, b) if end else -np.inf
        return log_integral(a, b, end, "below")[0] + a * np.log(end) + b * np.log1p(-end)

    low, high = log_up_to(0.5 - reach), log_up_to(0.5 + reach)
    with np.errstate(over="ignore"):
        return np.exp(high + spins * np.log(2)) * -np.expm1(low - high) / (2 * reach)


def _draw_predictions(figure: Figure, share: float, spins: int, reach: float) -> None:
    heads, outcomes = round(share * spins), np.arange(spins + 1)
    axes = figure.subplots()
    axes.plot(outcomes, binom.pmf(outcomes, spins, 0.5), label="fair")
    # The binomial, averaged over the range of rates in closed form.
    low, high = betainc(outcomes + 1, spins - outcomes + 1, [[0.5 - reach], [0.5 + reach]])
    biased = (high - low) / (2 * reach * (spins + 1))
    axes.plot(outcomes, biased, label=f"biased: {0.5 - reach:.2f} to {0.5 + reach:.2f}")
    axes.axvline(heads, label=f"{heads} heads", **GUIDE)
    axes.set(xlabel=f"Heads in {spins:,} spins", ylabel="Predicted probability")
    axes.set_title(evidence.describe(_factor_for_range(heads, spins, reach), "biased", "fair"))
    axes.legend(loc="upper left")


def predictions() -> View:
    """What "fair" and "biased" predict, and the Bayes factor between them."""
    return explorer(
        _draw_predictions,
        slider("Share of heads", np.arange(51) / 50, 0.56, "{:.0%}"),
        slider("Spins", [50, 100, 250, 500, 1000, 2000], 250),
        slider("Bias could be up to", np.arange(1, 51) / 100, 0.5, "± {:.2f}"),
    )


WIDTHS = [n / 100_000 for n in round_numbers(1, 20_000)] + [0.29]


def _draw_prior_width(figure: Figure, share: float, spins: int, width: float) -> None:
    def prior(sd: Any) -> tuple[Any, Any]:
        return ((sd**-2 - 4) / 8,) * 2

    def tens(sd: Any) -> Any:
        a, b = prior(sd)
        return (log_whole(a + heads, b + spins - heads, 0.5) - log_whole(a, b, 0.5)) / np.log(10)

    heads = round(share * spins)
    left, right = figure.subplots(1, 2)
    draw_rate(left, heads, spins, prior(width), 0.5)
    left.locator_params(axis="x", nbins=4)
    left.set_title(f"{heads:,} heads in {spins:,} spins")
    widths = np.geomspace(WIDTHS[0], WIDTHS[-1], 80)
    right.plot(np.log10(widths), tens(widths))
    right.plot(np.log10(width), tens(width), "o", color=COLORS[1], markersize=9)
    right.axhline(0, **GUIDE)
    right.set_xticks([-5, -4, -3, -2, -1], ["0.00001", "", "0.001", "", "0.1"])
    # The factor can pass the largest float, so the axis holds its log and only the labels do not.
    right.locator_params(axis="y", integer=True, nbins=5)
    right.yaxis.set_major_formatter(lambda y, _: f"{10**y:g}" if abs(y) < 5 else f"1e{y:.0f}")
    low, high = right.get_ylim()
    right.set_ylim(min(low, -1), max(high, 1))
    right.set(xlabel="SD of the prior", ylabel="Bayes factor (biased / fair)")
    factor = evidence.bayes_factor(heads, spins, prior(width))
    figure.suptitle(evidence.describe(factor, "biased", "fair"), fontsize=11)


def prior_width() -> View:
    """The Bayes factor against the prior's width, for samples of up to 100 million."""
    shares = [0.5, 0.5001, 0.5002, 0.5005, 0.501, 0.502, 0.505, 0.51, 0.52, 0.56, 0.6, 0.75, 1]
    return explorer(
        _draw_prior_width,
        slider("Share of heads, about", shares, 0.505, "{:.2%}"),
        slider("Spins", round_numbers(10, 10**8), 100_000),
        slider("SD of the prior", WIDTHS, 0.005, "{:.5f}"),
    )


def _draw_planning(figure: Figure, rate: float, spins: int, threshold: int) -> None:
    heads = np.arange(*binom.ppf([1e-5, 1 - 1e-5], spins, rate) + [0, 1])
    chances, factors = binom.pmf(heads, spins, rate), evidence.bayes_factor(heads, spins)
    for_bias, for_fair = factors >= threshold, factors <= 1 / threshold
    verdicts = {"says biased": for_bias, "says fair": for_fair, "undecided": ~(for_bias | for_fair)}
    axes, edges = figure.subplots(), np.append(heads, heads[-1] + 1) - 0.5
    for (name, counts), color in zip(verdicts.items(), [COLORS[1], COLORS[0], PRIOR], strict=True):
        label = f"{name}: {evidence.percent(chances @ counts)}"
        axes.stairs(chances * counts, edges, fill=True, color=color, label=label)
    axes.set(xlabel=f"Heads in {spins:,} spins", ylabel="Probability")
    undecided = evidence.percent(chances @ verdicts["undecided"])
    axes.set_title(f"With a true rate of {rate}, the test is undecided {undecided} of the time")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def planning() -> View:
    """The chance of each verdict, for a true rate and a number of spins."""
    return explorer(
        _draw_planning,
        slider("True rate", [0.5, 0.505, 0.51, 0.52, 0.53, 0.54, 0.56, 0.6, 0.7], 0.56, "{}"),
        slider("Spins", round_numbers(50, 200_000), 500),
        slider("Factor that decides", [3, 10, 30, 100], 10),
    )


def _draw_sceptic(figure: Figure, against: int, flaw: int, studies: int) -> None:
    tens = np.linspace(0, 12, 121)
    without_esp = 1 / flaw + (1 - 1 / flaw) / 10**tens
    axes = figure.subplots()
    axes.plot(
        tens,
        expit(tens * studies * np.log(10) - np.log(against)),
        label="if flaws were impossible",
        **GUIDE,
    )
    belief = expit(-studies * np.log(without_esp) - np.log(against))
    axes.plot(tens, belief, color=POSTERIOR, label="allowing for flaws")
    axes.set_xticks([0, 3, 6, 9, 12], ["1", "a thousand", "a million", "a billion", "a trillion"])
    axes.set(xlabel="Bayes factor (ESP / chance) that each study reports", ylabel="P(ESP)")
    reached = "above 0.999" if belief[-1] > 0.999 else f"{belief[-1]:.3g}"
    axes.set(title=f"With a factor of a trillion, P(ESP) is {reached}", ylim=(-0.02, 1.02))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _in_words(number: int) -> str:
    """A round number, short enough for a slider's readout."""
    for size, word in [(10**12, "trillion"), (10**9, "billion"), (10**6, "million")]:
        if number >= size:
            return f"{number // size} {word}"
    return f"{number:,}"


def sceptic() -> View:
    """Belief in ESP, given prior odds, the chance of a flaw, and the number of studies."""
    return explorer(
        _draw_sceptic,
        slider("Prior odds of ESP, 1 to", [10**power for power in range(13)], 10**6, _in_words),
        slider("Chance of a flaw, 1 in", round_numbers(2, 10**6), 100, _in_words),
        slider("Independent studies", range(1, 11), 1),
    )
