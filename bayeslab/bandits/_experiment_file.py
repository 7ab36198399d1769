"""Read the results of an experiment: a row for each arm, or a row for each visitor."""

from typing import Any, NoReturn

import numpy as np
import pandas as pd

from bayeslab._tables.advice import FILL_IN, Refusal, advising, listed
from bayeslab._tables.cells import any_number, as_mark, each, is_missing, key, text
from bayeslab._tables.reading import Source, read_table
from bayeslab._tables.records import CASES, EITHER, leave_out_footnotes, leave_out_summaries
from bayeslab._tables.table import Table
from bayeslab.bandits._best_arm import MAX_COUNT
from bayeslab.bandits._periods import check_lone_arms, check_spellings
from bayeslab.bandits._visitors import once_each, repeating_ids

USUAL = {
    "arm": "arm variant variation version group treatment headline name",
    "trials": "trials impressions visitors views users patients plays",
    "successes": "successes conversions converted clicks clicked survivors wins",
    "losses": "losses failures misses deaths died",
}
SHAPES = {
    "If columns count all the trials, and the successes": ["arm", "successes", "trials"],
    "If columns count the successes, and only failures": ["arm", "successes", "losses"],
    "If columns count the trials and the failures": ["arm", "trials", "losses"],
    "If each row is one visitor, and 1 is a success": ["arm", "successes"],
    "If each row is one visitor, and 1 is a failure": ["arm", "losses"],
}
NO_NAME = ("#n/a", "#ref!", "#value!", "#name?", "#div/0!", "#num!", "#null!", "(not set)")


def _lack(table: Table, what: str) -> NoReturn:
    """Offer each shape that the known columns could be part of."""
    known = USUAL.keys() & table.uses.values()
    fitting = {case: roles for case, roles in SHAPES.items() if known < set(roles)}
    table.lack(what, {case: [r for r in fitting[case] if r not in known] for case in fitting})


def _counts(table: Table, labels: list[str], columns: dict[str, str]) -> list[np.ndarray]:
    """The trials and the successes in each row, from any two of trials, successes and losses."""
    names = list(columns.values())
    table.fail(table.labels(names) == "", names[0], "counts", skip="To leave the row out")
    counts = dict(zip(columns, table.numbers(names, whole=True), strict=True))
    trials = counts["trials"] if "trials" in counts else counts["successes"] + counts["losses"]
    for role, n in counts.items():
        table.fail((n < 0) | (n > MAX_COUNT), columns[role], f"a count from 0 to {MAX_COUNT:,}")
        table.fail((n > trials) & (trials >= 0), columns[role], "no more than the trials")
    wins = counts["successes"] if "successes" in counts else trials - counts["losses"]
    # A total, whatever it is called, is half of itself and the rows that it adds up.
    for shared in [[], *([column] for column in labels)]:
        codes = table.codes(shared)[0]
        is_half = (np.bincount(codes)[codes] > 2) & (wins > 0) & (wins < trials)
        for n in (trials, wins):
            is_half &= 2 * n == np.bincount(codes, n)[codes]
        table.fail(is_half, labels[0], EITHER, None, **CASES)
    return [trials, wins]


def _check_counts(table: Table, labels: list[str], is_repeat: np.ndarray, wins: np.ndarray) -> None:
    """Stop at a column that could hold periods or tests, or a count that was only worked out."""
    sizes = {column: np.bincount(table.codes([column])[0]) for column in table.unused}
    groups = [column for column, n in sizes.items() if len(n) > 1 and n.max() > 1]
    if table.codes(labels + table.used_as("ignored as asked"))[1].any():
        groups, count = groups or table.unused, table.used_as("trials") if wins.max() == 1 else []
        table.ask_about({"period": groups, "by": groups, "count": count}, "Arms repeat, and ")
        table.fail(is_repeat, labels[-1], "each arm once")
    # Many tests can each have arms of their own, and then no name repeats.
    groups = [c for c in groups if sizes[c].min() > 1 and all(table.read(c)) and not labels[1:]]
    table.ask_about({"period": groups, "by": groups} if not is_repeat.any() else {})
    parts = {column: table.read(column, any_number, float) % 1 for column in table.unused}
    whole = [column for column, part in parts.items() if 0 in part and not (part > 0).any()]
    lacking = [role for role in ("trials", "successes") if not table.used_as(role)]
    why = "Every trial is taken to be a success or a loss, so draws need a column of trials. "
    table.ask_about(dict.fromkeys(lacking, whole), why)


