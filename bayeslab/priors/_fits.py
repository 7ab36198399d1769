"""Each fit is the most probable population, under a mild prior that keeps its spread above 0."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit, logit

from bayeslab._support.arguments import Floats, broadcast, successes_in_trials, two_arms
from bayeslab._support.beta_integrals import log_whole
from bayeslab._support.errors import brief_errors
from bayeslab.evidence._given_total import log_factors

MAX_TRIALS = 10**10


def _log_prior(log_spread: Any, usual: float) -> Any:
    """Plain maximum likelihood often says that groups are exactly alike. Data seldom can."""
    return log_spread - np.exp(log_spread) / usual


def groups_of(k: ArrayLike, n: ArrayLike) -> tuple[Floats, Floats]:
    """Return the successes and trials of two or more groups."""
    hits, trials = np.broadcast_arrays(*successes_in_trials("k", k, "n", n, MAX_TRIALS))
    if hits.ndim != 1 or np.count_nonzero(trials) < 2:
        raise ValueError(
            f"k and n must list at least two groups with trials; got {np.count_nonzero(trials)}, "
            f"in shape {hits.shape}"
        )
    return hits, trials


def log_posterior(centre: Any, log_spread: Any, hits: Floats, trials: Floats, usual: float) -> Any:
    """For populations with this mean, in log odds, and this log of 1 / sqrt(a + b)."""
    a, b = (np.expand_dims(expit(side * centre) * np.exp(-2 * log_spread), -1) for side in (1, -1))
    pooled = (hits.sum() + 1) / (trials.sum() + 2)
    fit = np.sum(log_whole(a + hits, b + (trials - hits), pooled) - log_whole(a, b, pooled), -1)
    return fit + log_expit(centre) + log_expit(-centre) + _log_prior(log_spread, usual)


@brief_errors
def fit_beta(k: ArrayLike, n: ArrayLike) -> tuple[float, float]:
    """The Beta (a, b) for the rate of one more group like these, which had `k` successes in `n`.

    It allows for the spread between groups, and for doubt about their mean. It is always finite.
    """
    hits, trials = groups_of(k, n)
    if 2 * hits.sum() > trials.sum():
        # Floats are finer near 0 than near 1.
        return fit_beta(trials - hits, trials)[::-1]
    pooled = (hits.sum() + 1) / (trials.sum() + 2)

    def cost(point: Floats) -> float:
        return -log_posterior(point[0], point[1], hits, trials, 0.1)

    spreads = np.arange(-12.0, 1)
    start = min(
        ([logit(pooled), spread] for spread in spreads), key=lambda one: cost(np.array(one))
    )
    options = {"initial_simplex": start + np.array([[0, 0], [0.1, 0], [0, 0.5]]), "fatol": np.inf}
    found = minimize(
        cost, start, method="Nelder-Mead", bounds=[(-40, 40), (-13, 3)], options=options
    )
    if not found.success:
        raise ValueError("the fit did not converge")
    centre, likeness = found.x[0], 1 / (1 + np.exp(-2 * found.x[1]))
    # Trials within a group are worth less toward the mean, the more the groups differ.
    worth = np.sum(trials / (1 + (trials - 1).clip(0) * likeness))
    strength = 1 / (likeness + (1 - likeness) / (3 + worth)) - 1
    return float(expit(centre) * strength), float(expit(-centre) * strength)


@brief_errors
def fit_effect_sd(k_a: ArrayLike, n_a: ArrayLike, k_b: ArrayLike, n_b: ArrayLike) -> float:
    """The `effect_sd` of `evidence.compare_rates` that best describes these past experiments.

    Each is taken given its total of successes, so its base rate needs no prior, however rare.
    """
    counts = np.reshape(broadcast(*two_arms(k_a, n_a, k_b, n_b, MAX_TRIALS)), (4, -1))
    if counts.shape[1] < 2:
        raise ValueError("the counts must list at least two experiments")
    tables, repeats = np.unique(counts, axis=1, return_counts=True)

    def cost(log_sd: float) -> float:
        return -(repeats @ log_factors(tables, np.exp(log_sd)) + _log_prior(log_sd, 1))

    return float(np.exp(minimize_scalar(cost, bounds=(-13, 2), options={"xatol": 1e-3}).x))
