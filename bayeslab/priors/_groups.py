"""Estimate each group's rate with the help of the others, unless it does not belong with them."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv, expit, logit, logsumexp, ndtr, softmax, xlogy

from bayeslab._support.arguments import Floats, numbers
from bayeslab._support.errors import brief_errors
from bayeslab.priors._fits import groups_of, log_posterior

SPREADS, CENTRES = 16, np.linspace(-4.5, 4.5, 10)
# The chance that any group at all is named, if all belong.
FALSE_ALARMS = 0.05
# Among more groups than this, a few odd ones cannot hide by widening the population.
FEW_GROUPS, MOST_HIDDEN = 200, 5
JEFFREYS = 0.5


class Populations(NamedTuple):
    """Beta populations, as columns of `a` and `b`, and the posterior probability of each."""

    a: Floats
    b: Floats
    chances: Floats


def _populations(hits: Floats, trials: Floats) -> Populations:
    """A grid of spreads that closes in on the posterior, with a row of likely means for each."""
    # Before the data, the groups' SD is expected to be about as large as their mean.
    rate = (hits.sum() + 1) / (trials.sum() + 2)
    low, high, usual = -13.0, 2.0, min(0.5, np.sqrt(rate / (1 - rate)))
    # With many groups, the grid is worked out a few rows at a time, to save memory.
    parts = np.array_split(np.arange(SPREADS), min(SPREADS, 1 + len(hits) // 100))
    for _ in range(3):
        spreads, step = np.linspace(low, high, SPREADS, retstep=True)
        # Trials within a group are worth less toward the mean, the more the groups differ.
        worth = 1 / (1 + (trials - 1).clip(0) * expit(2 * spreads)[:, None])
        a, b = worth @ hits + 1, worth @ (trials - hits) + 1
        errors = np.sqrt(1 / a + 1 / b)[:, None]
        centres = logit(a / (a + b))[:, None] + errors * CENTRES
        fits = [log_posterior(centres[at], spreads[at, None], hits, trials, usual) for at in parts]
        logs = np.log(errors) + np.vstack(fits)
        likely = spreads[(by_spread := logsumexp(logs, axis=1)) > by_spread.max() - 8]
        low, high = likely[0] - step, likely[-1] + step
    chances, strengths = softmax(logs), np.exp(-2 * spreads)[:, None]
    a, b = ((expit(side * centres) * strengths)[chances > 1e-7, None] for side in (1, -1))
    return Populations(a, b, chances[chances > 1e-7])


def _at_least(hits: Floats, trials: Floats, a: Floats, b: Floats) -> Floats:
    """The beta-binomial chance of `hits` or more, by a saddlepoint method that suits any size."""
    own, rest = np.maximum(hits, 1), trials - hits + 1
    total, rate = own + rest + a + b, (own + a) / (own + rest + a + b)
    cells = [
        (own, own + rest, rate),
        (rest, own + rest, 1 - rate),
        (a, a + b, rate),
        (b, a + b, 1 - rate),
    ]
    excess = own - (own + rest) * rate
    deviance = 2 * sum(xlogy(x, x / (n * p)) for x, n, p in cells)
    root = np.sign(excess) * np.sqrt(np.maximum(deviance, 0))
    scaled = excess * np.sqrt(total * rate * (1 - rate) * (1 / own + 1 / rest) * (1 / a + 1 / b))
    with np.errstate(divide="ignore", invalid="ignore"):
        z = np.where(abs(root) > 0.1, root + np.log(scaled / root) / root, root)
    return np.where(hits > 0, ndtr(-z), 1)


def _surprise(hits: Floats, trials: Floats, among: Populations) -> Floats:
    """Twice the chance that a group from these populations would be at least so far out."""
    a, b, chances = among
    tails = [
        chances @ _at_least(hits, trials, a, b),
        chances @ _at_least(trials - hits, trials, b, a),
    ]
    return 2 * np.min(tails, axis=0)


def _belonging(hits: Floats, trials: Floats) -> tuple[np.ndarray, Populations]:
    """Which groups belong together, and the populations that those could have come from."""
    groups, inside = int(np.count_nonzero(trials)), trials > 0
    least, found = FALSE_ALARMS / groups, (latest := _populations(hits, trials))
    # An odd group vouches for itself, and for its like. So we try the population without them.
    for _ in range(min(MOST_HIDDEN, (groups - 1) // 3) if groups <= FEW_GROUPS else 0):
        oddest = np.where(inside, _surprise(hits, trials, latest), np.inf).argmin()
        inside[oddest] = False
        latest = _populations(hits[inside], trials[inside])
        if _surprise(hits, trials, latest)[oddest] < least:
            found = latest
    belongs = _surprise(hits, trials, found) >= least
    if groups > FEW_GROUPS and not belongs.all():
        found = _populations(hits[belongs], trials[belongs])
    return belongs, found


@brief_errors
def estimate_groups(k: ArrayLike, n: ArrayLike, *, level: float = 0.9) -> pd.DataFrame:
    """Each group's shrunk `estimate`, with an interval from `low` to `high`, from `k` in `n`.

    The intervals allow for doubt about the population. A group that the others could hardly have
    produced is not shrunk, and has a sentence under `problem`.
    """
    hits, trials = groups_of(k, n)
    if np.ndim(level) or not 0 < numbers("level", level) < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.9; got {level!r}")
    # Floats are finer near 0 than near 1.
    is_turned = 2 * hits.sum() > trials.sum()
    rare = trials - hits if is_turned else hits
    belongs, (a, b, chances) = _belonging(rare, trials)

    # Each posterior is a mixture of Betas, and we take the one Beta with its mean and variance.
    means = (a + rare) / (a + b + trials)
    mean = chances @ means / chances.sum()
    variance = chances @ ((means - mean) ** 2 + means * (1 - means) / (a + b + trials + 1))
    strength = np.where(belongs, mean * (1 - mean) / variance - 1, trials + 2 * JEFFREYS)
    mean = np.where(belongs, mean, (rare + JEFFREYS) / strength)
    shapes = (mean * strength, (1 - mean) * strength)[:: -1 if is_turned else 1]
    low, high = betaincinv(*shapes, [[(1 - level) / 2], [(1 + level) / 2]])

    raw = hits / np.where(trials > 0, trials, np.nan)
    usual = hits[belongs].sum() / max(trials[belongs].sum(), 1)
    odd = "Too {} to belong with the rest, so it is not shrunk."
    problems = np.where(belongs, "", np.where(raw > usual, odd.format("high"), odd.format("low")))
    labelled = [one.index for one in (k, n) if isinstance(one, pd.Series)]
    columns = {"raw rate": raw, "estimate": shapes[0] / strength, "low": low, "high": high}
    return pd.DataFrame(columns | {"problem": problems}, next(iter(labelled), None))
