import re

import numpy as np
import pytest
from every_chapter import *
from every_deck import *
from lessons import Answers, own_cells, prose, read, run, title_after
from pytest import approx
from scipy.special import betaln

from bayeslab import bandits, explore

ANSWERS = {
    "prob_worth_it": Answers(
        ["prob_worth_it = np.sum(joint * (rates > 1.1 * rates[:, None]))"],
        {
            "prob_worth_it = joint[difference > 0.1].sum()": "percentage points",
            "prob_worth_it = 0.88": "better at all",
        },
        close=[
            "prob_worth_it = np.mean(rng.beta(123, 2229, 10_000) > 1.1 * rng.beta(108, 2294, 10_000))"
        ],
    ),
    "moved_rate": Answers(
        ["moved_rate = 0.67", "o = 1.5 * np.exp(0.3); moved_rate = o / (1 + o)"],
        {"moved_rate = 0.9": "log odds"},
    ),
    "chance_of_clearing": Answers(
        [],
        {
            "same_pages = simulate(0.05, 0.05, 20_000); chance_of_clearing = np.mean(same_pages.log_factor < 1 / 3)": "is a log",
            "chance_of_clearing = 0.8": "`same_pages`",
        },
        sampled=[
            "same_pages = simulate(0.05, 0.05, 20_000); chance_of_clearing = np.mean(3 * same_pages.factor < 1)",
            "k = rng.binomial(20_000, 0.05, (2, 1000)); same_pages = evidence.compare_rates(k[0], 20_000, k[1], 20_000, effect_sd=0.3)\nchance_of_clearing = np.mean(np.exp(same_pages.log_factor) < 1 / 3)",
        ],
    ),
}


def test_the_factors(c):
    assert c.uniform_factor == approx(
        np.exp(betaln(108, 2294) + betaln(123, 2229) - betaln(230, 4522)), rel=0.002
    )
    assert (c.if_different / c.if_same, c.result.prob_b_better) == approx((0.733, 0.859), abs=0.001)
    assert c.michigan.factor == approx([1.746, 8.8], rel=0.002)
    assert c.michigan.prob_b_better == approx([0.869, 0.989], abs=0.001)
    assert c.chance_at(c.rates, 0.2).mean() / c.if_same == approx(2, abs=0.15)
    assert c.by_width["the two pages"].max() < 1.2 and c.by_width["UK"].max() > 100


def test_a_small_lift_needs_a_large_test(c):
    small = c.power["true lift 10%"]
    assert small[2400] < 0.05 and small[50_000] < 0.8 < small[100_000]


def test_the_prior_corrects_the_winners_curse(c):
    claimed, predicted, true = c.curse.values()
    assert claimed > 2 * true and predicted == approx(true, abs=0.03)


def test_upworthy_under_uniform_priors(upworthy):
    a, b = (
        upworthy[upworthy.arm == arm].set_index("test_id")[["clicks", "impressions"]]
        for arm in (1, 2)
    )
    first, second, both = (
        betaln(x.clicks + 1, x.impressions - x.clicks + 1) for x in (a, b, a + b)
    )
    assert np.mean(both - first - second >= np.log(10)) == approx(0.84, abs=0.005)
    assert 'for "same" in 84% of them' in prose("10")


def test_try_it():
    view = explore.two_rates()
    assert "barely" in title_after(view, 4000) and "is strong" in title_after(view, 10_000)


@pytest.mark.parametrize(
    ("counts", "phrases"),
    [
        ("(100_000, 10**7), (1_000_000, 10**7)", ["beyond all measure", "better is over 99%"]),
        ("(200, 2000), (120, 2000)", ["call for a larger SD"]),
        ("(0, 40), (0, 55)", ["barely|neither", "visitors to each"]),
        ("(400, 10**6), (410, 10**6)", [r"lift is about \+1\.\d%"]),
    ],
)
def test_the_own_data_cells_on_other_counts(counts, phrases):
    said, _ = own_cells("10", "my_a, my_b =", {"(107, 2400), (122, 2350)": counts})
    assert all(re.search(phrase, said) for phrase in phrases)


@pytest.mark.parametrize(
    "counts", [(300, 1000, 330, 1000), (40, 10**5, 55, 10**5), (950, 1000, 960, 990)]
)
def test_the_grids_follow_other_counts(counts):
    cells = [cell.source for cell in read("10").cells if cell.cell_type == "code"]
    last = next(i for i, cell in enumerate(cells) if "assert" in cell)
    code = "\n".join(cell for cell in cells[: last + 1] if "check." not in cell)
    with np.errstate(invalid="ignore"):
        run(code.replace("107, 2400, 122, 2350", str(counts)), names := {})
    (k_a, n_a, k_b, n_b), better = counts, names["joint"][names["difference"] > 0].sum()
    assert better == approx(bandits.prob_best([k_a, k_b], [n_a - k_a, n_b - k_b])[1], abs=0.01)
    apart = betaln(k_a + 1, n_a - k_a + 1) + betaln(k_b + 1, n_b - k_b + 1)
    assert np.log(names["uniform_factor"]) == approx(
        apart - betaln(k_a + k_b + 1, n_a + n_b - k_a - k_b + 1), abs=0.01
    )
