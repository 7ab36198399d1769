import mpmath as mp
import numpy as np
import pandas as pd
import pytest
from empiricaldist import Pmf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from bayeslab.evidence import bayes_factor, describe, log_bayes_factor

SIDES = ["both", "above", "below"]
counts = st.integers(0, 50) | st.integers(0, 5 * 10**8)
shapes = st.floats(0.01, 1e6)
nulls = st.integers(1, 1023).map(lambda i: i / 1024)


def close(expected):
    return approx(expected, rel=1e-6, abs=1e-6)


def reference_integral(a, b, null, side):
    """By 40-digit quadrature over log odds, in steps that suit the integrand's own scale."""
    if side == "both":
        return mp.log(mp.beta(a, b))
    edge, mode = mp.log(null / (1 - null)), mp.log(a / b)
    peak = max(edge, mode) if side == "above" else min(edge, mode)
    rate = 1 / (1 + mp.exp(-peak))
    scale = min(1, 1 / (abs(a - (a + b) * rate) + mp.sqrt((a + b) * rate * (1 - rate))))
    points = [peak + sign * scale * 4**i for sign in (-1, 1) for i in range(9)] + [peak]
    points = sorted([edge] + [u for u in points if (u > edge if side == "above" else u < edge)])

    def height(u):
        return -a * mp.log1p(mp.exp(-u)) - b * mp.log1p(mp.exp(u))

    area = mp.quad(lambda u: mp.exp(height(u) - height(peak)), points, maxdegree=4)
    return height(peak) + mp.log(area)


def reference(k, n, prior, null, side):
    with mp.workdps(40):
        a, b, null = mp.mpf(prior[0]), mp.mpf(prior[1]), mp.mpf(null)
        after = reference_integral(a + k, b + (n - k), null, side)
        before = reference_integral(a, b, null, side)
        return float(after - before - k * mp.log(null) - (n - k) * mp.log(1 - null))


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("k", "n", "prior", "null"),
    [
        (0, 0, (2, 3), 0.3),
        (0, 10**9, (1, 1), 0.5),
        (10**9, 10**9, (0.5, 0.5), 1e-300),
        (500_071_000, 10**9, (1, 1), 0.5),
        (500_000_000, 10**9, (1e9, 1e9), 0.5),
        (499_660_000, 10**9, (7, 7), 0.5),
        (299_935_000, 10**9, (1, 1), 0.3),
        (3, 10**9, (0.01, 5), 1e-9),
        (10**9 - 400, 10**9, (1, 1), 1 - 1e-12),
        (10, 3000, (5000, 2), 0.4),
        (500_002_600_000, 10**12, (1, 1), 0.5),
    ],
)
def test_against_mpmath(k, n, prior, null, side):
    assert log_bayes_factor(k, n, prior, null=null, side=side) == close(
        reference(k, n, prior, null, side)
    )


@given(st.integers(0, 9), st.floats(-45, 45), shapes, shapes, nulls, st.sampled_from(SIDES))
def test_random_cases_against_mpmath(digits, z, a, b, null, side):
    n = 10**digits
    k = int(np.clip(n * null + z * np.sqrt(n * null * (1 - null)), 0, n))
    assert log_bayes_factor(k, n, (a, b), null=null, side=side) == close(
        reference(k, n, (a, b), null, side)
    )


def test_against_the_reference_table(outside):
    table = pd.read_csv(outside / "beta_bayes_factors.csv")
    ours = [
        log_bayes_factor(r.k, r.n, (r.a, r.b), null=r.null, side=r.side) for r in table.itertuples()
    ]
    assert len(ours) == 39 and ours == close(list(table.log_bf10))


@given(counts, counts, counts, counts, shapes, shapes, nulls, st.sampled_from(SIDES))
def test_batch_equals_sequential(hits, misses, more_hits, more_misses, a, b, null, side):
    def log_factor(k, failures, prior):
        return log_bayes_factor(k, k + failures, prior, null=null, side=side)

    first = log_factor(hits, misses, (a, b))
    second = log_factor(more_hits, more_misses, (a + hits, b + misses))
    batch = log_factor(hits + more_hits, misses + more_misses, (a, b))
    assert first + second == approx(batch, rel=1e-6, abs=1e-6 + 1e-14 * abs(first))


