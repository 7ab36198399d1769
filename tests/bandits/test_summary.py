import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit, logit, softmax
from scipy.stats import nchypergeom_fisher, norm

from bayeslab import bandits, evidence


def log_of(wins, trials):
    """A table with a row for each period and arm."""
    wins, trials = np.broadcast_arrays(np.atleast_2d(wins), trials)
    period, arm = np.indices(wins.shape).reshape(2, -1)
    counts = {"trials": trials.ravel(), "successes": wins.ravel()}
    return pd.DataFrame({"period": period, "arm": arm} | counts)


def verdict(wins, trials, **options):
    return bandits.summarize(log_of(wins, trials), **options)


def test_tests_are_judged_apart_and_an_arm_with_no_data_cannot_win():
    rows = [["Mon", "A", 100, 5], ["Tue", "A", 9, 1], ["Mon", "B", 100, 5], ["Mon", "C", 0, 0]]
    table = bandits.summarize(
        pd.DataFrame(rows, columns=["day", "arm", "trials", "successes"]), floors=0.3
    )
    assert list(table["P(best)"].fillna(-1)) == approx([0.5, -1, 0.5, -1])
    assert list(table["next split"]) == approx([0.45, 1, 0.45, 0.1])


@given(
    st.floats(-9, 5),
    st.floats(1, 5),
    st.floats(0, 2),
    st.sampled_from([0.1, 0.5, 2]),
    st.integers(0, 999),
)
def test_two_arms_of_real_size_agree_with_compare_rates(centre, size, imbalance, sd, seed):
    rate = expit(centre)
    trials = np.minimum(
        10 ** np.array([size, size + imbalance]) / min(rate, 1 - rate), 1e10
    ).round()
    wins = np.random.default_rng(seed).binomial(trials.astype(int), rate)
    ours = verdict(wins, trials, effect_sd=sd).loc[1]
    theirs = evidence.compare_rates(wins[0], trials[0], wins[1], trials[1], effect_sd=sd)
    low, high = theirs.lift_interval()
    assert ours["P(best)"] == approx(theirs.prob_b_better, abs=0.005)
    assert list(ours[["lift", "low", "high"]]) == approx(
        [theirs.lift, low, high], abs=0.03 * (high - low)
    )


def test_a_wide_prior_agrees_with_uniform_ones():
    wins, trials = np.array([107, 122, 123, 81, 240]), np.array([2400, 2350, 2410, 2380, 5000])
    table = verdict(wins, trials, effect_sd=20)
    assert list(table["P(best)"]) == approx(bandits.prob_best(wins, trials - wins), abs=0.01)
    losses = 1000 * bandits.expected_loss(wins, trials - wins)
    assert list(table["loss per 1,000"]) == approx(losses, rel=0.03)


@pytest.mark.parametrize(
    ("periods", "sizes", "rate"),
    [(14, (900, 100), 0.05), (200, (700, 300), 0.0005), (150, (1, 1), 0.5), (60, (2, 5), 0.3)],
)
def test_periods_agree_with_the_exact_likelihood_given_their_totals(periods, sizes, rate):
    rng, effects = np.random.default_rng(1), np.linspace(-1.495, 1.495, 300)
    trials = rng.permuted(np.tile(sizes, (periods, 1)), axis=1)
    wins = rng.binomial(trials, expit(rng.normal(logit(rate), 0.5, (periods, 1)) + [0, 0.1]))
    tables, repeats = np.unique(np.hstack([wins, trials]), axis=0, return_counts=True)
    logs = norm.logpdf(effects, 0, 0.5)
    for (k_a, k_b, n_a, n_b), times in zip(tables, repeats, strict=True):
        if 0 < k_a + k_b < n_a + n_b:
            logs += times * nchypergeom_fisher.logpmf(
                k_b, n_a + n_b, n_b, k_a + k_b, np.exp(effects)
            )
    assert verdict(wins, trials)["P(best)"][1] == approx(
        softmax(logs)[effects > 0].sum(), abs=0.015
    )


@pytest.mark.parametrize(
    ("wins", "trials"), [([351, 0], [7000, 3]), ([200, 0], [20_000, 40]), ([7, 0], [70_000, 3])]
)
def test_a_new_arm_with_no_success_is_not_the_favourite(wins, trials):
    assert 0.4 < verdict(wins, trials)["P(best)"][1] < 0.505


def test_identical_pages_that_follow_the_split_seldom_get_a_winner():
    rng, sure = np.random.default_rng(0), []

    def after_a_week(rate, wins, trials, table):
        for _ in range(7):
            trials = [*trials, rng.multinomial(1000, table["next split"])]
            wins = [*wins, rng.binomial(trials[-1], rate)]
            table = verdict(wins, np.array(trials))
        return wins, trials, table

    for _ in range(120):
        first = after_a_week(0.05, [], [], {"next split": [0.5, 0.5]})
        sure.append([after_a_week(rate, *first)[2]["P(best)"].max() > 0.95 for rate in (0.05, 0.1)])
    assert np.mean(sure, axis=0).max() <= 0.15


