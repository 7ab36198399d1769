"""Which arm is best, and what a wrong choice would cost, by quadrature under a Beta prior."""

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import ArrayLike
from scipy.special import betainc, betaincinv, betaln

from bayeslab._support.arguments import Floats, beta_parameters, by_label, counts
from bayeslab._support.beta_integrals import log_whole
from bayeslab._support.errors import brief_errors

MAX_ARMS = 1000
MAX_COUNT = 10**10
NEGLIGIBLE = 1e-12
LEAST_PRIOR = 0.05
TOLERANCE = 1e-7
BLOCK_ARMS = 1024
_NODES, _WEIGHTS = legendre.leggauss(8)
_PANEL_NODES, _PANEL_WEIGHTS = legendre.leggauss(48)
# Turns a function's values at the panel's nodes into its integrals from -1 up to each node.
_PANEL_RUNNING = legendre.legval(
    _PANEL_NODES, legendre.legint(np.linalg.inv(legendre.legvander(_PANEL_NODES, 47)), lbnd=-1)
)


def _posteriors(wins: ArrayLike, losses: ArrayLike, prior: ArrayLike) -> tuple[Floats, Floats]:
    losses = by_label("losses", losses, wins)
    a, b = beta_parameters(prior, LEAST_PRIOR)
    a, b = counts("wins", wins, MAX_COUNT) + a, counts("losses", losses, MAX_COUNT) + b
    if a.ndim not in (1, 2) or a.shape != b.shape or not 1 <= a.shape[-1] <= MAX_ARMS:
        raise ValueError(
            f"wins and losses must each have one count for each of 1 to {MAX_ARMS:,} arms, or a "
            f"row of those for each experiment; got shapes {a.shape} and {b.shape}"
        )
    return a, b


