"""Explorers for the chapters on testing."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bayeslab._support.arguments import grid_and_weights
from bayeslab.adaptive import Belief, ItemBank, simulate_bank
from bayeslab.adaptive._sat import GRID, GUESS, PRIOR_WEIGHTS, SCALE, belief_after
from bayeslab.drawing import draw_belief
from bayeslab.explore._view import View, explorer, slider
from bayeslab.style import COLORS, GUIDE, LIKELIHOOD, POSTERIOR, PRIOR


def _draw_scoring(figure: Figure, share: float, questions: int, difficulty: int) -> None:
    right = round(share * questions)
    belief = belief_after([difficulty] * questions, np.arange(questions) < right)
    (posterior,), (mean,), (sd,) = belief.ps, belief.mean(), belief.std()
    axes = figure.subplots()
    draw_belief(axes, GRID, PRIOR_WEIGHTS, PRIOR, "prior")
    draw_belief(axes, GRID, posterior, POSTERIOR, "posterior")
    axes.axvline(difficulty, label="difficulty", **GUIDE)
    axes.set(xlabel="Ability", ylabel="Probability")
    # The grid's points are 20 apart, so it cannot measure a narrower posterior.
    width = f"{sd:.0f}" if sd >= 10 else "under 10"
    axes.set_title(f"{right} right out of {questions}: score {mean:.0f}, SD {width}")
    axes.legend()


def scoring() -> View:
    """The posterior for ability after a test whose questions are all alike."""
    return explorer(
        _draw_scoring,
        slider("Share right, about", np.arange(21) / 20, 0.8, "{:.0%}"),
        slider("Questions", [1, 5, 10, 20, 51, 100, 200, 400], 51),
        slider("Difficulty", range(200, 801, 50), 500),
    )


def _draw_item_curve(figure: Figure, guess: float, steepness: float, difficulty: int) -> None:
    item, grid = ItemBank(steepness / SCALE, difficulty, guess), np.arange(0, 1000.1, 0.5)
    chance, information = item.prob_correct(grid)[:, 0], 10_000 * item.information(grid)[:, 0]
    # Birnbaum's formula for the peak.
    peak = difficulty + np.log((1 + np.sqrt(1 + 8 * guess)) / 2) * SCALE / steepness
    left, right = figure.subplots(1, 2)
    for axes, curve, color in [(left, chance, LIKELIHOOD), (right, information, COLORS[0])]:
        axes.plot(grid, curve, color=color)
        axes.axvline(peak, **GUIDE)
    left.set(xlabel="Ability", ylabel="Chance of a right answer", ylim=(0, 1.02))
    right.set(
        xlabel="Ability", ylabel="Information × 10,000", ylim=(0, 0.26 * max(1, steepness**2))
    )
    share = item.prob_correct([peak]).item()
    title = f"Most informative at ability {peak:.0f}, where {share:.1%} get it right"
    figure.suptitle(title, fontsize=11)


def item_curve() -> View:
    """One question's response curve and its information."""
    return explorer(
        _draw_item_curve,
        slider("Chance of guessing", np.arange(11) / 20, 0.25, "{:.0%}"),
        slider("Steepness", [0.5, 0.75, 1, 1.5, 2, 3], 1, "× {}"),
        slider("Difficulty", range(200, 801, 50), 500),
    )


def _draw_two_piles(figure: Figure, easy: int, hard: int, easy_count: int) -> None:
    abilities = np.linspace(200, 800, 61)
    piles = ItemBank(1 / SCALE, [easy, hard], GUESS).information(abilities)
    errors = (piles @ [easy_count, 51 - easy_count]) ** -0.5
    axes = figure.subplots()
    axes.plot(abilities, errors)
    axes.axvline(easy, label="the two piles", **GUIDE)
    axes.axvline(hard, **GUIDE)
    axes.set(xlabel="Ability", ylabel="Predicted error", xlim=(90, 910))
    axes.set_ylim(0, max(150, 1.05 * errors.max()))
    axes.set_title(f"Over students from 200 to 800, the error is {np.mean(errors**2) ** 0.5:.1f}")
    axes.legend(loc="lower right")


def two_piles() -> View:
    """The predicted error of a fixed test whose 51 questions have only two difficulties."""
    return explorer(
        _draw_two_piles,
        slider("Easier pile", range(100, 501, 20), 440),
        slider("Harder pile", range(500, 901, 20), 560),
        slider("Questions in the easier", range(1, 51), 25),
    )


def stopping(bank: ItemBank, prior: pd.Series, *, seed: int) -> View:
    """Test length against ability, for a chosen target precision."""
    limit, levels = min(80, len(bank)), np.linspace(-3, 3, 13)
    # Everyone sits the longest test once. A target only decides where each would have stopped.
    results = simulate_bank(bank, levels.repeat(60), length=limit, prior=prior, seed=seed)
    grid, weights = grid_and_weights(prior)
    belief, chances = Belief(grid, weights, len(results.items)), np.array(bank.chances(grid))
    sds = []
    for items, correct in zip(results.items.T, results.correct.T, strict=True):
        sds.append(belief.std())
        belief.update(chances[correct.astype(int), :, items])
    least_so_far = np.minimum.accumulate(sds)

    def draw(figure: Figure, target: float) -> None:
        lengths = (least_so_far > target).sum(axis=0).reshape(len(levels), -1)
        low, middle, high = np.percentile(lengths, [10, 50, 90], axis=1, method="inverted_cdf")
        axes = figure.subplots()
        axes.plot(levels, middle, "o-", label="median")
        axes.fill_between(levels, low, high, alpha=0.2, linewidth=0, label="80% of students")
        axes.axhline(limit, label="the most allowed", **GUIDE)
        axes.set(xlabel="True ability", ylabel="Items asked", ylim=(0, 1.05 * limit))
        takes = "needs" if middle[6] < limit else "uses all"
        items = f"{middle[6]} item{'' if middle[6] == 1 else 's'}"
        axes.set_title(f"Aiming at an SD of {target:.2f}, an average student {takes} {items}")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return explorer(draw, slider("Target SD", np.arange(20, 81, 2) / 100, 0.4, "{:.2f}"))
