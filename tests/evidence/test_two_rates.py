import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import quad
from scipy.special import betaln, expit, log_expit, logit

from bayeslab.evidence import compare_rates, percent, visitors_needed

TRIALS = st.integers(0, 30) | st.sampled_from([1000, 10**6, 10**9])
ARM = TRIALS.flatmap(lambda n: st.tuples(st.sampled_from([0, n]) | st.integers(0, n), st.just(n)))


def by_quadrature(k_a, n_a, k_b, n_b, sd):
    """Adaptive integration over the two log odds themselves, cut finely around each arm's own."""
    same = betaln(k_a + k_b + 1, n_a - k_a + n_b - k_b + 1)

    def cuts(k, n):
        centre, width = logit((k + 0.5) / (n + 1)), (1 / (k + 0.5) + 1 / (n - k + 0.5)) ** 0.5
        return centre + width * np.array([-40, -8, -3, 0, 3, 8, 40])

    def density(v, u):
        data = k_a * log_expit(u) + (n_a - k_a) * log_expit(-u) + k_b * log_expit(v)
        prior = log_expit((u + v) / 2) + log_expit(-(u + v) / 2) - ((v - u) / sd) ** 2 / 2
        return np.exp(data + (n_b - k_b) * log_expit(-v) + prior - same) / (sd * np.sqrt(2 * np.pi))

    nodes, weights = np.polynomial.legendre.leggauss(60)

    def inner(u, side):
        edges = np.unique(np.append(cuts(k_b, n_b), u + sd * np.arange(-12, 13, 3)))
        edges = edges[side * (edges - u) >= 0]
        half = np.diff(edges)[:, None] / 2
        return np.sum(half * weights * density(edges[:-1, None] + half * (1 + nodes), u))

    points = np.unique([cuts(k_a, n_a), cuts(k_b, n_b)])
    below, above = (
        quad(
            inner,
            points[0],
            points[-1],
            (side,),
            points=points[1:-1],
            epsabs=0,
            epsrel=1e-5,
            limit=300,
        )[0]
        for side in (-1, 1)
    )
    return np.log(below + above), above / (below + above)


@pytest.mark.parametrize(
    "case",
    [
        (0, 0, 0, 0, 1), (0, 1, 11, 11, 5), (107, 2400, 122, 2350, 0.3), (0, 10**9, 0, 1, 10),
        (0, 10**9, 3, 10**9, 1), (10**9, 10**9, 5, 5, 2), (5 * 10**8, 10**9, 1, 3, 1),
        (5 * 10**8, 10**9, 500_030_000, 10**9, 0.1), (0, 10**6, 4, 4, 20), (2, 7, 40, 50, 0.01),
    ],
)  # fmt: skip
def test_against_another_integration(case):
    result = compare_rates(*case[:4], effect_sd=case[4])
    assert (result.log_factor, result.prob_b_better) == approx(by_quadrature(*case), abs=1e-4)


def test_against_the_reference_table(outside):
    table = pd.read_csv(outside / "two_rates.csv")
    result = compare_rates(table.k_a, table.n_a, table.k_b, table.n_b, effect_sd=table.effect_sd)
    assert result.log_factor == approx(table.log_factor, abs=1e-4)
    assert result.prob_b_better == approx(table.prob_b_better, abs=1e-4)


@given(ARM, ARM, st.sampled_from([0.001, 0.3, 3]))
def test_swapping_the_arms_or_the_outcomes_mirrors_the_result(a, b, sd):
    result = compare_rates(*a, *b, effect_sd=sd)
    for counts in [(*b, *a), (a[1] - a[0], a[1], b[1] - b[0], b[1])]:
        mirror = compare_rates(*counts, effect_sd=sd)
        assert mirror.log_factor == approx(result.log_factor, abs=1e-4)
        assert mirror.prob_b_better == approx(1 - result.prob_b_better, abs=1e-4)
    low, high = result.lift_interval(0.9)
    assert -1 <= low <= result.lift <= high < np.inf


@pytest.mark.parametrize("case", [(0, 1, 11, 11, 1), (107, 2400, 122, 2350, 0.3), (0, 9, 0, 30, 2)])
def test_the_lift_against_weighted_draws(case):
    (k_a, n_a, k_b, n_b, sd), rng = case, np.random.default_rng(0)
    middle, effect = logit((np.arange(2_000_000) + 0.5) / 2e6), rng.normal(0, sd, 2_000_000)
    a, b = expit(middle - effect / 2), expit(middle + effect / 2)
    logs = (
        k_a * np.log(a) + (n_a - k_a) * np.log1p(-a) + k_b * np.log(b) + (n_b - k_b) * np.log1p(-b)
    )
    result = compare_rates(k_a, n_a, k_b, n_b, effect_sd=sd)
    shares = [
        np.average(b / a - 1 < x, weights=np.exp(logs - logs.max()))
        for x in (result.lift, *result.lift_interval(0.8))
    ]
    assert shares == approx([0.5, 0.1, 0.9], abs=0.008)


