import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import trapezoid
from scipy.special import gammaln, logsumexp
from scipy.stats import nchypergeom_fisher, norm

from bayeslab.evidence._given_total import log_factors, log_likelihood

EFFECTS = np.array([-4, -1, -0.1, 0, 0.3, 2.5])


def by_every_term(k_a, n_a, k_b, n_b, effects):
    x = np.arange(max(0, k_a + k_b - n_a), min(k_a + k_b, n_b) + 1)
    logs = -gammaln([x + 1, n_b - x + 1, k_a + k_b - x + 1, n_a - k_a - k_b + x + 1]).sum(axis=0)
    return logsumexp(logs) - logsumexp(logs + effects[:, None] * (x - k_b), axis=1)


def test_it_is_fishers_noncentral_distribution():
    theirs = nchypergeom_fisher.logpmf(63, 185, 93, 101, np.exp(EFFECTS))
    assert log_likelihood(np.array([[38.0], [92], [63], [93]]), EFFECTS)[0] == approx(
        theirs - theirs[3], abs=1e-6
    )


@given(st.integers(0, 999))
def test_tables_of_any_size_together_match_the_whole_sum(seed):
    rng = np.random.default_rng(seed)
    n = (10 ** rng.uniform(-0.5, 4.5, (2, 8))).astype(int)
    k = rng.binomial(n, rng.beta(0.3, 0.3, 8))
    tables = np.array([k[0], n[0], k[1], n[1]], dtype=float)
    expected = [by_every_term(*table, EFFECTS) for table in tables.T]
    assert log_likelihood(tables, EFFECTS) == approx(np.array(expected), abs=1e-4)


@pytest.mark.parametrize(
    "table", [(0, 1000, 2, 1000), (0, 1, 11, 11), (107, 2400, 122, 2350), (0, 5, 0, 9)]
)
@pytest.mark.parametrize("sd", [0.01, 0.5, 2])
def test_a_factor_matches_a_fine_grid(table, sd):
    effects = sd * np.linspace(-7, 7, 2001)
    expected = trapezoid(np.exp(by_every_term(*table, effects)) * norm.pdf(effects, 0, sd), effects)
    assert np.exp(log_factors(np.array(table, float)[:, None], sd)) == approx([expected], rel=0.005)
