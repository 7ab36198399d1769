import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import beta, betabinom

from bayeslab.priors import estimate_groups
from bayeslab.priors._groups import _at_least

NEAR_FIFTY = [50, 48, 55, 45, 52, 49, 51, 53]


@pytest.mark.parametrize("groups", [6, 50])
@pytest.mark.parametrize(
    ("mean", "strength", "trials"),
    [
        (1e-4, 1e5, 1e5),
        (1e-4, 1e4, 1e4),
        (0.05, 200, 1e3),
        (0.5, 100, 30),
        (0.5, 5, 1e7),
        (0.99, 1000, 2000),
    ],
)
def test_the_intervals_cover_and_groups_that_belong_are_seldom_named(
    mean, strength, trials, groups
):
    rng, covered, named = np.random.default_rng(0), [], []
    for _ in range(60 if groups == 6 else 40):
        rates = rng.beta(mean * strength, (1 - mean) * strength, groups)
        n = (trials * rng.lognormal(0, 0.7, groups)).astype(int) + 1
        found = estimate_groups(rng.binomial(n, rates), n)
        covered.append((found.low < rates) & (rates < found.high))
        named.append(found.problem != "")
    # Where the spread can hardly be seen, the exact posterior too covers only about 85%.
    assert 0.83 < np.mean(covered) < 0.95 and np.mean(named) < 0.015


def test_the_batters_are_shrunk_as_in_the_published_analysis():
    hits = [18, 17, 16, 15, 14, 14, 13, 12, 11, 11, 10, 10, 10, 10, 10, 9, 8, 7]
    found = estimate_groups(hits, 45)
    assert found.estimate[0] == approx(0.294, abs=0.005) and not any(found.problem)


@pytest.mark.parametrize("is_turned", [False, True])
@pytest.mark.parametrize(
    ("k", "n"), [([12], [50]), ([240, 260], [1000, 1000]), ([0], [500]), ([500] * 3, [1000] * 3)]
)
def test_a_group_that_does_not_belong_is_named_and_left_alone(k, n, is_turned):
    hits, trials = np.array(NEAR_FIFTY + k), np.array([1000] * 8 + n)
    hits = trials - hits if is_turned else hits
    found = estimate_groups(hits, trials)
    word = "high" if (k[0] > 0) != is_turned else "low"
    assert [word in problem for problem in found.problem] == [False] * 8 + [True] * len(k)
    own = beta.interval(0.9, hits[-1] + 0.5, trials[-1] - hits[-1] + 0.5)
    assert (found.low.iloc[-1], found.high.iloc[-1]) == approx(own)
    pd.testing.assert_frame_equal(found[:8], estimate_groups(hits[:8], 1000))


@given(st.integers(1, 2000), st.floats(0.01, 1), st.floats(0.5, 500), st.floats(0.5, 5000))
def test_a_tail_matches_scipys(trials, share, a, b):
    hits = max(1, round(share * trials))
    exact = betabinom.pmf(np.arange(hits, trials + 1), trials, a, b).sum()
    assert _at_least(*np.array([hits, trials, a, b], float)) == approx(exact, rel=0.2, abs=1e-12)


@given(
    st.lists(
        st.tuples(st.sampled_from([0, 0.001, 0.5, 1]), st.sampled_from([1, 7, 10**10])),
        min_size=2,
        max_size=6,
    )
)
def test_any_counts_give_ordered_rates(groups):
    found = estimate_groups(
        [round(rate * n) for rate, n in groups] + [0], [n for _, n in groups] + [0]
    )
    assert ((found.low >= 0) & (found.low <= found.high) & (found.high <= 1)).all()
    assert found.estimate.between(0, 1).all()


def test_two_wobbly_flippers_stand_out(outside):
    people = pd.read_csv(outside / "bartos_flippers.csv")
    found = estimate_groups(people.same, people.flips)
    assert set(found.index[found.problem != ""]) == set(found["raw rate"].nlargest(2).index)
