"""Find scripts that fit another version's key far better than their own, or that slipped a box."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bayeslab_teach.exams.exam import LETTERS
from bayeslab_teach.exams.sheet import BLANK

# The prior chance that a version was copied down wrongly, and the odds on that which hold it back.
MISCOPIED, HOLD_AT_ODDS = 0.02, 1
# The wrong options are tempting, so a student can do worse than by guessing.
SKILLS = np.linspace(0.1, 0.99, 90)
BLOCK = 2000
# The prior chance that a letter was skipped, in a script that ends in a blank.
SKIPPED = 0.05


class Misfit(NamedTuple):
    """Another version, counted from 1, and how many the script would get right on it."""

    version: int
    right: int


@cache
def _log_chances(count: int) -> NDArray[np.float64]:
    """For each number right and wrong, the log chance of those letters, whatever the skill."""
    powers = np.arange(count + 1)[:, None]
    slips = (1 - SKILLS) / (len(LETTERS) - 1)
    return np.log(SKILLS**powers @ (slips**powers).T / len(SKILLS))


def misfits(
    letters: NDArray[np.int_], stated: NDArray[np.int_], keys: NDArray[np.int_]
) -> dict[int, Misfit]:
    """`letters` has a row for each script and `keys` for each version. `stated` counts from 0."""
    found: dict[int, Misfit] = {}
    if len(keys) == 1:
        return found
    log_chances = _log_chances(keys.shape[1])
    by_letter = [(keys == letter).T.astype(np.float32) for letter in range(len(LETTERS))]
    for start in range(0, len(letters), BLOCK):
        block, own = letters[start : start + BLOCK], stated[start : start + BLOCK]
        right = np.sum([(block == n) @ table for n, table in enumerate(by_letter)], 0).astype(int)
        fits = log_chances[right, (block != BLANK).sum(axis=1, keepdims=True) - right]
        rows = np.arange(len(block))
        factors = np.exp(fits - fits[rows, own, None])
        factors[rows, own] = 0
        odds = MISCOPIED / (1 - MISCOPIED) * factors.sum(axis=1) / (len(keys) - 1)
        for row in np.flatnonzero(odds > HOLD_AT_ODDS):
            best = int(factors[row].argmax())
            found[start + int(row)] = Misfit(best + 1, int(right[row, best]))
    return found


def if_slipped(letters: NDArray[np.int_], key: NDArray[np.int_]) -> int:
    """The number right with a last blank moved to its best place if a slip is likely, or 0."""
    if letters[-1] != BLANK:
        return 0
    as_written = letters[:-1] == key[:-1]
    gains = np.cumsum(((letters[:-1] == key[1:]).astype(int) - as_written)[::-1])
    rights = as_written.sum() + np.r_[0, gains]
    fits = _log_chances(len(key))[rights, (letters != BLANK).sum() - rights]
    odds = SKIPPED / (1 - SKIPPED) * np.exp(fits - fits[0]).mean()
    return int(rights.max()) if odds > HOLD_AT_ODDS and gains.max() > 0 else 0