def _floor(a: Floats, b: Floats) -> float:
    """A rate that the best arm is all but sure to pass, since a crowd each have a chance to."""
    crowds = 4 ** np.arange(1 + int(np.log2(len(a))) // 2)
    lows = np.sort(betaincinv(a, b, NEGLIGIBLE ** (1 / crowds[:, None])))
    return lows[np.arange(len(crowds)), -crowds].max().clip(None, 1 - 1e-13)


def _edges(floor: float, widths: Floats, high: Floats, pieces: int) -> Floats:
    """Cut each arm's range at multiples of a power of two, so that similar arms share cuts."""
    steps = 2 ** np.floor(np.log2(widths.clip(1e-14) / pieces))
    cuts = [
        np.arange(np.floor(floor / step), np.ceil(top / step) + 1) * step
        for top, step in zip(high, steps, strict=True)
    ]
    return np.unique(np.concatenate(cuts).clip(floor, 1))


def _best_rate(a: Floats, b: Floats) -> tuple[Floats, float]:
    """The probability that each arm is the best, and the expected rate of the best arm."""
    floor, from_one = _floor(a, b), betaincinv(b, a, NEGLIGIBLE)
    alive = 1 - from_one >= floor
    a, b, high = a[alive, None], b[alive, None], 1 - from_one[alive]
    widths = np.minimum(high - betaincinv(a, b, NEGLIGIBLE)[:, 0], high.max() - floor)
    # A small fractional power is not smooth at its end, so there the cuts crowd in.
    near_zero, near_one = (np.any((power % 1 > 0) & (power < 4)) for power in (a, b))
    halvings = 0.5 ** np.arange(1, 800)
    for doublings in range(3, 13):
        edges = _edges(floor, widths, high, 2**doublings)
        if near_zero:
            edges = np.union1d(edges, halvings[(halvings > edges[0]) & (halvings < edges[-1])])
        half = np.diff(edges)[:, None] / 2
        starts, steps = edges[:-1, None], half * (1 + _NODES)
        # The distance from 1 is kept apart, since x itself cannot hold it.
        x, rest = (starts + steps).ravel(), (1 - starts - steps).ravel()
        weights = (half * _WEIGHTS).ravel()
        if near_one and edges[-1] == 1:
            last = half[-1] * 2 * halvings[:, None]
            last = last[: 2 + np.sum(last > from_one.min())]
            gaps, spans = (last * (1.5 + _NODES / 2)).ravel(), (last * _WEIGHTS / 2).ravel()
            x, rest, weights = (
                np.append(old[:-8], new)
                for old, new in [(x, 1 - gaps), (rest, gaps), (weights, spans)]
            )
        is_low = x < 0.5
        first, second, near = np.where(is_low, a, b), np.where(is_low, b, a), np.minimum(x, rest)
        tail = betainc(first, second, near)
        below = np.where(is_low, tail, 1 - tail).clip(1e-300)
        density = np.exp(-log_whole(first, second, near)) / (x * rest)
        best_at_x = weights * density * (below.prod(axis=0) / below)
        # Some arm must be the best, which shows whether the cuts were fine enough.
        if abs(best_at_x.sum() - 1) < TOLERANCE:
            break
    else:
        raise ValueError(f"the integral did not converge for Beta parameters {a.T} and {b.T}")
    best_at_x /= best_at_x.sum()
    shares = np.zeros(len(alive))
    shares[alive] = best_at_x.sum(axis=1)
    return shares, best_at_x.sum(axis=0) @ x


def _on_one_panel(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """`_best_rate` for many rows at once, and NaN where one set of nodes is too coarse."""
    mean = a / (a + b)
    reach = 6.5 * np.sqrt(mean * (1 - mean) / (a + b + 1))
    low = (mean - reach).max(axis=1, keepdims=True).clip(0)
    # Near 0 a posterior is skewed, and its upper tail is longer than its SD suggests.
    high = (mean + reach + 16 / (a + b)).max(axis=1, keepdims=True).clip(None, 1)
    half = (high - low) / 2
    x = low + half * (1 + _PANEL_NODES)
    logs = np.stack([a - 1, b - 1, -betaln(a, b)], axis=2) @ np.stack(
        [np.log(x), np.log1p(-x), np.ones_like(x)], axis=1
    )
    density = np.exp(logs) * half[:, None]
    running = (density.reshape(-1, x.shape[1]) @ _PANEL_RUNNING).reshape(density.shape)
    total = density @ _PANEL_WEIGHTS
    below = np.maximum(1 - total[..., None] + running, 1e-300)
    best_at_x = _PANEL_WEIGHTS * density * (below.prod(axis=1, keepdims=True) / below)
    shares = best_at_x.sum(axis=2)
    # Counting down from 1 must arrive at what is really below the panel.
    errors = abs(1 - total - betainc(a, b, low)).sum(axis=1) + abs(shares.sum(axis=1) - 1)
    best = np.where(errors < TOLERANCE, (best_at_x.sum(axis=1) * x).sum(axis=1), np.nan)
    return shares.clip(0, 1), best


def _each_row(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    shares, best = np.empty(a.shape), np.empty(len(a))
    size = max(1, BLOCK_ARMS // a.shape[1])
    for start in range(0, len(a), size):
        block = slice(start, start + size)
        shares[block], best[block] = _on_one_panel(a[block], b[block])
    for row in np.flatnonzero(np.isnan(best)):
        shares[row], best[row] = _best_rate(a[row], b[row])
    return shares, best[:, None]


@brief_errors
def prob_best(wins: ArrayLike, losses: ArrayLike, prior: ArrayLike = (1, 1)) -> Floats:
    """The probability that each arm has the highest rate. Rows are separate experiments."""
    a, b = _posteriors(wins, losses, prior)
    return np.clip((_best_rate if a.ndim == 1 else _each_row)(a, b)[0], 0, 1)


@brief_errors
def expected_loss(wins: ArrayLike, losses: ArrayLike, prior: ArrayLike = (1, 1)) -> Floats:
    """How far each arm's rate is expected to fall short of the best arm's, in each row."""
    a, b = _posteriors(wins, losses, prior)
    return np.maximum((_best_rate if a.ndim == 1 else _each_row)(a, b)[1] - a / (a + b), 0)
