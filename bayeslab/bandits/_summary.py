"""The table that an analyst wants from an experiment."""

import numpy as np
import pandas as pd

from bayeslab._support.errors import brief_errors
from bayeslab.bandits._best_arm import expected_loss, prob_best


@brief_errors
def summarize(experiment: pd.DataFrame, *, floors: float = 0.2) -> pd.DataFrame:
    """Each arm's P(best), expected loss and share of the next traffic, from `read_experiment`.

    Separate tests are judged apart. An arm with no trials is left out of the race, since its
    uniform prior alone would win it. `floors` is the part of the traffic that is shared evenly.
    """
    if not {"arm", "trials", "successes"} <= set(getattr(experiment, "columns", ())):
        raise ValueError("experiment must be a DataFrame with columns arm, trials and successes")
    if not 0 <= floors <= 1:
        raise ValueError(f"floors must be a share from 0 to 1; got {floors!r}")
    groups = list(experiment.columns[: experiment.columns.get_loc("arm")])
    groups = [column for column in groups if column != "period"]
    table = experiment.groupby([*groups, "arm"], sort=False)[["trials", "successes"]].sum()
    trials, wins = table.to_numpy().T
    best, loss, split = np.full((3, len(table)), np.nan)
    races = table.groupby(level=groups).indices.values() if groups else [np.arange(len(table))]
    for rows in races:
        split[rows], tried = 1 / len(rows), rows[trials[rows] != 0]
        if len(tried) > 1:
            counts = wins[tried], trials[tried] - wins[tried]
            best[tried], loss[tried] = prob_best(*counts), expected_loss(*counts)
            split[rows] = floors / len(rows) + (1 - floors) * np.nan_to_num(best[rows])
    return table.assign(**{"P(best)": best, "loss per 1,000": 1000 * loss, "next split": split})
