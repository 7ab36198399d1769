"""Two-rate comparisons, beside bayesian-testing, which draws 20,000 samples for each."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from bayesian_testing.experiments import BinaryDataTest

from bayeslab import bandits, priors
from bayeslab.evidence import compare_rates
from benchmarks.measure import report, seconds


def experiments() -> tuple[str, np.ndarray]:
    """Upworthy's tests if they are at hand, and otherwise as many simulated ones like them."""
    if folder := os.environ.get("BAYESLAB_REFERENCE_DATA"):
        arms = pd.read_csv(Path(folder, "upworthy_exploratory.csv")).query(
            "randomization_risk == 0"
        )
        a, b = (
            arms[arms.arm == arm].set_index("test_id")[["clicks", "impressions"]] for arm in (1, 2)
        )
        return "Upworthy", a.join(b, rsuffix="_b").to_numpy()
    rng = np.random.default_rng(0)
    k_a, k_b = rng.binomial(3000, rng.beta(2.3, 166, 3824) * rng.lognormal(0, 0.2, (2, 3824)))
    return "simulated", np.column_stack(np.broadcast_arrays(k_a, 3000, k_b, 3000))


def peer(k_a: int, n_a: int, k_b: int, n_b: int) -> float:
    test = BinaryDataTest()
    test.add_variant_data_agg("A", n_a, k_a)
    test.add_variant_data_agg("B", n_b, k_b)
    return test.probabs_of_being_best(sim_count=20_000, seed=0)["B"]


def verdicts() -> None:
    rng = np.random.default_rng(0)
    for days, arms, most in [(1, 4, None), (14, 2, None), (365, 20, 1), (3650, 20, None)]:
        period, arm = np.indices((days, arms)).reshape(2, -1)
        log = pd.DataFrame({"period": period, "arm": arm, "trials": 500})
        log["successes"] = rng.binomial(500, rng.uniform(0.03, 0.08, days)[period])
        ours = seconds(lambda log=log: bandits.summarize(log))
        report(f"summarize, {days:,} days of {arms} arms", ours, "s", most=most)
    for groups in [10, 1000, 10_000]:
        hits = rng.binomial(1000, rng.beta(10, 190, groups))
        ours = seconds(lambda hits=hits: priors.estimate_groups(hits, 1000))
        report(f"estimate_groups, {groups:,} groups", ours, "s")


def main() -> None:
    name, counts = experiments()
    some = counts[:300].tolist()
    theirs = seconds(lambda: [peer(*one) for one in some]) / len(some)
    alone = seconds(lambda: [compare_rates(*one, effect_sd=0.3) for one in some]) / len(some)
    report("bayesian-testing, one test", 1000 * theirs, "ms")
    report("one call, against it", theirs / alone, "x", least=1)
    for tests, least in [(counts, 5), (np.tile(counts, (10, 1)), None)]:
        each = seconds(lambda tests=tests: compare_rates(*tests.T, effect_sd=0.3)) / len(tests)
        report(f"{len(tests):,} {name} tests, per test against it", theirs / each, "x", least=least)
    each = seconds(lambda: compare_rates(*counts.T, effect_sd=0.3).lift) / len(counts)
    report("the same with each median lift", theirs / each, "x")

    sd = seconds(lambda: priors.fit_effect_sd(*counts.T))
    report(f"fit_effect_sd on {len(counts):,} tests", sd, "s")
    verdicts()
