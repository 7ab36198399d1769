import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lessons import prose
from pytest import approx
from scipy.special import expit, logit
from scipy.stats import beta

from bayeslab import priors


@pytest.mark.parametrize("truth", [(2, 160), (0.7, 0.7), (500, 500)])
def test_a_population_is_recovered(truth):
    rng = np.random.default_rng(0)
    trials = rng.integers(500, 8000, 3000)
    assert priors.fit_beta(rng.binomial(trials, rng.beta(*truth, 3000)), trials) == approx(
        truth, rel=0.1
    )


@pytest.mark.parametrize("truth", [0.1, 0.8])
def test_an_effect_sd_is_recovered(truth):
    rng = np.random.default_rng(0)
    middles, effects = rng.normal(-2, 1, 1500), rng.normal(0, truth, 1500)
    k_a, k_b = rng.binomial(5000, expit([middles - effects / 2, middles + effects / 2]))
    assert priors.fit_effect_sd(k_a, 5000, k_b, 5000) == approx(truth, rel=0.08)


@given(st.sampled_from([1, 45, 10**9]), st.sampled_from([0, 0.3, 1]), st.integers(2, 40))
def test_groups_that_are_all_alike_give_a_finite_fit(trials, rate, groups):
    hits = [round(rate * trials)] * groups
    a, b = priors.fit_beta(hits, trials)
    assert min(a, b) > 0 and a + b < 2 * groups * trials + 3
    assert a / (a + b) == approx(hits[0] / trials, abs=0.35 if trials == 1 else 0.05)


def test_no_effects_give_a_small_sd():
    assert 0 < priors.fit_effect_sd([100] * 30, 2000, [100] * 30, 2000) < 0.05


def test_upworthy_and_the_flippers(upworthy, outside):
    assert priors.fit_beta(upworthy.clicks, upworthy.impressions) == approx(
        (2.290, 165.9), rel=0.002
    )
    a, b = (upworthy[upworthy.arm == arm].set_index("test_id") for arm in (1, 2))
    assert priors.fit_effect_sd(a.clicks, a.impressions, b.clicks, b.impressions) == approx(
        0.324, abs=0.003
    )
    people = pd.read_csv(outside / "bartos_flippers.csv")
    fit = beta(*priors.fit_beta(people.same, people.flips))
    assert (fit.mean(), fit.std()) == approx((0.510, 0.0156), abs=0.0006)


@pytest.mark.parametrize(("k", "n"), [(3, 10), ([3], [10]), ([3, 0], [10, 0])])
def test_one_group_is_no_population(k, n):
    with pytest.raises(ValueError, match="at least two"):
        priors.fit_beta(k, n)


def test_upworthy_winners_deliver_less_than_they_claim(upworthy):
    both = upworthy[upworthy.arm <= 2].pivot(index="test_id", columns="arm").dropna()
    k, n = (both[column].to_numpy(int) for column in ("clicks", "impressions"))
    early = np.random.default_rng(0).hypergeometric(k, n - k, n // 2)
    claimed, later = (
        np.diff(np.log((x + 0.5) / (n / 2 - x + 0.5)))[:, 0] for x in (early, k - early)
    )
    variance = (1 / (early + 0.5)).sum(axis=1)
    won = abs(claimed) > 1.645 * np.sqrt(variance)
    predicted = claimed * 0.305**2 / (0.305**2 + variance)
    lifts = [np.expm1((np.sign(claimed) * x)[won].mean()) for x in (claimed, later, predicted)]
    (said,) = re.findall(r"picked the (\d+) or so.*?(\d+)%.*?(\d+)%.*?(\d+)%", prose("10"))
    assert won.sum() == approx(int(said[0]), rel=0.1)
    assert lifts == approx([int(lift) / 100 for lift in said[1:]], abs=0.07)


@pytest.mark.parametrize(
    ("trials", "rate", "experiments"),
    [
        (1000, 0.001, 4000),
        (100, 0.02, 2000),
        (3000, 0.011, 400),
        (10**7, 0.3, 300),
        (10, 0.5, 2000),
        (100, 0.98, 2000),
    ],
)
def test_an_effect_sd_is_recovered_however_rare_the_successes(trials, rate, experiments):
    fits = []
    for seed in range(9):
        rng = np.random.default_rng(seed)
        effects = rng.normal(0, 0.5, experiments)
        k_a, k_b = rng.binomial(trials, expit(logit(rate) + np.array([-effects, effects]) / 2))
        fits.append(priors.fit_effect_sd(k_a, trials, k_b, trials))
    # With two successes an experiment, luck alone moves a fit by a tenth.
    assert np.mean(fits) == approx(0.5, rel=0.2 if trials * rate < 2 else 0.1)
    assert np.mean(abs(np.array(fits) - 0.5) < 0.1) > 0.75


@pytest.mark.parametrize(
    ("mean", "trials"), [(1e-4, 50_000), (0.05, 20), (0.5, 10**6), (0.99, 500)]
)
def test_a_learned_prior_covers_the_next_groups(mean, trials):
    rng, covered = np.random.default_rng(0), []
    truth = beta(*(np.array([mean, 1 - mean]) * 4 / min(mean, 1 - mean)))
    for _ in range(20):
        fit = priors.fit_beta(rng.binomial(trials, truth.rvs(200, rng)), trials)
        covered.append(np.diff(truth.cdf(beta.interval(0.9, *fit))))
    # One Beta cannot hold the doubt about the spread, which shows with one success a group.
    assert (0.8 if trials == 20 else 0.86) < np.mean(covered) < 0.94
