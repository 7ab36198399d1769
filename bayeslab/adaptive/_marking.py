"""From answers as they were written to ones and zeros."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from bayeslab._support.arguments import Floats, Integers
from bayeslab._tables.advice import Code, Refusal, listed, quoted
from bayeslab._tables.cells import any_number, each, key, remembered, text
from bayeslab.adaptive._bank import as_marks

KEY_ROWS = {"key", "answer key", "answer", "answers", "correct", "solution", "solutions"}
KEY_ROWS |= {"correct answer", "correct answers"}
# People type these in either case, and never mean two options by it.
CASELESS = {*"abcdefgh", "t", "true", "false", "yes", "no"}
CARRIED = "options chosen"


class Choices(NamedTuple):
    """One item's `options`, with the key's first, and the position of each person's, or -1."""

    options: list[str]
    chosen: Integers


def _carried(marks: pd.DataFrame) -> pd.DataFrame:
    """The options behind an export's marks, as long as the people keep their labels."""
    options = pd.DataFrame(**json.loads(marks.attrs.get(CARRIED, "{}")), dtype=object)
    people = marks.index.map(str) if len(options) else []
    return options.loc[people] if set(people) <= set(options.index) else pd.DataFrame()


def _are_marks(cells: Any) -> bool:
    return bool(np.all(cells.isna() | cells.isin([0, 1, "0", "1"])))


def _needs_key(problem: str, responses: pd.DataFrame) -> Refusal:
    """A refusal that shows a key to fill in."""
    if _are_marks(responses):
        return Refusal(problem, {"They are marked already, and need none": {"key": None}})
    lines = [
        f"        ...,  # {item!r:.60}: {quoted(sorted(set(each(cells.values, text)) - {''}), 8)}"
        for item, cells in responses.items()
    ]
    case = "Put the right option in place of each ..., or None if the column is no question"
    return Refusal(problem, {case: {"key": Code("\n".join(["[", *lines, "    ]"]))}})


def _key_row(responses: pd.DataFrame, given: Any) -> np.ndarray:
    """Which row, if any, `given` names. No other row may be called a key."""
    people = pd.Index([]) if responses.index.dtype.kind in "iu" else responses.index
    labels = each(people.to_flat_index(), key)
    if isinstance(given, str):
        if (found := (labels == key(given)).sum()) != 1:
            raise _needs_key(f"key={given!r} must name one row, but it names {found}", responses)
        return labels == key(given)
    for row in people[each(labels, KEY_ROWS.__contains__, bool)]:
        problem = f"responses has a row called {row!r}. If it is a person, rename it"
        raise Refusal(problem, {"If it holds the right options": {"key": row}})
    return np.zeros(len(responses), dtype=bool)


def _by_item(given: Any, responses: pd.DataFrame) -> dict[Any, Any]:
    """A list or a mapping of right options, under the table's own names for the items."""
    if isinstance(given, Mapping | pd.Series):
        items = {key(item): item for item in responses}
        if extra := [item for item in dict(given) if key(item) not in items]:
            raise Refusal(f"key names {quoted(extra)}, but the items are {quoted(responses)}")
        rights = {items[key(item)]: right for item, right in given.items()}
    elif len(options := listed(given)) == responses.shape[1]:
        rights = dict(zip(responses, options, strict=True))
    else:
        problem = f"key has {len(options)} options, but there are {responses.shape[1]} items"
        raise _needs_key(problem, responses)
    if several := [item for item, right in rights.items() if is_list_like(right)]:
        raise Refusal(f"key gives several options, and must give one, for {quoted(several)}")
    return {i: r for i, r in rights.items() if r is None or (r is not Ellipsis and text(r))}


@remembered
def _folded(option: Any) -> str:
    return " ".join(text(option).split()).casefold()


def _check_case(written: dict[Any, Any], rights: dict[Any, Any]) -> None:
    """Co and CO may be two options, or one that was typed in two ways."""
    doubts = {}
    for item, right in rights.items():
        spellings = set(map(text, pd.unique(written[item]))) - {""}
        alike = sorted(one for one in spellings if _folded(one) == _folded(right))
        if len(alike) > 1 and not set(map(_folded, spellings)) <= CASELESS:
            doubts[item] = alike
    if doubts:
        found = "; ".join(f"{item!r} has {quoted(alike)}" for item, alike in doubts.items())
        ways = {"If they are different options": {"match_case": list(doubts)}}
        ways["If they are one option, typed in different ways"] = {"match_case": []}
        raise Refusal(f"some options differ from the key only in case: {found}", ways)


