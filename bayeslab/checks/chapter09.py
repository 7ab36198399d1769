"""Checks for chapter 09."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from bayeslab._support.errors import brief_errors
from bayeslab.adaptive import ItemBank, simulate_bank
from bayeslab.checks import _verdict as verdict


def items_needed(answer: Any, bank: ItemBank) -> None:
    def count(information: Any, total: float) -> int:
        return int(np.searchsorted(np.cumsum(information), total)) + 1

    at_two = bank.information(2)
    best_first = np.sort(at_two)[::-1]
    mistakes = {
        "That uses the best item again and again. Each may be asked only once.": np.ceil(
            0.3**-2 / at_two.max()
        ),
        "The error is one over the square root of the information.": count(best_first, 1 / 0.3),
        "That takes the items as they come. Take the most informative first.": count(
            at_two, 0.3**-2
        ),
    }
    hint = "Sort the items' information at 2, and add up from the top until you have enough."
    verdict.fewest(answer, count(best_first, 0.3**-2), mistakes, hint)


@brief_errors
def overlap(answer: Any) -> None:
    mistakes = {
        "That is the number of shared items. Divide by the length of the test.": lambda e: e @ e,
        "Not every test has 30 items. The exposures tell you its length.": lambda e: e @ e / 30,
        "Divide by the length of the test, not by the size of the bank.": lambda e: e @ e / len(e),
    }
    hint = "Add up the chance that both see each item, and divide by the number each one sees."
    cases = [(np.array([1, 0.5, 0.3, 0.2, 0]),), (np.array([0.9, 0.9, 0.6, 0.3, 0.2, 0.1]),)]
    verdict.function(answer, lambda e: e @ e / e.sum(), cases, mistakes, hint)


@lru_cache(maxsize=32)
def _highest_exposure(bank: ItemBank, top: int) -> float:
    grid = np.linspace(-4, 4, 61)
    prior = pd.Series(np.exp(-(grid**2) / 2), grid)
    students = np.random.default_rng(0).normal(size=10_000)
    items = simulate_bank(bank, students, length=30, prior=prior, seed=1, top=top).items
    return np.bincount(items.ravel()).max() / len(students)


def smallest_top(answer: Any, bank: ItemBank) -> None:
    if verdict.is_blank(answer):
        print(verdict.NOT_ATTEMPTED)
        return
    given, noise = verdict.as_numbers(answer), 0.005
    if given is None or given.ndim or given.item() not in range(10, len(bank) + 1, 10):
        verdict.say("Simulate with top at 10, 20, 30 and so on, and give one of those numbers.")
    elif _highest_exposure(bank, int(given)) > 0.4 + noise:
        verdict.say("Some item is still seen by more than 40%. Look at the highest exposure.")
    elif given > 10 and _highest_exposure(bank, int(given) - 10) < 0.4 - noise:
        verdict.say("That meets the rule, but so does a shorter list.")
    else:
        verdict.say(None)
