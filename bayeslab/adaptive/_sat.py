"""The SAT model: four-choice questions that can be had at any difficulty."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bayeslab._support.arguments import Floats, Seed, by_label, generator, numbers, whole
from bayeslab._support.errors import brief_errors
from bayeslab.adaptive._belief import Belief
from bayeslab.adaptive._curve import chance_of
from bayeslab.adaptive._simulation_loop import MAX_LENGTH, Results, check_abilities, sit

GUESS = 0.25
SCALE = 100
GRID = np.linspace(0, 1000, 50)


# The chapters' prior for ability: normal with mean 500 and SD 300, cut off at the grid.
PRIOR_WEIGHTS = np.exp(-0.5 * ((GRID - 500) / 300) ** 2)
PRIOR_WEIGHTS /= PRIOR_WEIGHTS.sum()


def prob_correct(ability: ArrayLike, difficulty: ArrayLike) -> Floats:
    """The chance of a right answer. The arguments broadcast."""
    difficulty = by_label("difficulty", difficulty, ability)
    gap = numbers("ability", ability) - numbers("difficulty", difficulty)
    return chance_of(True, gap / SCALE, GUESS)


def belief_after(difficulties: ArrayLike, correct: ArrayLike) -> Belief:
    """One examinee's posterior after these answers, from the chapters' prior."""
    logits = (GRID[:, None] - np.asarray(difficulties)) / SCALE
    log_chances = np.log([chance_of(right, logits, GUESS) for right in (False, True)])
    return Belief.after(np.array([correct], dtype=float), log_chances, GRID, PRIOR_WEIGHTS)


def least_variance(belief: Belief, candidates: ArrayLike) -> Floats:
    """For each examinee, the candidate that should leave the least posterior variance."""
    difficulties = np.atleast_1d(numbers("candidates", candidates))
    # What an answer removes from the variance is the expected square of the mean's move, and
    # for a yes-or-no answer that is its covariance with ability, squared, over its own variance.
    chances, ps = prob_correct(belief.qs[:, None], difficulties), belief.ps
    right = ps @ chances
    gain = (ps * (belief.qs - np.expand_dims(belief.mean(), -1))) @ chances
    # In place, since a simulation does this for every candidate and examinee at every question.
    gain *= gain
    right *= 1 - right
    right += 1e-12
    gain /= right
    return difficulties[gain.argmax(axis=-1)]


@brief_errors
def simulate(
    strategy: Callable[[int, Belief], ArrayLike],
    abilities: ArrayLike,
    *,
    length: int,
    prior: pd.Series,
    seed: Seed,
) -> Results:
    """Simulate and score one test of `length` questions for each of `abilities`.

    `strategy(i, belief)` gives the difficulty of question `i`, counting from 0: one number for
    everyone, or one for each examinee in `belief`. Examinees come to it in blocks.
    """
    truths = check_abilities(abilities, prior)
    length, rng = whole("length", length, 0, MAX_LENGTH), generator(seed)

    def ask(i: int, belief: Belief, block: slice) -> Floats:
        truth = truths[block]
        difficulty = numbers(f"the strategy's difficulties at question {i}", strategy(i, belief))
        if difficulty.shape not in [(), truth.shape]:
            raise ValueError(
                f"strategy must return one difficulty, or one for each of {len(truth)} examinees; "
                f"got shape {difficulty.shape}"
            )
        correct = rng.random(len(truth)) < prob_correct(truth, difficulty)
        if difficulty.ndim == 0:
            both = chance_of([[0], [1]], (belief.qs - difficulty) / SCALE, GUESS)
            return both.take(correct.astype(np.intp), axis=0)
        logits = belief.qs / SCALE - difficulty[:, None] / SCALE
        return chance_of(correct[:, None], logits, GUESS)

    return sit(ask, len(truths), length, prior, width=400)
