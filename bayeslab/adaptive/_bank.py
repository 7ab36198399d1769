"""A finite bank of three-parameter items, and the scoring of answers to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bayeslab._support.arguments import Floats, aligned, grid_and_weights, numbers, require
from bayeslab._support.errors import brief_errors
from bayeslab._tables.cells import key
from bayeslab.adaptive import _curve as curve
from bayeslab.adaptive._belief import Belief
from bayeslab.adaptive._scale import check_prior, check_slopes

MAX_ITEMS = 20_000
SCORING_CELLS = 1_000_000
# Working arrays of this size stay in the processor's cache.
CACHED_CELLS = 16_000


def _in_one_order(a: Any, b: Any, c: Any, names: Any) -> list[Any]:
    """Series are matched to each other, and to `names` if those are their labels."""
    b, a, c, names = aligned(b=b, a=a, c=c, names=names)
    order = [] if names is None or isinstance(names, pd.Series) else list(names)
    labels = [one.index for one in (b, a, c) if isinstance(one, pd.Series)]
    if labels and len(order) == len(labels[0]) and set(order) == set(labels[0]):
        return [*aligned(names=pd.Series(0, order), a=a, b=b, c=c)[1:], order]
    if names is None and labels and labels[0].is_unique:
        is_numbering = labels[0].equals(pd.RangeIndex(len(labels[0])))
        return [a, b, c, None if is_numbering else labels[0]]
    return [a, b, c, order or names]


@dataclass(frozen=True, eq=False, init=False)
class ItemBank:
    """Items with P(right) = c + (1 - c) / (1 + exp(-D a (ability - b))).

    `a`, `b` and `c` each hold a value for every item, or one for all. `names` default to the labels
    of a Series, or else to 1, 2, ...
    """

    a: Floats
    b: Floats
    c: Floats
    D: float
    names: tuple[str, ...]

    @brief_errors
    def __init__(
        self,
        a: ArrayLike,
        b: ArrayLike,
        c: ArrayLike,
        D: float = 1,
        names: Sequence[Any] | None = None,
    ) -> None:
        a, b, c, names = _in_one_order(a, b, c, names)
        given = [np.atleast_1d(numbers(*pair)) for pair in [("a", a), ("b", b), ("c", c)]]
        sizes = {values.size for values in given}
        if (
            any(v.ndim > 1 for v in given)
            or len(sizes - {1}) > 1
            or 0 in sizes
            or max(sizes) > MAX_ITEMS
        ):
            shapes = ", ".join(str(values.shape) for values in given)
            raise ValueError(
                f"a, b and c must describe the same 1 to {MAX_ITEMS:,} items; got {shapes}"
            )
        slopes, places, guesses = (np.broadcast_to(v.copy(), max(sizes)) for v in given)
        require("a", slopes, slopes > 0, "above 0")
        require("c", guesses, (guesses >= 0) & (guesses < 1), "at least 0 and below 1")
        if np.ndim(D) or numbers("D", D) <= 0:
            raise ValueError(
                "D must be one scaling constant above 0; a fourth item parameter is not supported"
            )
        check_slopes(float(D) * slopes, places)
        labels = tuple(map(str, range(1, len(places) + 1) if names is None else names))
        if not len(labels) == len(set(map(key, labels))) == len(places):
            raise ValueError(f"names must hold {len(places)} different names, one for each item")
        vars(self).update(a=slopes, b=places, c=guesses, D=float(D), names=labels)

    def __len__(self) -> int:
        return len(self.b)

    def to_frame(self) -> pd.DataFrame:
        """A row for each item, as `read_items` takes it with D=1."""
        columns = {"a": self.D * self.a, "b": self.b, "c": self.c}
        return pd.DataFrame(columns, pd.Index(self.names, name="item"))

    def _logits(self, ability: ArrayLike) -> Floats:
        return self.D * self.a * (numbers("ability", ability)[..., None] - self.b)

    def chances(self, ability: ArrayLike) -> tuple[Floats, Floats]:
        """P(wrong) and P(right), each with a last axis of items."""
        logits = self._logits(ability)
        return curve.chance_of(False, logits, self.c), curve.chance_of(True, logits, self.c)

    def prob_correct(self, ability: ArrayLike) -> Floats:
        """The chance of a right answer at each ability, with a last axis of items."""
        return curve.chance_of(True, self._logits(ability), self.c)

    def information(self, ability: ArrayLike) -> Floats:
        """The Fisher information at each ability, with a last axis of items."""
        abilities = numbers("ability", ability)
        flat, rows = abilities.ravel(), max(1, CACHED_CELLS // len(self))
        table = np.empty((flat.size, len(self)))
        for start in range(0, flat.size, rows):
            logits = self._logits(flat[start : start + rows])
            table[start : start + rows] = curve.information(logits, self.c, self.D * self.a)
        return table.reshape(*abilities.shape, len(self))


def in_bank_order(responses: pd.DataFrame, bank: ItemBank) -> pd.DataFrame:
    """Match columns to items by name. An item with no column was not asked."""
    known = {key(name): name for name in bank.names}
    for column in responses:
        if key(column) not in known:
            raise ValueError(f"responses, column {column!r}: the bank has no item of that name")
    renamed = responses.set_axis([known[key(column)] for column in responses], axis=1)
    if renamed.columns.has_duplicates:
        raise ValueError("responses: an item has more than one column")
    return renamed.reindex(columns=list(bank.names))


def as_marks(answers: Any) -> Floats:
    """Answers that must each be 1, 0 or NaN, as floats."""
    try:
        is_pandas = hasattr(answers, "to_numpy")
        marks = (
            answers.to_numpy(float, na_value=np.nan) if is_pandas else np.asarray(answers, float)
        )
    except (TypeError, ValueError) as error:
        raise ValueError(f"responses must be 1, 0, or NaN for not asked; {error}") from error
    valid = (marks == 0) | (marks == 1) | np.isnan(marks)
    require("responses", marks, valid, "1, 0, or NaN for not asked")
    return marks


def _answers(responses: Any, bank: ItemBank) -> Floats:
    if isinstance(responses, pd.Series):
        responses = responses.to_frame().T
    if isinstance(responses, pd.DataFrame) and not responses.columns.equals(
        pd.RangeIndex(len(bank))
    ):
        responses = in_bank_order(responses, bank)
    answers = np.atleast_2d(as_marks(responses))
    if answers.ndim != 2 or answers.shape[1] != len(bank):
        raise ValueError(
            f"responses must have a column for each of {len(bank)} items; got {answers.shape}"
        )
    return answers


@brief_errors
def score(responses: Any, bank: ItemBank, prior: pd.Series) -> pd.DataFrame:
    """Each person's posterior `mean` and `sd`, on the prior's own grid and weights.

    `responses` has a row for each person, of 1, 0, or NaN for not asked. A DataFrame's columns are
    matched to the items by name; an array's, by position.
    """
    answers, (grid, weights) = _answers(responses, bank), grid_and_weights(prior)
    check_prior(bank.D * bank.a, bank.b, grid, weights)
    log_chances = np.log(bank.chances(grid))
    summary = np.empty((len(answers), 2))
    size = max(1, SCORING_CELLS // max(len(grid), len(bank)))
    for start in range(0, len(answers), size):
        belief = Belief.after(answers[start : start + size], log_chances, grid, weights)
        summary[start : start + size] = np.column_stack([belief.mean(), belief.std()])
    people = responses.index if isinstance(responses, pd.DataFrame) else None
    return pd.DataFrame(summary, index=people, columns=["mean", "sd"])


@brief_errors
def next_item(responses: Any, bank: ItemBank, prior: pd.Series) -> np.ndarray:
    """For each person, the position of the most informative unasked item at the posterior mean."""
    answers = _answers(responses, bank)
    means = score(answers, bank, prior)["mean"].to_numpy()
    chosen, size = np.empty(len(answers), dtype=np.intp), max(1, SCORING_CELLS // len(bank))
    for start in range(0, len(answers), size):
        block = slice(start, start + size)
        unasked = np.isnan(answers[block])
        if not unasked.any(axis=1).all():
            raise ValueError("responses must leave each person an item that has not been asked")
        chosen[block] = np.where(unasked, bank.information(means[block]), -1).argmax(axis=1)
    return chosen
