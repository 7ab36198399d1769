"""Checks on arguments, with errors that name the argument and what was expected."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Seed = int | np.random.Generator


def numbers(name: str, values: ArrayLike) -> Floats:
    """Return `values` as an array of finite floats."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers; got {values!r:.60}") from error
    require(name, array, np.isfinite(array), "finite numbers")
    return array


def require(name: str, values: NDArray[Any], valid: Any, expected: str) -> None:
    """Raise unless `valid` holds everywhere, quoting the first value at fault."""
    if not valid.all():
        raise ValueError(
            f"{name} must be {expected}; got {np.asarray(values)[~valid].flat[0]:.15g}"
        )


def counts(name: str, values: ArrayLike, most: float) -> Floats:
    """Return `values`, which must be whole numbers from 0 to `most`, as floats."""
    array = numbers(name, values)[()]
    valid = (array >= 0) & (array <= most) & (array == np.floor(array))
    require(name, array, valid, f"whole numbers from 0 to {most:,}")
    return array


def successes_in_trials(
    k_name: str, k: Any, n_name: str, n: Any, most: float
) -> tuple[Floats, Floats]:
    """Return counts of successes and of trials, which must broadcast, as floats."""
    hits, trials = counts(k_name, k, most), counts(n_name, by_label(n_name, n, k), most)
    try:
        excess = hits - trials
    except ValueError as error:
        shapes = f"{hits.shape}, {trials.shape}"
        raise ValueError(f"{k_name} and {n_name} must broadcast; got shapes {shapes}") from error
    if (excess > 0).any():
        raise ValueError(
            f"{k_name} must be at most {n_name}; "
            f"got a {k_name} that is {excess.max():.0f} more than its {n_name}"
        )
    return hits, trials


def beta_parameters(prior: Any, least: float, or_else: str = "") -> Floats:
    """Return a Beta prior's a and b."""
    if hasattr(prior, "axes") and set(prior.index) == {"a", "b"}:
        prior = prior[["a", "b"]]
    shape = numbers("prior", prior)
    if shape.shape != (2,) or hasattr(prior, "qs"):
        raise ValueError(f"prior must be Beta parameters (a, b){or_else}; got {prior!r:.60}")
    a, b = shape
    if not (min(a, b) >= least and max(a, b) <= 1e12):
        raise ValueError(f"prior must have a and b from {least:g} to 1e12; got ({a:g}, {b:g})")
    return shape


def whole(name: str, value: Any, least: int, most: float = np.inf) -> int:
    """Return `value` as an int from `least` to `most`."""
    is_number = isinstance(value, int | float | np.integer | np.floating)
    if not (is_number and float(value).is_integer() and least <= value <= most):
        limits = f"of at least {least}" if most == np.inf else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be a whole number {limits}; got {value!r}")
    return int(value)


def by_label(name: str, values: Any, like: Any) -> Any:
    """`values` in the order of `like`, if both are pandas objects. Other labels are refused.

    Beside a DataFrame, a Series is matched to its columns, as it is when they broadcast.
    """
    if not (hasattr(values, "reindex") and hasattr(values, "axes") and hasattr(like, "axes")):
        return values
    for back in range(1, min(values.ndim, like.ndim) + 1):
        theirs, ours = values.axes[-back], like.axes[-back]
        if theirs.equals(ours):
            continue
        if theirs.is_unique and ours.is_unique and set(theirs) == set(ours):
            values = values.reindex(ours, axis=values.ndim - back)
        # Beside names, pandas's own numbering is no label at all.
        elif not any(
            _is_default(a) and b.dtype.kind not in "iuf"
            for a, b in [(theirs, ours), (ours, theirs)]
        ):
            raise ValueError(
                f"{name} must have the same labels as the other argument, each once; "
                f"got {list(theirs)!r:.60} beside {list(ours)!r:.60}"
            )
    return values


def aligned(**arguments: Any) -> list[Any]:
    """The arguments, with each pandas object in the order of those before it."""
    done: list[Any] = []
    for name, values in arguments.items():
        for earlier in done:
            values = by_label(name, values, earlier)
        done.append(values)
    return done


def two_arms(k_a: Any, n_a: Any, k_b: Any, n_b: Any, most: float) -> list[Floats]:
    """The successes and trials of two arms, as floats."""
    k_a, n_a, k_b, n_b = aligned(k_a=k_a, n_a=n_a, k_b=k_b, n_b=n_b)
    return [
        *successes_in_trials("k_a", k_a, "n_a", n_a, most),
        *successes_in_trials("k_b", k_b, "n_b", n_b, most),
    ]


def broadcast(*arrays: Floats) -> list[Floats]:
    """The arrays, all in one shape."""
    try:
        return list(np.broadcast_arrays(*arrays))
    except ValueError as error:
        shapes = [array.shape for array in arrays]
        raise ValueError(f"the arguments must broadcast; got shapes {shapes}") from error


def _is_default(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex" and (index.start, index.step) == (0, 1)


def generator(seed: Seed) -> np.random.Generator:
    """Return the generator for `seed`. None is refused, since it could not be reproduced."""
    if isinstance(seed, np.random.Generator):
        return seed
    return np.random.default_rng(whole("seed", seed, 0))


def grid_and_weights(prior: Any) -> tuple[Floats, Floats]:
    """Return the values that a Pmf allows, and their probabilities scaled to add up to 1."""
    is_series = hasattr(prior, "to_numpy") and prior.ndim == 1 and hasattr(prior, "index")
    # empiricaldist's other tables, such as a Cdf, do not hold the probabilities of values.
    is_other_table = hasattr(prior, "qs") and not any(
        k.__name__ == "Pmf" for k in type(prior).mro()
    )
    if not is_series or is_other_table:
        raise ValueError(f"prior must be a Pmf; got {type(prior).__name__}")
    if not hasattr(prior, "qs") and _is_default(prior.index):
        raise ValueError(
            "prior must be a Pmf, or a Series whose index holds the values; got a Series with no "
            "index of its own. Give Beta parameters as a tuple"
        )
    grid = numbers("the prior's values", prior.index)
    weights = numbers("the prior's probabilities", prior.to_numpy())
    require("the prior's probabilities", weights, weights >= 0, "0 or more")
    if not weights.any():
        raise ValueError("prior is empty: it must give some value a probability above 0")
    return grid[weights > 0], weights[weights > 0] / weights.sum()