@given(counts, counts, shapes, shapes, nulls)
def test_heads_and_tails_are_symmetric(heads, tails, a, b, null):
    for side, mirror in [("both", "both"), ("above", "below")]:
        flipped = log_bayes_factor(tails, heads + tails, (b, a), null=1 - null, side=mirror)
        assert log_bayes_factor(heads, heads + tails, (a, b), null=null, side=side) == close(
            flipped
        )


@given(counts, counts, shapes.map(lambda a: (a, a)) | st.just(Pmf(1.0, [0.0, 0.25, 0.75, 1.0])))
def test_two_sides_average_to_the_whole(heads, tails, prior):
    both, above, below = (log_bayes_factor(heads, heads + tails, prior, side=s) for s in SIDES)
    assert np.logaddexp(above, below) - np.log(2) == close(both)


def test_pmf_priors():
    grid = np.arange(101) / 100
    assert bayes_factor(140, 250, Pmf(1.0 * (grid != 0.5), grid)) == approx(0.4667234)
    assert bayes_factor([0, 2, 3], 3, Pmf(1.0, [0.0, 1.0])) == approx([4, 0, 4])
    with mp.workdps(40):
        rate = mp.mpf(0.30002)
        exact = 300_010_000 * mp.log(rate / 0.3) + 699_990_000 * mp.log(
            (1 - rate) / (1 - mp.mpf(0.3))
        )
    assert log_bayes_factor(300_010_000, 10**9, Pmf(1.0, [0.30002]), null=0.3) == close(
        float(exact)
    )


@pytest.mark.parametrize("side", SIDES)
def test_arrays_broadcast_across_blocks(side):
    k, n = np.arange(200)[:, None], np.arange(1000, 1100)
    factors = log_bayes_factor(k, n, side=side)
    assert factors.shape == (200, 100)
    assert factors[199, 98] == approx(log_bayes_factor(199, 1098, side=side))
    assert bayes_factor([], [], side=side).shape == (0,)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"k": 11}, "k must be at most n"),
        ({"k": -1}, "k must be whole"),
        ({"n": [10, 10.5]}, "n must be whole.*10.5"),
        ({"n": 1e13}, "n must be whole"),
        ({"k": np.nan}, "k must be finite"),
        ({"k": "three"}, "k must be numbers"),
        ({"k": [1, 2], "n": [3, 4, 5]}, "must broadcast"),
        ({"prior": (0, 0)}, "prior must have"),
        ({"prior": (1, np.inf)}, "prior must be finite"),
        ({"prior": ()}, "Beta parameters"),
        ({"prior": Pmf([], dtype=float)}, "prior is empty"),
        ({"prior": Pmf(1.0, [0.2, 0.5]), "side": "above"}, "empty above"),
        ({"prior": Pmf(1.0, [20, 50])}, "from 0 to 1"),
        ({"null": 1}, "null"),
        ({"null": np.nan}, "null"),
        ({"side": "greater"}, "side"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        bayes_factor(**{"k": 3, "n": 10} | changes)


@pytest.mark.parametrize(
    ("factor", "phrase"),
    [
        (1, "neither"),
        (0.4667234, "fair over biased by 2.14 to 1: the evidence is barely"),
        (3, "biased over fair by 3 to 1: the evidence is substantial"),
        (1 / 12, "is strong"),
        (32.5, "very strong"),
        (2364, "2,364 to 1: the evidence is decisive"),
        (bayes_factor(5000, 5000), "biased over fair beyond all measure"),
        (1.001, "neither"),
        (0, "fair over biased beyond all measure"),
    ],
)
def test_describe(factor, phrase):
    assert phrase in describe(factor, "biased", "fair")


@pytest.mark.parametrize("factor", [-0.7, np.nan, [1, 2]])
def test_describe_refuses_what_is_no_factor(factor):
    with pytest.raises(ValueError, match="factor must"):
        describe(factor)


@given(st.sampled_from([3, 10, 30, 100]), st.floats(-0.01, 0.01), st.sampled_from([1, -1]))
def test_the_word_suits_the_number_that_is_shown(edge, gap, side):
    sentence = describe((edge * (1 + gap)) ** side)
    shown = float(sentence.split(" by ")[1].split()[0])
    assert describe(shown).split(":")[1] == sentence.split(":")[1]
    assert shown == pytest.approx(edge * (1 + gap), rel=0.005)
