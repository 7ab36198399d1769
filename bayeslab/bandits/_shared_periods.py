"""The posterior of arms that were tried side by side, in periods with different base rates.

An arm's log odds are its period's base, plus an effect of its own. The effects are normal, and
the bases are left to the data. Counts are (periods, arms).
"""

from functools import lru_cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit, softmax, stdtrit

from bayeslab._support.arguments import Floats

LEAST_WORLDS, WORLDS_AN_ARM, MOST_CELLS, BLOCK_CELLS = 4096, 256, 4e7, 60_000
REAL_COUNT = 5


@lru_cache(maxsize=4)
def _points(dimensions: int, size: int) -> tuple[Floats, Floats]:
    """Evenly spread points of a bell with heavy tails, and the log of its density at each."""
    from scipy.stats import qmc  # Slow to load, and not needed for bandit games.

    freedom = 4 + 4 * dimensions
    places = (qmc.Sobol(dimensions, scramble=False).random(size) * size).astype(np.intp)
    # Left as they are, the first points lie in far corners, where they could take all the weight.
    places ^= np.random.default_rng(0).integers(size, size=dimensions)
    points = stdtrit(freedom, (np.arange(size) + 0.5) / size)[places]
    return points, -(freedom + 1) / 2 * np.log1p(points**2 / freedom).sum(axis=1)


def _with_middle(wins: Floats, trials: Floats) -> tuple[Floats, Floats, Floats]:
    """Add `compare_rates`'s uniform prior on the middle rate, once for the whole experiment.

    It is one more arm, with one win and one loss. It lies among the arms that have really been
    tried, since otherwise its lone win would flatter a new one. Also gives each arm's effects.
    """
    rate = (wins.sum() + 1) / (trials.sum() + 2)
    standing = np.minimum(trials.sum(axis=0) * min(rate, 1 - rate), REAL_COUNT)
    share = trials.sum(axis=1, keepdims=True) / trials.sum()
    design = np.vstack([np.eye(wins.shape[1]), standing / standing.sum()])
    return np.hstack([wins, share]), np.hstack([trials, 2 * share]), design


def _peak(
    wins: Floats, trials: Floats, design: Floats, stretch: Floats, precision: float
) -> tuple[Floats, ...]:
    """The most probable effects; the log odds there; and the curvature, with the bases refitted."""
    effects = np.zeros(design.shape[1])
    bases = logit(wins.sum(axis=1, keepdims=True) / trials.sum(axis=1, keepdims=True))
    for _ in range(500):
        logits = bases + stretch * (design @ effects)
        up, down = expit(logits), expit(-logits)
        pulls, weights = wins * down - (trials - wins) * up, trials * up * down
        pull, weight = pulls.sum(axis=1, keepdims=True), weights.sum(axis=1, keepdims=True)
        shares, stiff = weights / weight, stretch * weights
        curvature = design.T @ (np.diag(stiff.sum(axis=0)) - stiff.T @ shares) @ design
        curvature += precision * np.eye(len(effects))
        slope = (pulls - shares * pull).sum(axis=0) @ design - precision * effects
        step = np.linalg.solve(curvature, slope)
        if step @ slope + (pull**2 / weight).sum() < 1e-6:
            return effects, logits, curvature
        moves = pull / weight - stretch * (shares @ design @ step)[:, None]
        # No step may move a cell's log odds so far that it could overshoot.
        size = abs(moves + stretch * (design @ step))[trials > 0].max() + 1e-300
        effects = effects + step * np.log1p(size) / size
        bases = bases + moves * np.log1p(size) / size
    raise ValueError("the search for the posterior's peak did not converge")


def _log_likelihood(
    wins: Floats, trials: Floats, logits: Floats, stretch: Floats, moves: Floats, rises: Floats
) -> Floats:
    """For each row of `moves` from the peak. The bases give way to it, and all rise by `rises`."""
    # Counting the rarer outcome keeps the digits of a large table.
    side = np.where(logits > 0, -1, 1)
    rare, hits = expit(-abs(logits)), np.where(logits > 0, trials - wins, wins)
    weights = trials * rare * (1 - rare)
    shares, result = weights / weights.sum(axis=1, keepdims=True), np.empty(len(moves))
    size = max(1, BLOCK_CELLS // trials.size)
    for start in range(0, len(moves), size):
        block = moves[start : start + size]
        bases = rises[start : start + size, None] - block @ shares.T
        shifts = (block[:, None] + bases[..., None]) * (side * stretch)
        flat = shifts.clip(-300, 300, out=shifts).reshape(len(block), -1)
        gain = flat @ (hits / stretch).ravel()
        np.expm1(flat, out=flat)
        flat *= rare.ravel()
        result[start : start + size] = gain - np.log1p(flat, out=flat) @ (trials / stretch).ravel()
    return result


def possible_worlds(wins: Floats, trials: Floats, effect_sd: float) -> tuple[Floats, Floats]:
    """The arms' log odds in a typical period, as (worlds, arms), and each world's probability."""
    arms, precision = wins.shape[1], 2 / effect_sd**2
    is_run = trials.sum(axis=1) > 0
    wins, trials, design = _with_middle(wins[is_run], trials[is_run])
    # Fitting a base to a handful of visitors exaggerates the effects. This undoes it, exactly so
    # for pairs. A lone period needs none, since its base has the uniform prior.
    visitors = trials[:, :-1].sum(axis=1, keepdims=True)
    stretch = 1 + (1 - 1 / len(wins)) / np.maximum(visitors - 1, 1)
    effects, logits, curvature = _peak(wins, trials, design, stretch, precision)

    # Only differences matter, so the first arm stays where it is.
    differences = np.eye(arms)[1:] - np.eye(arms)[0]
    root = np.linalg.cholesky(differences @ np.linalg.solve(curvature, differences.T))
    size = np.clip(WORLDS_AN_ARM * arms, LEAST_WORLDS, max(LEAST_WORLDS, MOST_CELLS / trials.size))
    points, log_density = _points(arms, 2 ** int(np.log2(size)))
    base_error = (trials * expit(logits) * expit(-logits)).sum() ** -0.5
    for _ in range(2):
        moves = np.hstack([np.zeros((len(points), 1)), points[:, :-1] @ root.T])
        rises = base_error * points[:, -1]
        logs = _log_likelihood(wins, trials, logits, stretch, moves @ design.T, rises)
        logs -= precision * arms * (effects + moves).var(axis=1) / 2 + log_density
        if 1 / np.square(chances := softmax(logs)).sum() > len(chances) / 2:
            break
        # A few worlds have most of the weight, so the posterior is skewed. Aim at its mean, which
        # softer weights point to more steadily.
        softness = max(1, logs.std())
        points = points + softness * (softmax(logs / softness) @ points - points.mean(axis=0))

    # The typical period is one whose base would give the experiment's own total.
    sizes, offsets = trials.sum(axis=0), design @ effects
    base = brentq(lambda base: sizes @ expit(base + offsets) - wins.sum(), -200, 200)
    weights = sizes * expit(base + offsets) * expit(-base - offsets)
    bases = base + rises - moves @ design.T @ weights / weights.sum()
    return bases[:, None] + effects + moves, chances
