"""The table that an analyst wants from an experiment."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from bayeslab._support.arguments import Floats, successes_in_trials
from bayeslab._support.progress import progress
from bayeslab._tables.advice import Refusal, advising, listed, quoted
from bayeslab.bandits._best_arm import MAX_ARMS, MAX_COUNT
from bayeslab.bandits._shared_periods import possible_worlds
from bayeslab.evidence._two_rates import effect_sds

COUNTS = ["trials", "successes"]
VERDICT = ["lift", "low", "high", "P(best)", "loss per 1,000"]
MOST_CELLS = 1_000_000


def _tests(experiment: pd.DataFrame, by: Any) -> list[str]:
    """The columns that tell separate tests apart. An id or a measurement cannot."""
    others = experiment.columns.difference(["arm", *COUNTS], sort=False)
    if by is not None:
        if unknown := [name for name in listed(by) if name not in others]:
            raise ValueError(f"by names {quoted(unknown)}, but could name only {quoted(others)}")
        return listed(by)
    if as_read := [name for name in experiment.attrs.get("by", []) if name in others]:
        return as_read
    others = others.drop("period", errors="ignore")
    found = [c for c in others if experiment[c].dtype.kind != "f" and not experiment[c].is_unique]
    arms = experiment.groupby(found, dropna=False).arm.nunique() if found else None
    if arms is not None and (arms == 1).mean() > 0.5 and experiment.arm.nunique() > 1:
        ways = {"If all the rows are one test": {"by": []}, "If they are meant to": {"by": found}}
        raise Refusal(f"columns {quoted(found)} would leave most arms with no rival", ways)
    return found


def _verdict(wins: Floats, trials: Floats, effect_sd: float) -> Floats:
    """A row of VERDICT for each arm, from counts that are (periods, arms)."""
    if wins.shape[1] > MAX_ARMS:
        raise ValueError(f"experiment must have at most {MAX_ARMS:,} arms in a test")
    sizes, is_shared = trials.sum(axis=1), np.count_nonzero(trials, axis=1) > 1
    if not is_shared.any() or (np.median(sizes) < 5 and sizes @ is_shared < sizes.sum() / 2):
        raise ValueError(
            "the arms were seldom or never tried in the same period, so their effects cannot be "
            "told from a drift. If the periods are moments, make them days or weeks. If the rate "
            "cannot have drifted, leave the periods out"
        )
    # In a fixed order, so that the table's own makes no difference.
    order = np.lexsort([-wins.sum(axis=0), -trials.sum(axis=0)])
    logits, chances = possible_worlds(wins[:, order], trials[:, order], effect_sd)
    logits = logits[:, np.argsort(order)]
    rates = expit(logits)
    best = np.bincount(logits.argmax(axis=1), chances, len(order)).clip(0, 1)
    loss = 1000 * chances @ (rates.max(axis=1, keepdims=True) - rates)
    # Arms with the same counts get the same verdict, whatever the sample's noise.
    twins = np.unique(np.vstack([wins, trials]), axis=1, return_inverse=True)[1]
    shared = [(np.bincount(twins, one) / np.bincount(twins))[twins] for one in (best, loss)]
    lifts = (rates / rates[:, :1] - 1).T
    ranks = lifts.argsort(axis=1)
    places = (chances[ranks].cumsum(axis=1)[:, None] < [[0.5], [0.05], [0.95]]).sum(axis=2)
    interval = np.take_along_axis(lifts, np.take_along_axis(ranks, places, 1), 1)
    return np.column_stack([interval, *shared])


@advising
def summarize(
    experiment: pd.DataFrame, *, floors: float = 0.2, effect_sd: float = 0.5, by: Any = None
) -> pd.DataFrame:
    """A verdict on each arm of a table from `read_experiment`.

    Two arms' log odds are expected to differ by about `effect_sd`, and each `period` has its own
    base rate. The `lift` is over the first arm, with its 90% interval from `low` to `high`.
    `floors` is the part of the next traffic that is shared evenly. An arm with no trials gets only
    that. Separate tests are judged apart: those that `by` names, or else any other labels.
    """
    if not {"arm", *COUNTS} <= set(getattr(experiment, "columns", ())):
        raise ValueError("experiment must be a DataFrame with columns arm, trials and successes")
    if not 0 <= floors <= 1:
        raise ValueError(f"floors must be a share from 0 to 1; got {floors!r}")
    sd, tests = float(effect_sds(effect_sd)), _tests(experiment, by)
    wins, trials = successes_in_trials(
        "successes", experiment.successes, "trials", experiment.trials, MAX_COUNT
    )
    labels = list(dict.fromkeys([*tests, "arm", *experiment.columns.intersection(["period"])]))
    if experiment[labels].isna().any(axis=None):
        raise ValueError(f"experiment must have a value in every row of {quoted(labels)}")
    if (is_repeat := experiment.duplicated(labels)).any():
        raise ValueError(
            f"experiment has arm {experiment.arm[is_repeat].iloc[0]!r} twice. If a column gives "
            "the days or weeks, call it period"
        )
    arms = experiment.groupby([*tests, "arm"], sort=False, observed=True)
    table, arm_of = arms[COUNTS].sum(), arms.ngroup().to_numpy()
    period_of = pd.factorize(experiment.get("period", 0 * arm_of))[0]
    races = experiment.groupby(tests or 0 * arm_of, sort=False, observed=True).indices.values()
    verdicts, split = np.full((len(table), len(VERDICT)), np.nan), np.empty(len(table))
    for rows in progress(list(races), "tests"):
        own, rows = np.unique(arm_of[rows]), rows[trials[rows] > 0]
        (tried, column), (periods, row) = (
            np.unique(one[rows], return_inverse=True) for one in (arm_of, period_of)
        )
        split[own] = 1 / len(own)
        if len(tried) * len(periods) > MOST_CELLS:
            raise ValueError(
                f"experiment must have at most {MOST_CELLS:,} periods x arms in a test"
            )
        if len(tried) > 1:
            counts = np.zeros((2, len(periods), len(tried)))
            counts[:, row, column] = wins[rows], trials[rows]
            verdicts[tried] = _verdict(counts[0], counts[1], sd)
            split[own] = floors / len(own) + (1 - floors) * np.nan_to_num(verdicts[own, 3])
    return table.assign(**dict(zip(VERDICT, verdicts.T, strict=True)), **{"next split": split})
