"""How well a test's items agree with one another, and whether they do at all."""

import numpy as np
from scipy.special import xlogy

from bayeslab._support.arguments import Floats

BLOCK = 2000
MOST_MISSING = 0.1
# Luck passes the first, in standard errors, about once in 50 tests. It seldom nears the second.
CLEAR_AGREEMENT, CLEAR_GAIN_AN_ITEM = 2.3, 2
NOTHING = (
    "This test may measure nothing: people who did well on some items were not clearly better on "
    "the others. Its scores and item reports could be all luck. Check the key, or test more people."
)


def judge_whole(answers: Floats, tallies: Floats, log_likelihood: float) -> tuple[float, str]:
    """Cronbach's alpha, and any problem. `tallies` has each item's number right, and asked."""
    (right, asked), items = tallies, answers.shape[1]
    shares = right / np.maximum(asked, 1)
    variances, sums = shares * (1 - shares), np.zeros(4)
    for start in range(0, len(answers), BLOCK):
        gaps = answers[start : start + BLOCK] - shares
        gaps[is_blank := np.isnan(gaps)] = 0
        is_asked = (~is_blank).astype(float)
        own, answered = is_asked @ variances, is_asked.sum(axis=1)
        # Each is a sum over the pairs of different items that one person answered.
        products = np.square(gaps.sum(axis=1)).sum() - np.vdot(gaps, gaps)
        luck = own @ own - is_asked.sum(axis=0) @ variances**2
        sums += products, 2 * luck, answered @ (answered - 1), np.count_nonzero(answered)
    products, luck, pairs, people = sums

    covariance = products / max(pairs, 1)
    total = variances.mean() + (items - 1) * covariance
    applies = total > 1e-12 and asked.sum() >= (1 - MOST_MISSING) * people * items
    # In an adaptive test everyone gets about half right, and only the model sees the agreement.
    gain = log_likelihood - np.sum(xlogy(right, shares) + xlogy(asked - right, 1 - shares))
    agrees = (
        products > CLEAR_AGREEMENT * np.sqrt(max(luck, 1e-9)) or gain > CLEAR_GAIN_AN_ITEM * items
    )
    return float(items * covariance / total) if applies else np.nan, "" if agrees else NOTHING
