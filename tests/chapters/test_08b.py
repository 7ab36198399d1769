import numpy as np
from every_chapter import *
from lessons import Answers, title_after
from pytest import approx

from bayeslab import adaptive, explore

ANSWERS = {
    "best_single": Answers(
        [
            "best_single = 480",
            "best_single = 10 * np.argmin([np.mean(1 / information(small_class, d)) for d in range(0, 1001, 10)])",
        ],
        {"best_single = 670": "most information"},
    ),
    "error_at_pass_mark": Answers(
        ["error_at_pass_mark = predicted_error(best_fixed, np.array([650]))"],
        {"error_at_pass_mark = 1 / information(650, best_fixed).sum()": "squared"},
        close=[
            "error_at_pass_mark = (27 * information(650, 310) + 24 * information(650, 610)) ** -0.5"
        ],
    ),
    "best_second": Answers(
        [
            "best_second = 290",
            "b = prior * (1 - prob_correct(grid, 500)); b.normalize(); best_second = adaptive.least_variance(b, choices)",
        ],
        {"best_second = 330": "posterior mean"},
    ),
}


def test_the_best_design_is_two_piles(c):
    assert c.best_fixed == approx(np.repeat([315, 610], [27, 24]), abs=8)
    assert "error is 52.2" in title_after(explore.two_piles(), 320, 600, 27)


def test_the_package_finds_the_least_expected_variance(c):
    belief = c.prior * c.prob_correct(c.grid, 650) ** 3
    belief.normalize()
    by_hand = min(c.choices, key=lambda difficulty: c.expected_variance(belief, difficulty))
    assert adaptive.least_variance(belief, c.choices) == by_hand


def test_the_strategies(c):
    even, broad, bell = (c.summary[column] for column in c.summary)
    assert list(even) == approx([59.4, 54.4, 53.3, 38.7, 37.9, 37.8], rel=0.025)
    assert 35.6 < even["least variance"] < 1.1 * 35.6
    assert bell["at the peak"] < 35.6 and bell["best fixed"] > bell["all 500"] + 2
    assert list(broad[["best fixed", "all 500"]]) == approx([49.2, 52.3], abs=1.2)
