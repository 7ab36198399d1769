"""How well a test's items agree with one another, and whether they do at all."""

import numpy as np
from scipy.special import xlogy

from bayeslab._support.arguments import Floats

BLOCK = 2000
MOST_MISSING, LONG = 0.1, 10
# Luck passes the first, in standard errors, about once in 50 tests. It seldom nears the second.
CLEAR_AGREEMENT, CLEAR_GAIN_AN_ITEM = 2.3, 2
NOTHING = (
    "This test may measure nothing: people who did well on some items were not clearly better on "
    "the others. Its scores and item reports could be all luck. Check the key, or test more people."
)


def _pair_sums(answers: Floats) -> tuple[float, float, float]:
    """The mean covariance of two items, its standard error by luck alone, and the mean variance."""
    asked = (~np.isnan(answers)).sum(axis=0)
    shares = (answers == 1).sum(axis=0) / np.maximum(asked, 1)
    variances, sums = shares * (1 - shares), np.zeros(3)
    for start in range(0, len(answers), BLOCK):
        gaps = answers[start : start + BLOCK] - shares
        gaps[is_blank := np.isnan(gaps)] = 0
        is_asked = (~is_blank).astype(float)
        own, answered = is_asked @ variances, is_asked.sum(axis=1)
        products = np.square(gaps.sum(axis=1)).sum() - np.vdot(gaps, gaps)
        sums += products, own @ own, answered @ (answered - 1)
    products, squares, pairs = sums
    luck = np.sqrt(2 * max(squares - asked @ variances**2, 1e-9))
    return products / max(pairs, 1), luck / max(pairs, 1), variances.mean()


def judge_whole(
    answers: Floats, tallies: Floats, guess: float, log_likelihood: float
) -> tuple[float, str]:
    """Cronbach's alpha, and any problem. `tallies` has each item's number right, and asked."""
    (right, asked), items = tallies, answers.shape[1]
    totals, answered = (answers == 1).sum(axis=1), items - np.isnan(answers).sum(axis=1)
    is_whole = asked.sum() >= (1 - MOST_MISSING) * np.count_nonzero(answered) * items
    covariance, error, variance = _pair_sums(answers)
    total = variance + (items - 1) * covariance
    reliability = items * covariance / total if is_whole and total > 1e-12 else np.nan

    # Two scripts that were hardly attempted would make even coin flips agree.
    least = guess * answered - CLEAR_AGREEMENT * np.sqrt(guess * (1 - guess) * answered)
    if (is_idle := (answered >= LONG) & (totals <= np.maximum(least, 0))).any():
        covariance, error, _ = _pair_sums(answers[~is_idle])
    # In an adaptive test everyone gets about half right, and only the model sees the agreement.
    shares = right / np.maximum(asked, 1)
    gain = log_likelihood - np.sum(xlogy(right, shares) + xlogy(asked - right, 1 - shares))
    agrees = covariance > CLEAR_AGREEMENT * error or (
        not is_whole and gain > CLEAR_GAIN_AN_ITEM * items
    )
    return float(reliability), "" if agrees else NOTHING
