"""Work out a test's key from what each person chose, and how many each got right."""

import numpy as np
import pandas as pd
from scipy.optimize import LinearConstraint, milp

MOST_PEOPLE = 300
MOST_BRANCHES = 200
SOLVED, IMPOSSIBLE = 0, 2


def key_from_scores(chosen: list[np.ndarray], scores: np.ndarray) -> dict[int, str] | None:
    """The right option at each place in `chosen` that has one, if only one key fits `scores`."""
    options = [(j, one) for j, cells in enumerate(chosen) for one in pd.unique(cells[:MOST_PEOPLE])]
    options = [(j, one) for j, one in options if one not in ("", "-")]
    if not options:
        return None
    picked = np.array([chosen[j][:MOST_PEOPLE] == one for j, one in options], dtype=float).T
    belongs = np.arange(len(chosen))[:, None] == [j for j, _ in options]
    rules = [
        LinearConstraint(picked, scores[:MOST_PEOPLE], scores[:MOST_PEOPLE]),
        LinearConstraint(belongs, 0, 1),
    ]
    settings = {"integrality": 1, "bounds": (0, 1), "options": {"node_limit": MOST_BRANCHES}}
    first = milp(np.zeros(len(options)), constraints=rules, **settings)
    if first.status != SOLVED:
        return None
    is_right = first.x > 0.5
    differs = LinearConstraint(np.where(is_right, 1, -1), ub=is_right.sum() - 1)
    second = milp(np.zeros(len(options)), constraints=[*rules, differs], **settings)
    found = dict(option for option, right in zip(options, is_right, strict=True) if right)
    fits_all = np.all(sum(chosen[j] == one for j, one in found.items()) == scores)
    return found if second.status == IMPOSSIBLE and fits_all else None
