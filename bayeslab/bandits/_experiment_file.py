"""Read the results of an experiment: a row for each arm, or a row for each visitor."""

from typing import Any

import numpy as np
import pandas as pd

from bayeslab._tables.advice import FILL_IN, Refusal, advising, listed
from bayeslab._tables.cells import any_number, as_mark, each, is_missing, key, text
from bayeslab._tables.reading import Source, read_table
from bayeslab._tables.records import leave_out_footnotes, leave_out_summaries
from bayeslab._tables.table import Table
from bayeslab.bandits._best_arm import MAX_COUNT

USUAL = {
    "arm": "arm variant variation version group treatment headline name",
    "successes": "successes conversions converted clicks clicked survivors wins",
    "trials": "trials impressions visitors views users patients plays",
    "losses": "losses failures misses deaths",
}
COUNTED = {"If a column counts all the trials": "trials", "If one counts only failures": "losses"}
NO_NAME = ("#n/a", "#ref!", "#value!", "#name?", "#div/0!", "#num!", "#null!", "(not set)")

Groups = dict[str, list[str]]


def _grouping(column: str, groups: Groups) -> dict[str, Any]:
    period, by = ([*groups[role], column] if groups[role] else column for role in ("period", "by"))
    return {
        f"If {column!r} gives the periods of one test": {"period": period},
        f"If {column!r} tells separate tests apart": {"by": by},
    }


def _check_counts(table: Table, labels: list[str], is_repeat: np.ndarray, groups: Groups) -> None:
    """Stop if the counts belong to periods or tests that the reader has not named."""
    sizes = {column: np.bincount(table.codes([column])[0]) for column in table.unused}
    if is_repeat.any():
        apart = [column for column in sizes if not table.codes([*labels, column])[1].any()]
        ways = _grouping(min(apart, key=lambda c: len(sizes[c])), groups) if apart else None
        table.fail(is_repeat, labels[-1], "each arm once, unless you name period= or by=", ways)
    # Many tests can each have arms of their own, and then no name repeats.
    for column, n in sizes.items() if len(labels) == 1 else ():
        if len(n) > 1 and n.min() > 1 and all(table.read(column)):
            ways = _grouping(column, groups) | {"If all are in one race": {"ignore": column}}
            raise Refusal(f"column {column!r} divides the arms into groups", ways)


def _check_visitors(table: Table, groups: Groups) -> None:
    """Stop at a column that divides the visitors into groups, or that could count them."""
    for column in table.unused:
        top = each(table.cells[column][:200], key)
        divides = len(set(top)) <= 0.9 * len(top) and len(pd.unique(table.cells[column])) > 1
        ways = _grouping(column, groups) if divides else {}
        # Ids in a short table count up by one.
        steps = np.diff(each(top, any_number, float))
        if len(top) <= 100 and np.isfinite(steps).all() and (steps != 1).any():
            ways["If it counts the trials"] = {"trials": column}
        if ways:
            ways["If it does not matter"] = {"ignore": column}
            raise Refusal(
                f"each row seems to be one visitor, but column {column!r} may matter", ways
            )


def _results(table: Table, column: str) -> np.ndarray:
    """Whether each visitor succeeded."""
    results = table.read(column, as_mark, np.float32)
    if (faulty := ~(results >= 0)).any() and 0 in results and -1 not in results:
        table.ask(faulty, column, "1 or 0. If it means no, write 0", skip="To leave them out")
    expected = "1 or 0 for one visitor: amounts such as revenue are not rates"
    ways = {"If each row counts many visitors, fill in": {"trials": FILL_IN}}
    table.fail(faulty, column, expected, ways)
    return results


@advising
def read_experiment(
    path: Source,
    *,
    arm: str | None = None,
    trials: str | None = None,
    successes: str | None = None,
    losses: str | None = None,
    period: str | list[str] | None = None,
    by: str | list[str] | None = None,
    explain: bool = False,
    **reading: Any,
) -> pd.DataFrame:
    """Read a file or a DataFrame, as a row for each `arm` with its `trials` and `successes`.

    The usual column names are recognised, and the keywords name any others. `period` names the
    days or weeks of one test, which become a column `period`. `by` names columns that tell separate
    tests apart, and they come first in the result. `explain` prints what was used. Every reader
    also takes `ignore`, `skip`, `keep`, `sheet` and `encoding`.
    """
    given = {"arm": arm, "successes": successes, "trials": trials, "losses": losses}
    names = {role: USUAL[role].split() if n is None else [key(n)] for role, n in given.items()}
    few = {*map(key, listed(by) + listed(period))}.union(*names.values())
    table = read_table(path, [names["arm"], names["successes"]], few, **reading)
    groups = {"by": [table.claim("by", name) for name in listed(by)]}
    groups["period"] = [table.claim("period", name) for name in listed(period)]
    found: dict[str, Any] = {}
    for role in sorted(given, key=lambda role: given[role] is None):
        is_spare = role in ("trials", "losses") and (found.get("trials") or found.get("losses"))
        found[role] = table.claim(role, given[role], () if is_spare else names[role])
    counted, hits = found["trials"] or found["losses"], found["successes"]
    if lacking := [role for role in ("arm", "successes") if not found[role]]:
        cases = {case: [*lacking, role] for case, role in COUNTED.items() if not counted}
        table.lack(
            " or ".join(lacking), cases | {"Otherwise" if cases else "To say which": lacking}
        )

    labels = [*groups["by"], *groups["period"], found["arm"]]
    leave_out_footnotes(table, [hits, *listed(counted)])
    if counted:
        leave_out_summaries(table, labels, [counted, hits], people=False)
    for column in labels:
        nameless = table.read(column, lambda cell: is_missing(cell) or key(cell) in NO_NAME, bool)
        table.ask(nameless, column, "a name", keep="If that is its name", skip="To leave it out")
    codes, is_repeat = table.codes(labels)
    if counted:
        rest, wins = table.numbers([counted, hits], whole=True)
        for column, n in [(counted, rest), (hits, wins)]:
            table.fail((n < 0) | (n > MAX_COUNT), column, f"a count from 0 to {MAX_COUNT:,}")
        totals = [rest if found["trials"] else wins + rest, wins]
        table.fail(wins > totals[0], hits, f"no more than its {counted}")
        _check_counts(table, labels, is_repeat, groups)
    elif is_repeat.any():
        totals = [np.bincount(codes), np.bincount(codes, _results(table, hits))]
        _check_visitors(table, groups)
        table.account.append("one visitor to a row")
    else:
        table.lack("the trials", {case: [role] for case, role in COUNTED.items()})
    table.report(path, explain)

    table.leave_out(is_repeat)
    result = {column: table.read(column) for column in groups["by"]}
    result |= {"period": table.labels(groups["period"], text)} if period else {}
    counts = dict(zip(["trials", "successes"], np.array(totals, np.int64), strict=True))
    return pd.DataFrame(result | {"arm": table.read(labels[-1])} | counts)
