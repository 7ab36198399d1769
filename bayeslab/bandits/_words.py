"""The verdict on an experiment, in sentences."""

from itertools import islice

import numpy as np
import pandas as pd

from bayeslab._support.errors import brief_errors
from bayeslab.evidence import percent

MOST_TESTS = 20


def _one_test(arms: pd.DataFrame) -> list[str]:
    """`arms` is indexed by their names alone."""
    tried = arms.dropna(subset="P(best)")
    if tried.empty:
        return ["Fewer than two arms have been tried, so there is nothing to compare."]
    name, first = tried["P(best)"].idxmax(), tried.index[0]
    chance, loss = tried.loc[name, ["P(best)", "loss per 1,000"]]
    cost = "under 0.01" if loss < 0.01 else f"{loss:.2f}"
    lines = [
        f"The likeliest to be best is {str(name)!r}, with a chance of {percent(chance)}.",
        f"Choosing it now is expected to cost {cost} successes per 1,000.",
    ]
    rival = name if name != first else tried["P(best)"].drop(first).idxmax()
    lift, low, high = tried.loc[rival, ["lift", "low", "high"]]
    places = max(0, int(-np.log10(max(high - low, 1e-9))))
    lines.append(
        f"The lift of {str(rival)!r} over {str(first)!r} is about {lift:+.{places}%}, "
        f"with a 90% interval of {low:+.{places}%} to {high:+.{places}%}."
    )
    if untried := [str(arm) for arm in arms.index.difference(tried.index)]:
        lines.append(f"With no trials yet, and so no verdict: {', '.join(map(repr, untried))}.")
    return lines


@brief_errors
def describe(summary: pd.DataFrame) -> str:
    """A few sentences on each test in a table from `summarize`."""
    if not {"P(best)", "lift"} <= set(getattr(summary, "columns", ())):
        raise ValueError("summary must be a table from summarize")
    if not (levels := list(range(summary.index.nlevels - 1))):
        return "\n".join(_one_test(summary))
    tests = summary.groupby([summary.index.get_level_values(n) for n in levels], sort=False)
    lines = []
    for test, arms in islice(tests, MOST_TESTS):
        lines.append(f"{' / '.join(map(str, test))}:")
        lines += [f"  {line}" for line in _one_test(arms.droplevel(levels))]
    if tests.ngroups > MOST_TESTS:
        lines.append(f"The table has {tests.ngroups - MOST_TESTS:,} more tests.")
    return "\n".join(lines)
