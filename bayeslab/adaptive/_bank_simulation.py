"""Simulate adaptive tests on a finite bank, in which no item is asked twice."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from bayeslab._support.arguments import (
    Floats,
    Integers,
    Seed,
    by_label,
    generator,
    grid_and_weights,
    numbers,
    whole,
)
from bayeslab._support.errors import brief_errors
from bayeslab._tables.cells import key
from bayeslab.adaptive._bank import ItemBank
from bayeslab.adaptive._belief import Belief
from bayeslab.adaptive._curve import chance_of
from bayeslab.adaptive._scale import check_prior
from bayeslab.adaptive._selection import TABLE_STEPS, Strategy, by_information_table, by_merit
from bayeslab.adaptive._simulation_loop import MAX_LENGTH, Results, check_abilities, sit

MAX_ANSWERS = 10**9


@dataclass(frozen=True)
class BankResults(Results):
    """Also the `items` asked and which were `correct`, each (examinees, length), and `lengths`.

    Items are positions in the bank, and -1 once a test has stopped.
    """

    items: Integers
    correct: NDArray[np.bool_]
    lengths: Integers


def _matched(true_bank: ItemBank, bank: ItemBank) -> ItemBank:
    """The true items in the bank's order: by name, or by position if either bank has no names."""
    if len(true_bank) != len(bank):
        raise ValueError(f"true_bank must have the bank's {len(bank)} items; got {len(true_bank)}")
    places = {key(name): place for place, name in enumerate(true_bank.names)}
    if unknown := [name for name in bank.names if key(name) not in places]:
        if tuple(map(str, range(1, len(bank) + 1))) in (bank.names, true_bank.names):
            return true_bank
        raise ValueError(f"true_bank must have the bank's items; it has no {unknown[0]!r}")
    order = [places[key(name)] for name in bank.names]
    return ItemBank(true_bank.a[order], true_bank.b[order], true_bank.c[order], true_bank.D)


@brief_errors
def simulate_bank(
    bank: ItemBank,
    abilities: ArrayLike,
    *,
    length: int,
    prior: pd.Series,
    seed: Seed,
    strategy: Strategy | None = None,
    top: int = 1,
    target_sd: float | None = None,
    true_bank: ItemBank | None = None,
) -> BankResults:
    """Simulate and score one test of up to `length` items for each of `abilities`.

    Each question is the most informative unused item at the posterior mean. `strategy(i, belief)`
    can rate the items instead, as (items,) or (examinees, items), highest first. `top` picks at
    random among that many of the best. A test stops early once its SD is at most `target_sd`.
    Answers follow `true_bank`, if it is given, while choosing and scoring still trust `bank`.
    """
    truths, rng = check_abilities(abilities, prior), generator(seed)
    length, top = whole("length", length, 0, MAX_LENGTH), whole("top", top, 1)
    actual = bank if true_bank is None else _matched(true_bank, bank)
    if length > len(bank):
        raise ValueError(f"length must be at most the bank's {len(bank)} items; got {length}")
    if len(truths) * length > MAX_ANSWERS:
        raise ValueError(f"abilities x length must be at most {MAX_ANSWERS:,} answers")
    if target_sd is not None and (np.ndim(target_sd) or numbers("target_sd", target_sd) <= 0):
        raise ValueError(f"target_sd must be one number above 0; got {target_sd!r}")

    grid, weights = grid_and_weights(prior)
    check_prior(bank.D * bank.a, bank.b, grid, weights)
    if strategy is None and top == 1 and len(truths) * length > 3 * TABLE_STEPS:
        pick, width = by_information_table(bank, grid, length, len(truths)), length
    else:

        def merit(i: int, belief: Belief) -> ArrayLike:
            if strategy is None:
                return bank.information(belief.mean())
            merits = strategy(i, belief)
            if isinstance(merits, pd.Series) and merits.index.dtype.kind == "O":
                return by_label("the strategy's ratings", merits, pd.Series(0, list(bank.names)))
            return merits

        pick, width = by_merit(merit, len(bank), top, rng), len(bank)
    # Rows for each wrong answer, then each right one, then no answer at all.
    likelihoods = np.vstack(
        [*(chance.T for chance in bank.chances(grid)), np.ones(len(grid))]
    ).copy()
    slopes = actual.D * actual.a
    items = np.full((length, len(truths)), -1, dtype=np.int16)
    correct = np.zeros(items.shape, dtype=bool)

    def ask(i: int, belief: Belief, block: slice) -> Floats:
        item = pick(i, belief)
        chance = chance_of(True, slopes[item] * (truths[block] - actual.b[item]), actual.c[item])
        right = rng.random(len(item)) < chance
        row = item + len(bank) * right
        if target_sd is not None:
            done = belief.std() <= target_sd
            item[done], right[done], row[done] = -1, False, -1
        items[i, block], correct[i, block] = item, right
        return likelihoods.take(row, axis=0)

    results = sit(ask, len(truths), length, prior, width)
    return BankResults(results.scores, results.sds, items.T, correct.T, (items >= 0).sum(axis=0))
