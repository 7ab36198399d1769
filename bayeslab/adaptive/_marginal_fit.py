"""Fit item curves by marginal likelihood, with abilities that are normal(0, 1).

An item's log odds are slope x ability + intercept. `params` has the slopes, then the intercepts.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit, log_softmax, logit

from bayeslab._support.arguments import Floats
from bayeslab._support.progress import progress

PRIOR_SDS = np.array([[0.6], [2.0]])
# The prior's centre is learned from the items, as if there were also this many usual ones.
USUAL_ITEMS, USUAL = 10, np.array([[1.0], [0.0]])
# In SDs of the narrowest posterior. Past this, sums over the grid would ripple.
WIDEST_STEP, MOST_STEPS = 1.25, 600
BLOCK = 1000
MAX_ROUNDS = 2000
STEEPEST = 20
# Of a standard error, for what is left of the largest move.
TOLERANCE = 1e-3


class Unsettled(Exception):
    """The fit has no clear maximum. The argument is the position of the item most at fault."""


class Fit(NamedTuple):
    """`covariance` is (2, 2, items). `abilities` has each person's mean, then the variance."""

    params: Floats
    covariance: Floats
    log_likelihood: float
    abilities: Floats


class _Grid:
    """Abilities from -6 to 6, their log weights, and their first three powers."""

    def __init__(self, steps: int) -> None:
        self.points, self.step = np.linspace(-6, 6, steps + 1), 12 / steps
        self.log_weights = log_softmax(-(self.points**2) / 2)
        self.powers = self.points ** np.arange(3)[:, None]


class _Curves:
    """For each item and grid point: the log chances, and their derivatives in the log odds."""

    def __init__(self, params: Floats, guess: float, grid: _Grid) -> None:
        self.grid = grid
        logits = (params[0, :, None] * grid.points + params[1, :, None]).clip(-30, 30)
        known, unknown = expit(logits), expit(-logits)
        right = guess + (1 - guess) * known
        self.log_right, self.log_wrong = np.log(right), np.log((1 - guess) * unknown)
        self.up, self.down = (1 - guess) * known * unknown / right, known
        self.bend_right, self.bend_wrong = self.up * (self.up + known - unknown), known * unknown


class _Answers:
    """Right and asked as ones and zeros. If everyone was asked everything, one row says so."""

    def __init__(self, is_right: np.ndarray, is_asked: np.ndarray) -> None:
        self.people, self.right = len(is_right), is_right.astype(np.float32)
        self.asked = (is_asked[:1] if is_asked.all() else is_asked).astype(np.float32)

    def posteriors(
        self, curves: _Curves, kind: type = np.float32
    ) -> Iterator[tuple[Floats, Floats, Floats, float]]:
        """By blocks of people: right, asked, posteriors (grid, people), and the log likelihood."""
        gain, base = (
            (curves.log_right - curves.log_wrong).T.astype(kind),
            curves.log_wrong.T.astype(kind),
        )
        for start in range(0, self.people, BLOCK):
            block = slice(start, start + BLOCK)
            right, asked = self.right[block], self.asked[block if len(self.asked) > 1 else ...]
            logs = gain @ right.T
            logs += base @ asked.T + curves.grid.log_weights[:, None].astype(kind)
            logs -= (peak := logs.max(axis=0))
            # The floor keeps clear of subnormal numbers, which are very slow.
            weights = np.exp(np.maximum(logs, -40, out=logs), out=logs)
            weights /= (total := weights.sum(axis=0))
            yield right, asked, weights, float((peak + np.log(total)).sum())


