"""Read the results of an experiment: a row for each arm, or a row for each visitor."""

from typing import Any

import numpy as np
import pandas as pd

from bayeslab._tables.advice import FILL_IN, Refusal, advising, listed, quoted
from bayeslab._tables.cells import any_number, as_mark, each, is_missing, key, text
from bayeslab._tables.reading import Source, read_table
from bayeslab._tables.records import ask_about_summaries, leave_out_footnotes, leave_out_summaries
from bayeslab._tables.table import Table
from bayeslab.bandits._best_arm import MAX_COUNT

USUAL = {
    "arm": "arm variant variation version group treatment headline name",
    "trials": "trials impressions visitors views users patients plays",
    "successes": "successes conversions converted clicks clicked survivors wins",
    "losses": "losses failures misses deaths died",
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


def _claim_columns(table: Table, given: dict[str, Any], names: Groups) -> dict[str, str]:
    """The arm's column, and those of one or two of trials, successes and losses."""
    found: dict[str, str] = {}
    for role in sorted(given, key=lambda role: given[role] is None):
        # Any two counts give the third. But beside an unknown column, "failures" may be others.
        is_spare = role != "arm" and len(found.keys() - {"arm"}) == 2
        is_unsure = role == "losses" and "successes" not in found and bool(table.unused[1:])
        if column := table.claim(role, given[role], () if is_spare or is_unsure else names[role]):
            found[role] = column
    lacking = [role for role in ("arm", "successes") if role not in found]
    if lacking := [role for role in lacking if role == "arm" or "losses" not in found]:
        is_counted = "trials" in found or {"successes", "losses"} <= found.keys()
        cases = {case: [*lacking, role] for case, role in COUNTED.items() if not is_counted}
        cases["Otherwise" if cases else "To say which"] = lacking
        if "successes" in lacking and is_counted:
            cases["If there are just the trials and the failures"] = [*lacking[:-1], "losses"]
        table.lack(" or ".join(lacking), cases)
    if "trials" not in found and (ties := [c for c in table.unused if key(c) in ("draws", "ties")]):
        ways = {"To leave them out": {"ignore": ties}}
        raise Refusal(f"to count {ties[0]!r} as trials, add a column of all the trials", ways)
    return {role: found[role] for role in USUAL if role in found}


def _counts(table: Table, labels: list[str], columns: dict[str, str]) -> list[np.ndarray]:
    """The trials and the successes in each row, from any two of trials, successes and losses."""
    is_empty = table.labels(list(columns.values())) == ""
    table.ask(is_empty, next(iter(columns.values())), "counts", skip="To leave the row out")
    counts = dict(zip(columns, table.numbers(list(columns.values()), whole=True), strict=True))
    trials = counts["trials"] if "trials" in counts else counts["successes"] + counts["losses"]
    for role, n in counts.items():
        table.fail((n < 0) | (n > MAX_COUNT), columns[role], f"a count from 0 to {MAX_COUNT:,}")
        table.fail((n > trials) & (trials >= 0), columns[role], "no more than the trials")
    wins = counts["successes"] if "successes" in counts else trials - counts["losses"]
    # A total, whatever it is called, is half of itself and the rows that it adds up.
    for shared in [[], *([column] for column in labels if len(labels) > 1)]:
        codes = table.codes(shared)[0]
        is_half = (np.bincount(codes)[codes] > 2) & (wins > 0) & (wins < trials)
        for n in (trials, wins):
            is_half &= 2 * n == np.bincount(codes, n)[codes]
        ask_about_summaries(table, is_half, labels[0])
    return [trials, wins]


def _check_counts(table: Table, labels: list[str], is_repeat: np.ndarray, groups: Groups) -> None:
    """Stop if the counts belong to periods or tests that the reader has not named."""
    sizes = {column: np.bincount(table.codes([column])[0]) for column in table.unused}
    if is_repeat.any():
        apart = [column for column in sizes if not table.codes([*labels, column])[1].any()]
        ways: Any = (
            {f"If some of {quoted(sizes)} do, list them": {"period": FILL_IN}} if sizes else {}
        )
        ways = _grouping(min(apart, key=lambda c: len(sizes[c])), groups) if apart else ways
        expected = "each arm once, unless other columns divide the test into periods"
        table.fail(is_repeat, labels[-1], expected, ways)
    # Many tests can each have arms of their own, and then no name repeats.
    for column, n in sizes.items():
        if len(labels) == 1 and len(n) > 1 and n.min() > 1 and all(table.read(column)):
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
            ways["If it counts the visitors who had that result"] = {"count": column}
        if ways:
            ways["If it does not matter"] = {"ignore": column}
            raise Refusal(
                f"each row seems to be one visitor, but column {column!r} may matter", ways
            )


def _results(table: Table, column: str) -> np.ndarray:
    """Each visitor's 1 or 0."""
    results = table.read(column, as_mark, np.float32)
    ways = {"If each row counts many visitors, fill in": {"trials": FILL_IN}}
    expected = "1 or 0 for one visitor: amounts such as revenue are not rates"
    table.fail(results < 0, column, expected, ways)
    is_blank, expected = np.isnan(results), "1 or 0. If a blank means no, write 0 in the file"
    if is_blank.any() and 0 in results:
        table.ask(is_blank, column, expected, skip="To leave them out")
    table.fail(is_blank, column, expected)
    return results


@advising
def read_experiment(
    path: Source,
    *,
    arm: str | None = None,
    trials: str | None = None,
    successes: str | None = None,
    losses: str | None = None,
    count: str | None = None,
    period: str | list[str] | None = None,
    by: str | list[str] | None = None,
    explain: bool = False,
    **reading: Any,
) -> pd.DataFrame:
    """Read a file or a DataFrame, as a row for each `arm` with its `trials` and `successes`.

    The usual column names are recognised, and the keywords name any others. `count` names a column
    that says how many visitors had each result. `period` names the days or weeks of one test, which
    become a column `period`. `by` names columns that tell separate tests apart, and they come first
    in the result. `explain` prints what was used. Every reader also takes `ignore`, `skip`, `keep`,
    `sheet` and `encoding`.
    """
    given = {"arm": arm, "trials": trials, "successes": successes, "losses": losses}
    names = {role: USUAL[role].split() if n is None else [key(n)] for role, n in given.items()}
    few = {*map(key, [*listed(by), *listed(period), *listed(count)])}.union(*names.values())
    table = read_table(path, [names["arm"], names["successes"] + names["losses"]], few, **reading)
    groups = {"by": [table.claim("by", name) for name in listed(by)]}
    groups["period"] = [table.claim("period", name) for name in listed(period)]
    count = table.claim("count", count)
    columns = _claim_columns(table, given, names)
    labels = [*groups["by"], *groups["period"], columns.pop("arm")]
    leave_out_footnotes(table, list(columns.values()))
    if len(columns) > 1:
        leave_out_summaries(table, labels, list(columns.values()), people=False)
    for column in labels:
        nameless = table.read(column, lambda cell: is_missing(cell) or key(cell) in NO_NAME, bool)
        table.ask(nameless, column, "a name", keep="If that is its name", skip="To leave it out")
    codes, is_repeat = table.codes(labels)
    if len(columns) > 1:
        totals = _counts(table, labels, columns)
        if is_repeat.any() and "trials" in columns and not table.unused and totals[1].max() == 1:
            ways = {"If it counts the visitors who had that result": {"count": columns["trials"]}}
            raise Refusal(f"arms repeat, so {columns['trials']!r} may not be their trials", ways)
        _check_counts(table, labels, is_repeat, groups)
    elif is_repeat.any():
        results, sizes = _results(table, *columns.values()), None
        if count:
            (sizes,) = table.numbers([count], whole=True)
            table.fail(sizes < 0, count, "a count")
        hits = results if "successes" in columns else 1 - results
        totals = [np.bincount(codes, sizes), np.bincount(codes, hits * sizes if count else hits)]
        _check_visitors(table, groups)
        table.account.append("each row is one result")
    else:
        if period and table.codes(labels[-1:])[1].any():
            table.notices.append(
                "If each row is one visitor, the periods must be days, not moments"
            )
        table.lack("the trials", {case: [role] for case, role in COUNTED.items()})
    table.report(path, explain)

    table.leave_out(is_repeat)
    result = {column: table.read(column) for column in groups["by"]}
    result |= {"period": table.labels(groups["period"], text)} if period else {}
    counts = dict(zip(["trials", "successes"], np.array(totals, np.int64), strict=True))
    experiment = pd.DataFrame(result | {"arm": table.read(labels[-1])} | counts)
    experiment.attrs = {"by": groups["by"]} if by else {}
    return experiment
