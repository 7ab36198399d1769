"""Marked answers, and which of two groups each person is in."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from bayeslab._support.arguments import Floats, Integers
from bayeslab._tables.advice import quoted
from bayeslab._tables.cells import TRUTHS, any_number, each, key, text
from bayeslab.adaptive._bank import as_marks
from bayeslab.adaptive._calibration import check_size


def _may_be_row_numbers(index: pd.Index | None) -> bool:
    """pandas and our readers number rows unasked, and the numbers survive a sort or a cut."""
    return index is None or index.name == "row" or (index.name is None and index.dtype.kind in "iu")


def _check_row_numbers(people: pd.Index | None, listed: pd.Index) -> None:
    """Row numbers match only the same row numbers. Anything else could mix up everyone's groups."""
    sides = {"answers": people, "group": listed}
    numbered = [side for side, index in sides.items() if _may_be_row_numbers(index)]
    if len(numbered) == 2 and (people is None or people.equals(listed)):
        return
    if numbered:
        named = " and ".join(f'{side}.rename_axis("id")' for side in numbered)
        could_be_ids = people is not None and people.name != "row"
        raise ValueError(
            f"{' and '.join(numbered)} may have only row numbers, and no names. Use a table that "
            'is indexed by person, as after table.set_index("id"), or read one with a column of '
            "names. "
            + (f"If the numbers are ids, pass {named}. " if could_be_ids else "")
            + "If answers and group are in the same order, pass the labels as a list"
        )


def _by_person(people: pd.Index, group: pd.Series) -> pd.Series:
    """The labels in the order of `people`. A class list may name others too."""
    names, listed = (pd.Index(each(one.to_flat_index(), key)) for one in (people, group.index))
    if not (is_wanted := listed.isin(names)).any():
        raise ValueError(
            f"answers names {quoted(people, 3)}, but group names {quoted(group.index, 3)}. They "
            "must name people in the same way. Find a column that both files have, such as an "
            "address, and pass it as person= to read_responses and to read_groups"
        )
    if len(twice := group.index[listed.duplicated() & is_wanted]):
        raise ValueError(f"group lists {quoted(twice.unique(), 5)} more than once")
    return group.set_axis(listed)[is_wanted].reindex(names)


def _for_each(people: pd.Index | None, size: int, group: Any) -> Any:
    """A label for each row: by name if both have names, and otherwise in order."""
    if isinstance(group, Mapping):
        group = pd.Series(list(group.values()), pd.Series(list(group), name="person"))
    if isinstance(group, pd.Series):
        _check_row_numbers(people, group.index)
        if people is not None and not group.index.equals(people):
            return _by_person(people, group)
    if np.ndim(group) != 1 or len(group) != size:
        raise ValueError(
            f"group must have a label for each of the {size:,} people; got shape {np.shape(group)}"
        )
    return group


def marks_and_groups(answers: Any, group: Any) -> tuple[pd.Index, Floats, list[Any], Integers]:
    """The items, the marks of those who sat the test, the two labels, and each person's 0 or 1."""
    names = answers.index if isinstance(answers, pd.DataFrame) else None
    if names is None:
        if np.ndim(answers) != 2:
            raise ValueError("answers must be a table of marks, such as a calibration's .answers")
        answers = pd.DataFrame(answers).rename(columns=lambda place: place + 1)
    if isinstance(group, str):
        if group not in answers:
            raise ValueError(f"group={group!r} is not among the columns: {quoted(answers)}")
        answers, group = answers.drop(columns=group), answers[group]
    check_size("answers", *answers.shape)
    try:
        marks = as_marks(answers)
    except ValueError:
        unmarked = [
            item for item, cells in answers.items() if not cells.dropna().isin([0, 1]).all()
        ]
        raise ValueError(
            f"answers must be 1 or 0, unlike those to {quoted(unmarked, 5)}. Drop any column that "
            "is no item. To mark options, pass calibrate(responses, key=...).answers"
        ) from None
    labels, people = np.asarray(_for_each(names, len(marks), group), object), answers.index
    if (is_blank := np.isnan(marks)).any():
        sat = ~is_blank.all(axis=1)
        marks, labels, people, is_blank = marks[sat], labels[sat], people[sat], is_blank[sat]
        if is_blank.any():
            raise ValueError(
                f"answers has blanks, first in {answers.columns[is_blank.any(axis=0)][0]!r}, and "
                "totals over different items cannot be compared. If they are skips, count them as "
                "wrong, with calibrate's blanks_are_wrong=True. If they were never asked, pass "
                "only people who were all asked the same items"
            )
    groups, kinds = pd.factorize(labels, sort=True)
    if len(unknown := people[np.append(each(kinds, text) == "", True)[groups]]):
        raise ValueError(
            f"group has no label for {quoted(unknown, 5)}. Check that both go by ids, and not row "
            "numbers. Then add theirs, or leave those people out, as in answers.drop([...])"
        )
    if len(kinds) != 2 or key(kinds[0]) == key(kinds[1]):
        raise ValueError(
            f"group must have two kinds of label; got {quoted(kinds.tolist(), 8)}. Mend any that "
            "are misspelt. Compare two groups at a time, as in "
            "answers[group.reindex(answers.index).isin([..., ...])]"
        )
    # From a file, grades 9 and 10 come as text.
    if any_number(kinds[0]) > any_number(kinds[1]) and not TRUTHS.keys() & map(key, kinds):
        groups, kinds = 1 - groups, kinds[::-1]
    # In a handful of people, a real item can part the groups exactly.
    is_copy = np.isin((2 * groups - 1) @ marks, [groups.sum(), groups.sum() - len(groups)])
    if is_copy.any() and np.bincount(groups).min() >= 10:
        copies = quoted(answers.columns[is_copy])
        raise ValueError(f"column {copies} only repeats the groups. Drop it from answers")
    return answers.columns, marks, kinds.tolist(), groups