def _counts(right: Floats, asked: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The expected numbers at each grid point: right on each item, asked it, and of people."""
    everyone = weights.sum(axis=1)
    return (
        (weights @ right).T,
        (weights @ asked).T if len(asked) > 1 else asked.T * everyone,
        everyone,
    )


def _as_blocks(bend: Floats, powers: Floats, precision: Floats) -> Floats:
    """Each item's 2 x 2 curvature, from that in its log odds, with the prior's added."""
    flat, cross, steep = powers @ bend.T
    return np.array([[steep + precision[0], cross], [cross, flat + precision[1]]])


def _prior_centre(params: Floats) -> Floats:
    """The typical slope and intercept.

    Items count by their slopes, since then the prior neither stretches nor shifts the scale.
    """
    weights = np.maximum(params[0], 0)
    return ((params @ weights)[:, None] + USUAL_ITEMS * USUAL) / (weights.sum() + USUAL_ITEMS)


def _round(
    params: Floats, data: _Answers, curves: _Curves, precision: Floats
) -> tuple[Floats, Floats]:
    """Score the people, and refit the items. Also gives each move in standard errors."""
    powers = curves.grid.powers
    parts = [_counts(*block[:3]) for block in data.posteriors(curves)]
    hits, trials, people = (np.sum(part, axis=0, dtype=float) for part in zip(*parts, strict=True))
    misses = trials - hits
    pull = powers[1::-1] @ (hits * curves.up - misses * curves.down).T
    pull -= precision * (params - _prior_centre(params))
    # With guessing, either the observed or the expected curvature alone can overshoot.
    bend = hits * curves.bend_right + misses * curves.bend_wrong
    blocks = _as_blocks(
        np.maximum(bend, trials * curves.up * curves.down), powers, precision + 1e-9
    )
    step = np.linalg.solve(blocks.T, pull.T[..., None])[..., 0].T
    slopes, intercepts = moved = params + step / np.maximum(1, abs(step).max(axis=0))

    # Alternating alone is slow to find the scale's centre and width, so they get a step too.
    count, first, second = powers @ people
    on_centre, on_width = (-precision * (moved - _prior_centre(moved)) @ slopes)[::-1]
    stiffness = precision[:, 0] * min(slopes @ slopes, USUAL_ITEMS)
    centre = (first + on_centre) / (count + stiffness[1])
    width = np.exp((second - count + on_width) / (second + count + 2 * stiffness[0]))
    moved = np.array([slopes * width, intercepts + slopes * centre])
    return moved, (abs(moved - params) * np.sqrt([blocks[0, 0], blocks[1, 1]])).max(axis=0)


def _lost_information(
    curves: _Curves, right: Floats, asked: Floats, weights: Floats, spread: Floats
) -> Floats:
    """What not knowing the abilities costs: the posterior variance of the gradient (Louis, 1982).

    The gradient is expanded in each posterior's orthogonal polynomials. Narrow ones need one term.
    """
    items, points = right.shape[1], curves.grid.points
    if_right, if_asked = (
        np.hstack([(part * points).T, part.T]).astype(np.float32)
        for part in (curves.up + curves.down, -curves.down)
    )
    lost, grid = np.zeros((2 * items, 2 * items)), points[:, None].astype(np.float32)
    latest = np.sqrt(weights, dtype=np.float32)
    older, size = np.zeros_like(latest), np.zeros_like(latest[0])
    root = latest
    for _ in range(1 if spread.mean() < 0.1 else 2 if spread.mean() < 0.2 else 4):
        following = grid * latest
        following -= np.einsum("qi,qi->i", following, latest) * latest + size * older
        size = np.sqrt(np.einsum("qi,qi->i", following, following))
        older, latest = latest, following / size
        term = (root * latest).T
        shares = (term @ if_right).reshape(-1, 2, items) * right[:, None]
        shares += (term @ if_asked).reshape(-1, 2, items) * asked[:, None]
        flat = shares.reshape(len(right), -1)
        lost += flat.T @ flat
    return lost


def _conclude(params: Floats, data: _Answers, curves: _Curves, precision: Floats) -> Fit:
    powers, items = curves.grid.powers, params.shape[1]
    information, bend = np.zeros((2 * items, 2 * items)), np.zeros(curves.up.shape)
    log_likelihood, abilities = 0.0, []
    for right, asked, weights, log_chance in data.posteriors(curves, np.float64):
        hits, trials, _ = _counts(right, asked, weights.astype(np.float32))
        bend += hits * curves.bend_right + (trials - hits) * curves.bend_wrong
        mean, square = powers[1:] @ weights
        abilities.append([mean, square - mean**2])
        information -= _lost_information(curves, right, asked, weights, square - mean**2)
        log_likelihood += log_chance
    each = np.arange(items)
    information.reshape(2, items, 2, items)[:, each, :, each] += _as_blocks(
        bend, powers, precision
    ).T
    try:
        inverse = cho_solve(cho_factor(information), np.eye(2 * items))
    except np.linalg.LinAlgError as error:
        if not precision.any():
            raise Unsettled(abs(params[0]).argmax()) from error
        # Along such a ridge, only the prior bounds the error.
        stiffness, directions = np.linalg.eigh(information)
        inverse = directions / np.maximum(stiffness, precision.min()) @ directions.T
    # Doubt about the prior's centre moves all the items together.
    for part, own in enumerate(precision[:, 0] if precision.any() else []):
        sway = own * inverse.reshape(-1, 2, items)[:, part].sum(axis=1)
        learned = max(0, items - sway.reshape(2, items)[part].sum())
        inverse += np.outer(sway, sway) / (own * (learned + USUAL_ITEMS))
    covariance = inverse.reshape(2, items, 2, items)[:, each, :, each].T
    return Fit(params, covariance, log_likelihood, np.hstack(abilities))


def fit(is_right: np.ndarray, is_asked: np.ndarray, guess: float, shrink: bool) -> Fit:
    """The most probable parameters, by the EM algorithm with parameter expansion."""
    data, precision = _Answers(is_right, is_asked), shrink / PRIOR_SDS**2
    asked = data.asked.sum(axis=0) * (data.people / len(data.asked))
    share = ((data.right.sum(axis=0) + 1) / (asked + 2) - guess) / (1 - guess)
    params = np.array([np.ones_like(share), 1.2 * logit(share.clip(0.02, 0.98))], dtype=float)
    grid, last_move = _Grid(60), 0.0
    # The number of rounds is not known, so the bar counts without a total.
    for turn in progress(iter(range(MAX_ROUNDS)), "Rounds of fitting"):
        curves = _Curves(params, guess, grid)
        information = (asked / data.people * params[0] ** 2) @ (curves.up * curves.down)
        if (excess := grid.step * np.sqrt(information.max()) / WIDEST_STEP) > 1:
            grid = _Grid(min(MOST_STEPS, int(1.2 * excess * len(grid.points))))
            curves = _Curves(params, guess, grid)
        params, moves = _round(params, data, curves, precision)
        if abs(params[0]).max() > STEEPEST:
            raise Unsettled(abs(params[0]).argmax())
        # If the moves are shrinking fast, those still to come add up to less than this one.
        move = moves.max()
        left, last_move = move**2 / max(last_move - move, move, 1e-300), move
        # Answers that are only noise leave a flat ridge, and one point on it is as good as another.
        if left < TOLERANCE * (max(1, turn / 30) if shrink else 1):
            return _conclude(params, data, _Curves(params, guess, grid), precision)
    raise Unsettled(moves.argmax())
