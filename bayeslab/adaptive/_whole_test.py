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


def _agreement(totals: Floats, is_asked: np.ndarray, tallies: Floats) -> tuple[float, ...]:
    """The mean covariance of two items, its standard error by luck alone, and the mean variance."""
    right, asked = tallies
    shares = right / np.maximum(asked, 1)
    variances = shares * (1 - shares)
    rows = is_asked[:1] if is_asked.all() else is_asked
    by_item = np.column_stack([shares, variances, np.ones(len(shares))])
    blocks = [rows[start : start + BLOCK] @ by_item for start in range(0, len(rows), BLOCK)]
    expected, own, answered = np.broadcast_to(np.vstack(blocks), (len(totals), 3)).T
    # Each is a sum over the pairs of different items that one person answered.
    products = np.square(totals - expected).sum() - asked @ variances
    luck = np.sqrt(2 * max(own @ own - asked @ variances**2, 1e-9))
    pairs = max(answered @ (answered - 1), 1)
    return products / pairs, luck / pairs, variances.mean()


def judge_whole(
    is_right: np.ndarray, is_asked: np.ndarray, tallies: Floats, guess: float, log_likelihood: float
) -> tuple[float, str]:
    """Cronbach's alpha, and any problem. `tallies` has each item's number right, and asked."""
    (right, asked), items = tallies, is_right.shape[1]
    totals, answered = (one.sum(axis=1, dtype=np.int16) for one in (is_right, is_asked))
    is_whole = asked.sum() >= (1 - MOST_MISSING) * np.count_nonzero(answered) * items
    covariance, error, variance = _agreement(totals, is_asked, tallies)
    total = variance + (items - 1) * covariance
    reliability = items * covariance / total if is_whole and total > 1e-12 else np.nan

    # Two scripts that were hardly attempted would make even coin flips agree.
    least = guess * answered - CLEAR_AGREEMENT * np.sqrt(guess * (1 - guess) * answered)
    is_idle = (answered >= LONG) & (totals <= np.maximum(least, 0))
    if is_idle.any() and not is_idle.all():
        left = tallies - [one[is_idle].sum(axis=0) for one in (is_right, is_asked)]
        covariance, error, _ = _agreement(totals[~is_idle], is_asked[~is_idle], left)
    agrees = covariance > CLEAR_AGREEMENT * error
    if not is_whole:
        # In an adaptive test everyone gets about half right, and only the model sees the agreement.
        shares = right / np.maximum(asked, 1)
        alone = np.sum(xlogy(right, shares) + xlogy(asked - right, 1 - shares))
        agrees |= log_likelihood - alone > CLEAR_GAIN_AN_ITEM * items
    return float(reliability), "" if agrees else NOTHING
