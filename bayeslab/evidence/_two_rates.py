"""Do two rates differ, which is higher, and by how much?"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import log_expit, ndtri

from bayeslab._support.arguments import Floats, aligned, broadcast, numbers, require, two_arms
from bayeslab._support.beta_integrals import log_whole
from bayeslab._support.errors import brief_errors
from bayeslab.evidence import _joint_grid as joint

MAX_TRIALS = 10**10


@dataclass(frozen=True)
class Comparison:
    """`log_factor` is "different" over "same". Everything else assumes that the rates differ."""

    log_factor: Any
    prob_b_better: Any
    _fitted: tuple[joint.Tests, joint.Frame, Floats] = field(repr=False)

    @property
    def factor(self) -> Any:
        """The Bayes factor itself, which is `inf` past 1e308."""
        with np.errstate(over="ignore"):
            return _shaped(np.exp(self.log_factor), np.shape(self.log_factor))

    @cached_property
    def lift(self) -> Any:
        """The median of rate_b / rate_a - 1."""
        return self._lifts([0.5])[0]

    @brief_errors
    def lift_interval(self, level: float = 0.9) -> tuple[Any, Any]:
        """The central credible interval for the lift."""
        if np.ndim(level) or not 0 < numbers("level", level) <= 0.9999:
            raise ValueError(
                f"level must be above 0 and at most 0.9999, such as 0.9; got {level!r}"
            )
        low, high = self._lifts([(1 - level) / 2, (1 + level) / 2])
        return low, high

    @brief_errors
    def prob_lift_above(self, lift: ArrayLike) -> Any:
        """The probability that the lift is above this one. The last axes are those of `lift`."""
        lifts = numbers("lift", lift)
        ratios = np.log1p(np.maximum(lifts, -1 + 1e-16)).ravel()
        shares = [[_share_below(ratio, *steps) for ratio in ratios] for steps in self._ratios()]
        return _shaped(1 - np.clip(shares, 0, 1), np.shape(self.log_factor) + lifts.shape)

    def _ratios(self) -> Iterator[tuple[Floats, Floats, Floats]]:
        """For each test, steps of the log of rate_b / rate_a: their starts, widths and masses."""
        tests, frame, grids = self._fitted
        for row, (reach, step) in enumerate(grids.T):
            along, across = joint.units(reach, min(step, 0.1)), joint.units(reach, step)
            m, d, density, _ = joint.on_grid(tests, frame, np.array([row]), along, across)
            # The ratio rises along d, so each step holds its mass between two known ratios.
            ratio, mass = (log_expit(m + d / 2) - log_expit(m - d / 2))[0], density[0]
            mass = mass[1:] + mass[:-1]
            kept = mass > 1e-9
            widths = np.diff(ratio, axis=0)[kept].clip(1e-300)
            yield ratio[:-1][kept], widths, mass[kept] / mass[kept].sum()

    def _lifts(self, shares: list[float]) -> list[Any]:
        found = np.empty((len(shares), np.size(self.log_factor)))
        for row, steps in enumerate(self._ratios()):
            low, high = steps[0].min() - 1e-300, (steps[0] + steps[1]).max()
            found[:, row] = [
                brentq(_excess, low, high, (share, *steps), 1e-300, 1e-6, 500) for share in shares
            ]
        return [_shaped(np.expm1(one), np.shape(self.log_factor)) for one in found]


def _share_below(ratio: float, starts: Floats, widths: Floats, masses: Floats) -> float:
    return float(masses @ ((ratio - starts).clip(0, widths) / widths))


def _excess(ratio: float, share: float, *steps: Floats) -> float:
    return _share_below(ratio, *steps) - share


def _shaped(values: Floats, shape: tuple[int, ...]) -> Any:
    return values.reshape(shape) if shape else values.item()


@brief_errors
def compare_rates(
    k_a: ArrayLike, n_a: ArrayLike, k_b: ArrayLike, n_b: ArrayLike, *, effect_sd: ArrayLike
) -> Comparison:
    """Compare `k_a` successes in `n_a` trials with `k_b` in `n_b`. All the arguments broadcast.

    "Same" gives both one uniform rate. "Different" gives them log odds of m - d/2 and m + d/2,
    where expit(m) is uniform, and d is normal with mean 0 and SD `effect_sd`.
    """
    k_a, n_a, k_b, n_b, sd = aligned(k_a=k_a, n_a=n_a, k_b=k_b, n_b=n_b, effect_sd=effect_sd)
    return _compare(*broadcast(*two_arms(k_a, n_a, k_b, n_b, MAX_TRIALS), effect_sds(sd)))


def effect_sds(effect_sd: ArrayLike) -> Floats:
    """Return `effect_sd`, which must be in the range that every model of effects allows."""
    sd = numbers("effect_sd", effect_sd)
    require("effect_sd", sd, (sd >= 1e-6) & (sd <= 20), "from 1e-6 to 20")
    return sd


def _compare(*arrays: Floats) -> Comparison:
    tests, shape = joint.Tests(*(array.ravel() for array in arrays)), arrays[0].shape
    results = joint.integrate(tests, frame := joint.frame_of(tests))
    a = tests.k_a + tests.k_b + 1
    b = tests.n_a + tests.n_b + 2 - a
    # log_whole is taken about the mean, and loses digits if that is close to 1.
    few, many = np.minimum(a, b), np.maximum(a, b)
    same = log_whole(few, many, few / (a + b)) + joint.log_chance(few, a + b, np.log(few / many))
    return Comparison(
        _shaped(results[0] - same, shape), _shaped(results[1], shape), (tests, frame, results[2:])
    )


@brief_errors
def visitors_needed(rate: float, lift: float, *, effect_sd: float, chance: float = 0.8) -> int:
    """The visitors to each page that give this `chance` of a Bayes factor of 10 or more.

    A's true rate is `rate`, and B's is higher by the share `lift`. The result has two digits.
    """
    rate, lift, chance = (
        float(numbers(*one)) for one in [("rate", rate), ("lift", lift), ("chance", chance)]
    )
    rates, sd = np.array([rate, rate * (1 + lift)]), effect_sds(effect_sd)
    if not (lift and rates.min() > 0 and rates.max() < 1):
        raise ValueError(
            f"a lift of {lift:g} takes a rate of {rates[0]:.4g} to {rates[1]:.4g}, but they must "
            "differ, and lie between 0 and 1. Choose another lift; near 1, count the failures"
        )
    if not 0.5 <= chance <= 0.99:
        raise ValueError(f"chance must be from 0.5 to 0.99; got {chance:g}")
    variances = rates * (1 - rates)
    bad_luck = np.sign(lift) * ndtri(chance) * variances * [1, -1] / np.sqrt(variances.sum())

    def shortfall(log_n: float) -> float:
        # The counts of an experiment that is just unlucky enough, and never past a tie.
        n, gap = np.exp(log_n), abs(rates[1] - rates[0])
        moved = bad_luck / np.sqrt(n)
        k_a, k_b = n * (rates + moved * min(1, gap / (abs(moved).sum() + 1e-300)))
        return _compare(*broadcast(k_a, n, k_b, n, sd)).log_factor - np.log(10)

    if shortfall(np.log(MAX_TRIALS)) < 0:
        raise ValueError(f"a lift of {lift:g} on a rate of {rate:g} needs over {MAX_TRIALS:,} each")
    needed = np.exp(brentq(shortfall, 0, np.log(MAX_TRIALS), xtol=1e-3))
    unit = 10 ** max(0, int(np.log10(needed)) - 1)
    return int(np.ceil(needed / unit)) * unit