def test_the_counts_broadcast():
    result = compare_rates([[1], [5]], 20, [2, 3, 9], 30, effect_sd=0.5)
    one = compare_rates(5, 20, 9, 30, effect_sd=0.5)
    assert (result.log_factor[1, 2], result.lift[1, 2]) == approx(
        (one.log_factor, one.lift), abs=1e-4
    )


@pytest.mark.parametrize(
    ("counts", "sd", "phrase"),
    [
        ((5, 4, 1, 2), 1, "k_a must be at most n_a"),
        ((1, 4, 0.5, 2), 1, "k_b must be whole"),
        ((1, 4, 1, 2), 0, "effect_sd"),
        (([1, 2], 4, [1, 2, 3], 4), 1, "broadcast"),
    ],
)
def test_bad_input_is_named(counts, sd, phrase):
    with pytest.raises(ValueError, match=phrase):
        compare_rates(*counts, effect_sd=sd)
    with pytest.raises(ValueError, match="level"):
        compare_rates(1, 2, 1, 2, effect_sd=1).lift_interval(90)


@pytest.mark.parametrize(
    ("rate", "trials"), [(0.001, 2000), (0.05, 40), (0.05, 10**7), (0.95, 300)]
)
def test_the_interval_for_the_lift_covers(rate, trials):
    rng = np.random.default_rng(0)
    effects = rng.normal(0, 0.4, 400)
    rates = expit(logit(rate) + np.array([-effects, effects]) / 2)
    k_a, k_b = rng.binomial(trials, rates)
    low, high = compare_rates(k_a, trials, k_b, trials, effect_sd=0.4).lift_interval(0.9)
    lifts = rates[1] / rates[0] - 1
    assert np.mean((low < lifts) & (lifts < high)) == approx(0.9, abs=0.045)


def test_the_chance_of_a_lift_matches_draws_from_the_posterior():
    rng = np.random.default_rng(0)
    a, b = rng.beta(108, 2294, 400_000), rng.beta(123, 2229, 400_000)
    wide = compare_rates(107, 2400, 122, 2350, effect_sd=20)
    lifts = np.array([-2, 0, 0.1, 0.4, 9])
    assert wide.prob_lift_above(lifts) == approx(
        np.mean(b / a - 1 > lifts[:, None], axis=1), abs=0.005
    )
    assert wide.prob_lift_above(0) == approx(wide.prob_b_better, abs=0.001)


def test_a_huge_factor_is_infinite_without_a_warning():
    assert compare_rates(10**5, 10**7, 10**6, 10**7, effect_sd=1).factor == np.inf


@pytest.mark.parametrize(
    ("rate", "lift", "sd", "chance"),
    [
        (0.05, 0.1, 0.3, 0.8),
        (0.0001, 0.5, 0.1, 0.8),
        (0.6, 0.4, 1, 0.8),
        (0.98, 0.01, 0.3, 0.5),
        (0.05, -0.2, 0.1, 0.95),
    ],
)
def test_the_visitors_needed_give_the_chance_that_was_asked_for(rate, lift, sd, chance):
    n, rng = visitors_needed(rate, lift, effect_sd=sd, chance=chance), np.random.default_rng(0)
    k_a, k_b = rng.binomial(n, [[rate], [rate * (1 + lift)]], (2, 3000))
    assert np.mean(compare_rates(k_a, n, k_b, n, effect_sd=sd).factor >= 10) == approx(
        chance, abs=0.04
    )


@pytest.mark.parametrize(
    ("rate", "lift", "message"),
    [(0.95, 0.1, "between 0 and 1"), (0.1, 0, "differ"), (1e-6, 1e-4, "needs over")],
)
def test_a_lift_that_no_experiment_could_show_is_refused(rate, lift, message):
    with pytest.raises(ValueError, match=message):
        visitors_needed(rate, lift, effect_sd=0.3)


def test_a_percentage_never_claims_certainty():
    assert [percent(p) for p in (0, 0.004, 0.5, 0.99, 0.995, 1)] == ["under 1%"] * 2 + [
        "50%",
        "99%",
    ] + ["over 99%"] * 2