def _by_period(experiment: pd.DataFrame, tests: list[str], cumulative: bool | None) -> pd.DataFrame:
    """Each period's own counts. Counts that only ever grow may be running totals."""
    period, ordered = [experiment[name] for name in [*tests, "period"]], experiment
    if cumulative:
        # While one arm stands still, the others say which period came first.
        all_arms = experiment.trials.groupby(period).transform("sum")
        ordered = experiment.iloc[np.lexsort([all_arms, experiment.trials])]
    arms = ordered.groupby([*tests, "arm"])
    steps = arms[["trials", "successes"]].diff()
    if cumulative and not (steps < 0).any(axis=None):
        since = arms["period"].shift().fillna("").where(ordered.trials > 0)
        if (is_uneven := since.groupby(period).transform("nunique") > 1).any():
            raise Refusal(
                f"in period {experiment.period[is_uneven.idxmax()]!r}, the arms' totals have grown "
                "since different periods, so they cannot be compared. Add the missing row, even if "
                "its totals stood still or were still 0, or leave its period out for every arm"
            )
        return experiment.assign(**steps.fillna(ordered).astype(np.int64))
    known = steps.dropna().to_numpy()
    is_steady = len(known) >= 4 and known[:, 0].all() and abs(known.sum()) == abs(known).sum()
    if cumulative or (cumulative is None and is_steady):
        ways = {"If each row has its own period's counts": {"cumulative": False}}
        ways |= {} if cumulative else {"If they are running totals": {"cumulative": True}}
        raise Refusal(f"the counts {'cannot' if cumulative else 'may'} be running totals", ways)
    return experiment


def _results(table: Table, columns: dict[str, str]) -> tuple[np.ndarray, Any]:
    """The successes in each row, from its 1 or 0; and its visitors, if it has a count of them."""
    ((role, column),) = columns.items()
    results, sizes = table.read(column, as_mark, np.float32), None
    ways = {"If each row counts many visitors, fill in": {"trials": FILL_IN}}
    expected = "1 or 0 for one visitor: amounts such as revenue are not rates"
    table.fail(results < 0, column, expected, ways)
    if (is_blank := np.isnan(results)).any():
        cases = {"skip": "To leave them out"} if 0 in results else {}
        table.fail(is_blank, column, "1 or 0. If a blank means no, write 0", None, **cases)
    hits = results if role == "successes" else 1 - results
    for count in table.used_as("count"):
        (sizes,) = table.numbers([count], whole=True)
        table.fail(sizes < 0, count, "a count")
        hits = hits * sizes
    groups, counts = [], []
    for other in table.unused:
        top = each(table.cells[other][:200], key)
        if len(set(top)) <= 0.9 * len(top) and len(pd.unique(table.cells[other])) > 1:
            groups.append(other)
        # Ids in a short table count up by one.
        steps = np.diff(each(top, any_number, float))
        if len(top) <= 100 and np.isfinite(steps).all() and (steps != 1).any():
            counts.append(other)
    could_be = {"period": groups, "by": groups, "trials": counts, "count": counts}
    could_be["arm"] = groups if key(*table.used_as("arm")) == "name" else []
    if sizes is None and not table.used_as("visitor"):
        could_be = {"visitor": repeating_ids(table)} | could_be
    table.ask_about(could_be, "Each row seems to be one visitor, but ")
    return hits, sizes


