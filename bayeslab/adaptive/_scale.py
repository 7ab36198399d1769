"""Refuse slopes or a prior that are plainly on another scale, and would give confident nonsense."""

import numpy as np

from bayeslab._support.arguments import Floats

# How far outside the prior's range, in widths of that range, and what share may be out there.
# A test may be far too hard for its class, but a simulated class must fit its grid.
LEEWAY = {"abilities": (0.1, 0.05), "difficulties": (0.5, 0.5)}
# In log odds. Real tests have about 1 for both.
MOST_APART, MOST_PER_SD = 10, 30


def check_scale(what: str, values: Floats, grid: Floats, weights: Floats) -> None:
    """Raise if the prior misses these "abilities" or "difficulties"."""
    possible = grid[weights > 1e-12 * weights.max()]
    low, high = possible.min(), possible.max()
    width, (reach, share) = high - low, LEEWAY[what]
    distances = abs(values - (low + high) / 2) - width / 2
    are_far = np.mean(distances > reach * width) > share
    # As when values from -3 to 3 meet a prior from 0 to 1,000.
    are_a_speck = 0 < np.ptp(values) < 0.02 * width and np.median(distances) > -0.02 * width
    if width and (are_far or are_a_speck):
        raise ValueError(
            f"prior must be on the same scale as the {what}, and cover them; it runs from "
            f"{low:.4g} to {high:.4g}, and they run from {values.min():.4g} to {values.max():.4g}"
        )


def check_slopes(slopes: Floats, difficulties: Floats) -> None:
    """Raise if most items would be certain to be right, or wrong, for a middling person."""
    apart = np.median(slopes * abs(difficulties - np.median(difficulties)))
    if apart > MOST_APART:
        raise ValueError(
            f"a must be on the same scale as b. With a near {np.median(slopes):.3g} and b from "
            f"{difficulties.min():.4g} to {difficulties.max():.4g}, no one could be in doubt on "
            "most items. a is the change in log odds for each unit of b: if abilities have an SD "
            "of 100, divide it by 100, or pass D=0.01"
        )


def check_prior(slopes: Floats, difficulties: Floats, grid: Floats, weights: Floats) -> None:
    """Raise unless a bank and a prior could be on one scale."""
    check_scale("difficulties", difficulties, grid, weights)
    mean = weights @ grid
    sd = np.sqrt(weights @ (grid - mean) ** 2)
    if np.median(slopes) * sd > MOST_PER_SD:
        raise ValueError(
            f"a must be on the same scale as the prior, whose SD is {sd:.3g}; got a near "
            f"{np.median(slopes):.3g}. a is the change in log odds for each unit of ability"
        )
    if abs(np.median(slopes * (mean - difficulties))) > MOST_APART:
        raise ValueError(
            f"prior must be on the same scale as the difficulties; its mean is {mean:.4g}, and "
            f"they run from {difficulties.min():.4g} to {difficulties.max():.4g}"
        )