def _by_key(cells: Any, right: Any, match_case: bool) -> Choices:
    codes, spellings = pd.factorize(cells)
    # TRUE and Yes have been read as 1.
    if cells.dtype.kind in "bif" and not np.isnan(any_number(right)):
        spellings, right = spellings.astype(float), any_number(right)
    same = text if match_case else _folded
    options = {same(one): text(one) for one in [right, *spellings] if text(one)}
    places = {option: place for place, option in enumerate(options)}
    recoded = np.array([places.get(same(one), -1) for one in spellings] + [-1], dtype=np.int32)
    return Choices(list(options.values()), recoded[codes])


def _by_marks(cells: pd.Series, marks: Floats) -> Choices:
    """Whatever the platform marked right counts as the key's option."""
    right = next(iter(cells[marks == 1].mode()), "") or "the key's"
    return _by_key(cells.mask(marks == 1, right).mask(np.isnan(marks)), right, True)


def _already_marked(responses: pd.DataFrame) -> Floats:
    try:
        return as_marks(responses)
    except ValueError as error:
        unmarked = [item for item, cells in responses.items() if not _are_marks(cells)]
        if len(unmarked) < responses.shape[1] / 2:
            raise Refusal(
                f"{error}. Mend column {quoted(unmarked)}, or read the file with ignore="
            ) from error
        raise _needs_key("responses holds options, so marking it takes a key", responses) from error


def _without_a_new_key(marks: pd.DataFrame, rights: dict[Any, Any]) -> tuple[pd.DataFrame, Any]:
    """With only marks to go by, a key for some of the items can do no more than leave them out."""
    if all(right is None for right in rights.values()):
        return marks.drop(columns=list(rights)), None
    if len(rights) < marks.shape[1]:
        raise Refusal(
            "responses has only marks, and not the options chosen, so it cannot be marked afresh. "
            "Mend the key on the platform and export again, or use Moodle's responses report",
            {"To leave those items out": {"key": dict.fromkeys(rights)}},
        )
    return marks, rights


def mark(responses: pd.DataFrame, given: Any, match_case: Any) -> tuple[Any, Any, Floats, Any]:
    """The people, the items, the marks, and the `Choices` of each item that has options."""
    options, is_key = _carried(responses), _key_row(responses, given)
    is_mend = isinstance(given, Mapping) and not len(options)
    if is_mend and all(_are_marks(cells) for _, cells in responses.items()):
        responses, given = _without_a_new_key(responses, _by_item(given, responses))
    if given is None:
        marks = _already_marked(responses)
        places = {item: j for j, item in enumerate(responses) if item in options}
        choices = {item: _by_marks(options[item], marks[:, j]) for item, j in places.items()}
        return responses.index, responses.columns, marks, choices

    written = {item: options.get(item, cells).values for item, cells in responses.items()}
    if is_key.any():
        given = {item: cells[is_key][0] for item, cells in written.items()}
        responses, written = responses[~is_key], {i: cells[~is_key] for i, cells in written.items()}
    rights = _by_item(given, responses)
    if lacking := [item for item in responses if item not in rights and item not in options]:
        raise _needs_key(f"key has no option for {quoted(lacking)}", responses)
    names = responses.columns.drop([item for item, right in rights.items() if right is None])
    rights = {item: right for item, right in rights.items() if right is not None}
    if match_case is None:
        _check_case(written, rights)
    exact = set(map(key, names if match_case is True else listed(match_case)))
    marks, choices = np.empty((len(responses), len(names))), {}
    for j, item in enumerate(names):
        # A skipped question that the platform marked as wrong stays wrong.
        marks[:, j] = as_marks(responses[item]) if item in options else np.nan
        if item in rights:
            choices[item] = _by_key(written[item], rights[item], key(item) in exact)
            chosen = choices[item].chosen
            marks[chosen >= 0, j] = chosen[chosen >= 0] == 0
        else:
            choices[item] = _by_marks(pd.Series(written[item]), marks[:, j])
    unchosen = [item for item in rights if 0 not in choices[item].chosen]
    if unchosen and len(unchosen) >= len(rights) / 2:
        shown = f"{quoted(choices[unchosen[0]].options[1:])} for {unchosen[0]!r}"
        problem = (
            f"key does not fit: no one chose its option for {quoted(unchosen)}. They chose {shown}"
        )
        raise Refusal(problem) if len(options) else _needs_key(problem, responses)
    return responses.index, names, marks, choices