@pytest.mark.parametrize(
    ("rate", "visitors"), [(0.0005, 500), (0.05, 20), (0.05, 10**6), (0.9, 100)]
)
def test_the_chances_and_intervals_keep_their_promise(rate, visitors):
    rng, stated, came_true, covered = np.random.default_rng(0), [], [], []
    for _ in range(200):
        effects, trials = (
            rng.normal(0, 0.5 / np.sqrt(2), 4),
            rng.integers(2 * visitors, size=(10, 4)),
        )
        rates = expit(rng.normal(logit(rate), 0.3, (10, 1)) + effects)
        table = verdict(rng.binomial(trials, rates), trials)
        stated.append(table["P(best)"].max())
        came_true.append(table["P(best)"].idxmax() == effects.argmax())
        # With a million visitors, the lift in a typical period needs its own exact definition.
        typical = trials.sum(axis=1) @ rates
        lifts = (typical / typical[0] - 1)[1:]
        covered.append((table.low[1:] - 0.002 < lifts) & (lifts < table.high[1:] + 0.002))
    assert np.mean(came_true) == approx(np.mean(stated), abs=0.08) and np.mean(covered) > 0.84


@given(
    st.permutations(["week", "id", "period", "arm", "trials", "successes", "rate"]),
    st.integers(0, 99),
)
def test_the_order_of_columns_and_rows_changes_nothing(columns, seed):
    log = pd.concat([log_of([[5, 9, 7], [8, 6, 9]], [90, 100, 110]).assign(week=w) for w in (1, 2)])
    log = log.assign(id=range(12), rate=log.successes / log.trials)
    expected = bandits.summarize(log[["week", "period", "arm", "trials", "successes"]])
    found = bandits.summarize(log[columns].sample(frac=1, random_state=seed)).loc[expected.index]
    assert found[["P(best)", "next split"]].to_numpy() == approx(
        expected[["P(best)", "next split"]].to_numpy()
    )
    assert expected.index.names == ["week", "arm"] and expected["P(best)"].sum() == approx(2)


def test_a_daily_log_gets_one_verdict_for_each_arm():
    table = verdict([[20, 26], [25, 27], [15, 22]], 500)
    assert table[["trials", "successes"]].to_numpy().tolist() == [[1500, 60], [1500, 75]]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"bounces": [5, 5, 7, 9]}, {}, r"(?s)no rival.*by=\[\]"),
        ({"arm": list("AABC")}, {}, "'A' twice"),
        ({"arm": ["A", None, "B", "C"]}, {}, "every row"),
        ({"successes": [1, 2, 3, 101]}, {}, "at most trials"),
        ({}, {"effect_sd": 0}, "effect_sd"),
        ({}, {"by": "week"}, "by names 'week'"),
    ],
)
def test_bad_input_is_named(change, options, message):
    with pytest.raises(ValueError, match=message):
        bandits.summarize(log_of([1, 2, 3, 4], 100).assign(**change), **options)


def test_what_was_read_with_by_is_judged_apart_whatever_it_is_called():
    experiment = bandits.read_experiment(log_of([[5, 9], [9, 5]], 100), by="period")
    assert list(bandits.summarize(experiment)["P(best)"] > 0.5) == [False, True, True, False]


@pytest.mark.parametrize(
    "trials",
    [[[2000, 0], [0, 2000]], [[1, 0], [0, 1]] * 200 + [[1, 1]] * 5],
    ids=["before and after", "moments"],
)
def test_arms_that_were_not_tried_together_are_refused(trials):
    with pytest.raises(ValueError, match="same period"):
        verdict(np.array(trials) // 20, trials)


def test_each_test_gets_its_own_sentences():
    rows = [["x", "A", 2400, 107], ["x", "B", 2350, 122], ["x", "C", 0, 0], ["y", "A", 9, 1]]
    rows += [["z", "A", 10**9, 50_100_000], ["z", "B", 10**9, 50_000_000]]
    table = pd.DataFrame(rows, columns=["test", "arm", "trials", "successes"])
    x, y, z = re.split(r"^\w:$", bandits.describe(bandits.summarize(table)), flags=re.M)[1:]
    assert "'B', with a chance of 87%" in x and "about +15%, with a 90% interval of -6% to +4" in x
    assert "no verdict: 'C'" in x and "nothing to compare" in y
    assert "'A', with a chance of over 99%" in z and "'B' over 'A' is about -0.200%" in z


def exact_chances(wins, trials, sd):
    """Given the middle log odds, the arms are independent. This sums over both on fine grids."""
    grid, middles = (
        np.linspace(-9, 9, 1501),
        logit(wins.sum() / trials.sum()) + np.linspace(-1.6, 1.6, 81) * sd,
    )
    likelihoods = softmax(wins[:, None] * grid - trials[:, None] * np.logaddexp(0, grid), axis=1)
    logs, chances = [], []
    for middle in middles:
        masses = likelihoods * norm.pdf(grid, middle, sd / np.sqrt(2)) + 1e-300
        logs.append(np.log(masses.sum(axis=1)).sum())
        masses /= masses.sum(axis=1, keepdims=True)
        below = np.log(masses.cumsum(axis=1) - masses / 2)
        chances.append((masses * np.exp(below.sum(axis=0) - below)).sum(axis=1))
    return softmax(logs) @ chances


@pytest.mark.parametrize(
    ("arms", "visitors", "rate", "sd"),
    [
        (8, 200, 0.05, 0.5),
        (30, 20, 0.5, 0.5),
        (50, 100, 0.5, 0.5),
        (100, 100, 0.3, 0.5),
        (100, 20, 0.3, 0.5),
        (50, 100, 0.05, 2),
        (200, 500, 0.01, 0.5),
    ],
)
def test_many_arms_match_a_sum_on_a_grid(arms, visitors, rate, sd):
    trials = np.full(arms, visitors)
    wins = np.random.default_rng(0).binomial(trials, rate)
    found = verdict(wins, trials, effect_sd=sd)["P(best)"].to_numpy()
    assert found == approx(exact_chances(wins, trials, sd), abs=0.01)