@advising
def read_experiment(
    path: Source,
    *,
    arm: str | None = None,
    trials: str | None = None,
    successes: str | None = None,
    losses: str | None = None,
    count: str | None = None,
    visitor: str | None = None,
    period: str | list[str] | None = None,
    by: str | list[str] | None = None,
    cumulative: bool | None = None,
    explain: bool = False,
    **reading: Any,
) -> pd.DataFrame:
    """Read a file or a DataFrame, as a row for each `arm` with its `trials` and `successes`.

    The usual column names are recognised, and the keywords name any others. `count` names a column
    that says how many visitors had each result. `visitor` names a column of ids: each is one
    trial, and a success if any of its rows is. `period` names the days or weeks of one test, which
    become a column `period`. `by` names columns that tell separate tests apart, and they come first
    in the result. `cumulative` says whether the periods' counts are running totals. `explain`
    prints what was used. Every reader also takes `ignore`, `skip`, `keep`, `sheet` and `encoding`.
    """
    given = {"arm": arm, "trials": trials, "successes": successes, "losses": losses}
    names = {role: USUAL[role].split() if n is None else [key(n)] for role, n in given.items()}
    few = {*map(key, [*listed(by), *listed(period), *listed(count)])}.union(*names.values())
    # The ids 7 and 007 are two visitors, so every spelling must be kept.
    few = few if visitor is None else set()
    table = read_table(path, [names["arm"], names["successes"] + names["losses"]], few, **reading)
    for role, value in {"by": by, "period": period, "count": count, "visitor": visitor}.items():
        for name in listed(value):
            table.claim(role, name)
    columns: dict[str, str] = {}
    for role in sorted(given, key=lambda role: given[role] is None):
        # Any two counts give the third.
        is_spare = role != "arm" and len(columns.keys() - {"arm"}) == 2
        if column := table.claim(role, given[role], () if is_spare else names[role]):
            columns[role] = column
    if "arm" not in columns or not columns.keys() & {"successes", "losses"}:
        _lack(table, "the successes" if "arm" in columns else "the arm")
    tests, periods = table.used_as("by"), table.used_as("period")
    labels = [*tests, *periods, columns.pop("arm")]
    leave_out_footnotes(table, list(columns.values()))
    if len(columns) > 1:
        leave_out_summaries(table, labels, list(columns.values()), people=False)
    for column in labels:
        nameless = table.read(column, lambda cell: is_missing(cell) or key(cell) in NO_NAME, bool)
        expected = "a name. If cells were merged, fill them down"
        table.fail(nameless, column, expected, keep="If that is its name", skip="To leave it out")
    for column in periods:
        check_spellings(table, column)
    if visitor and (count or len(columns) > 1):
        raise Refusal("visitor= needs a row for each visit", {"For counts": {"visitor": None}})
    codes, is_repeat = table.codes(labels)
    if len(columns) > 1:
        counted = _counts(table, labels, columns)
        _check_counts(table, labels, is_repeat, counted[1])
        totals = [np.bincount(codes, n) for n in counted]
    elif is_repeat.any():
        hits, sizes = _results(table, columns)
        if visitor:
            sizes, hits = once_each(table, hits)
        totals = [np.bincount(codes, sizes), np.bincount(codes, hits)]
    else:
        where = " in a period. If the periods are moments, make them days" if period else ""
        _lack(table, f"the trials, and no arm has two rows{where}")
    table.report(path, explain)

    table.leave_out(is_repeat)
    if periods:
        check_lone_arms(table, labels[-1], totals[0])
    result = {column: table.read(column) for column in tests}
    result |= {"period": table.labels(periods, text)} if period else {}
    counts = dict(zip(["trials", "successes"], np.array(totals, np.int64), strict=True))
    experiment = pd.DataFrame(result | {"arm": table.read(labels[-1])} | counts)
    if period and len(columns) > 1:
        if cumulative is None and any("cumulative" in key(one) for one in columns.values()):
            cumulative = True
        experiment = _by_period(experiment, tests, cumulative)
    experiment.attrs = {"by": tests} if by else {}
    return experiment
