"""The likelihood of an effect in a two-by-two table, given the table's total of successes.

That is Fisher's noncentral hypergeometric distribution. It has no base rate in it, so tables with
different base rates can be multiplied together. `tables` has four rows: k_a, n_a, k_b and n_b.
"""

import numpy as np
from scipy.special import gammaln, logsumexp

from bayeslab._support.arguments import Floats
from bayeslab.evidence import _joint_grid as joint

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(15)
REACH = 6.5
BLOCK_CELLS = 100_000


def _centre_and_sd(tables: Floats, effects: Floats) -> tuple[Floats, Floats]:
    """Roughly where B's count lies under each effect, by Cornfield's quadratic, and its SD."""
    k_a, n_a, k_b, n_b = tables[..., None]
    total, ratio = k_a + k_b, np.exp(effects.clip(-40, 40))
    linear, constant = n_a - total + ratio * (n_b + total), ratio * n_b * total
    root = np.sqrt(np.maximum(linear**2 + 4 * (1 - ratio) * constant, 0))
    # Each form of the root keeps its digits on one side.
    with np.errstate(divide="ignore", invalid="ignore"):
        centre = np.where(
            linear > 0, 2 * constant / (linear + root), (root - linear) / (2 - 2 * ratio)
        )
    centre = np.nan_to_num(centre).clip(np.maximum(0, total - n_a), np.minimum(total, n_b))
    cells = np.array([centre, n_b - centre, total - centre, n_a - total + centre])
    return centre, (1 / (cells + 1)).sum(axis=0) ** -0.5


def _log_choose(n: Floats, k: Floats) -> Floats:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def log_likelihood(tables: Floats, effects: Floats) -> Floats:
    """The log likelihood of each effect, B's log odds less A's, over that of none.

    `effects` is a row that all the tables share, or has a row for each. So has the result.
    """
    k_a, n_a, k_b, n_b = tables
    total, effects = k_a + k_b, np.broadcast_to(effects, (len(k_a), np.shape(effects)[-1]))
    centre, sd = _centre_and_sd(tables, effects)
    low = np.maximum(np.floor((centre - REACH * sd).min(axis=1)) - 4, np.maximum(0, total - n_a))
    high = np.minimum(np.ceil((centre + REACH * sd).max(axis=1)) + 4, np.minimum(total, n_b))
    # The terms of the sum lie on a smooth bell, so in a large table a few of them stand for all.
    stride = np.maximum(1, np.floor(sd.min(axis=1) / 1.2))
    terms = (high - low) // stride + 1
    result, order, done = np.empty(effects.shape), np.argsort(-terms), 0
    while done < len(order):
        steps = np.arange(terms[order[done]])
        rows = order[done : done + max(1, BLOCK_CELLS // (len(steps) * effects.shape[1]))]
        done, at = done + len(rows), (rows, None)
        counts = np.minimum(low[at] + stride[at] * steps, high[at])
        logs = _log_choose(n_b[at], counts) + _log_choose(n_a[at], total[at] - counts)
        logs += np.log(stride[at]) - _log_choose(n_a[at] + n_b[at], total[at])
        logs[steps >= terms[at]] = -np.inf
        tilted = logs[:, None] + effects[rows, :, None] * (counts - k_b[at])[:, None]
        peak = tilted.max(axis=2)
        result[rows] = -peak - np.log(np.exp(tilted - peak[..., None]).sum(axis=2))
    return result


def log_factors(tables: Floats, effect_sd: float) -> Floats:
    """Each table's log Bayes factor: an effect of its own, which is normal, over none."""
    k_a, n_a, k_b, n_b = tables
    frame = joint.frame_of(joint.Tests(k_a, n_a, k_b, n_b, np.full(len(k_a), effect_sd)))
    effects = frame.d[:, None] + frame.d_unit[:, None] * NODES
    logs = log_likelihood(tables, effects) + (NODES**2 - (effects / effect_sd) ** 2) / 2
    return logsumexp(logs, axis=1, b=WEIGHTS / WEIGHTS.sum()) + np.log(frame.d_unit / effect_sd)
