from functools import cache

import numpy as np
import pytest
from every_chapter import *
from every_deck import *
from lessons import Answers, own_cells, title_after
from pytest import approx

from bayeslab import adaptive, explore

ANSWERS = {
    "items_needed": Answers(
        [
            "items_needed = 1 + np.sum(np.cumsum(-np.sort(-bank.information(2))) < 1 / 0.09)",
            "items_needed = min(n for n in range(1, 99) if pd.Series(bank.information(2)).nlargest(n).sum() ** -0.5 <= 0.3)",
        ],
        {"items_needed = 22": "only once"},
    ),
    "overlap": Answers(
        [
            "def overlap(e): return e @ e / round(e.sum())",
            "def overlap(e): return np.average(e, weights=e)",
        ],
        {"def overlap(exposure): return np.mean(exposure)": "both see"},
    ),
    "smallest_top": Answers(
        [
            "smallest_top = 50",
            "smallest_top = next(top for top in (40, 50, 60) if exposure_of(test_everyone(top=top)).max() <= 0.4)",
        ],
        {
            "smallest_top = 2": "Simulate",
            "smallest_top = 40": "still seen",
            "smallest_top = 60": "shorter",
        },
    ),
}


@pytest.fixture(scope="module", autouse=True)
def simulate_each_top_once(chapter):
    names = chapter.exercises["smallest_top"].names
    names["test_everyone"] = cache(names["test_everyone"])


def test_information_is_the_slope_squared_over_the_noise(c):
    p = c.trio.prob_correct(c.grid)
    slope = (c.trio.prob_correct(c.grid + 0.001) - c.trio.prob_correct(c.grid - 0.001)) / 0.002
    assert np.allclose(slope**2 / (p * (1 - p)), c.trio.information(c.grid), atol=1e-5)


def test_the_best_item_is_not_the_nearest(c):
    assert c.nearest != c.most_informative
    assert c.rmse(c.by_information) < 0.85 * c.rmse(c.by_difficulty)


def test_the_simulator_is_the_loop_on_the_page(c):
    assert list(c.batched.items[0]) == c.asked and c.batched.scores[0] == approx(c.belief.mean())


def test_the_extremes_take_longest(c):
    assert c.lengths[abs(c.students) > 2].mean() > 1.3 * c.lengths[abs(c.students) < 1].mean()


def test_a_longer_shortlist_trades_error_for_exposure(c):
    assert c.trade_off["highest exposure"].is_monotonic_decreasing
    assert c.trade_off.RMSE.iloc[0] < c.trade_off.RMSE.iloc[-1]


def test_coverage_holds_on_average_and_not_at_the_ends(c):
    assert abs(c.covered.mean() - 0.9) < 0.01 and max(c.coverage[-5], c.coverage[2]) < 0.88


def test_the_winners_curse_needs_choosing(c):
    true, faulty, random_true, random_faulty = (c.faulty[column] for column in c.faulty)
    assert faulty["stated error"] < true["stated error"] and faulty.coverage < 0.85
    assert random_faulty["stated error"] == approx(random_true["stated error"], rel=0.04)
    assert random_faulty.coverage > faulty.coverage + 0.05
    assert faulty.iloc[-1] > 1.25 and random_faulty.iloc[-1] < 1.1


def test_try_it(c):
    view = explore.stopping(c.bank, c.prior, seed=1)
    assert "needs 4 items" in title_after(view, 0.6) and "needs 20 items" in title_after(view, 0.3)


def test_the_own_data_cells_work_on_another_scale(c):
    bank = adaptive.ItemBank(
        c.my_bank.a / 100, 500 + 100 * c.my_bank.b, c.my_bank.c, names=c.my_bank.names
    )
    _, scaled = own_cells("09", "my_mean, my_sd =", {"= 0, 1": "= 500, 100"}, my_bank=bank)
    assert list(scaled.my_scores["mean"]) == approx(list(500 + 100 * c.my_scores["mean"]), abs=0.6)
    assert list(scaled.plans.loc["RMSE"]) == approx(list(100 * c.plans.loc["RMSE"]), rel=0.06)
