import numpy as np
from every_chapter import *
from every_deck import *
from lessons import Answers, title_after
from pytest import approx

from bayeslab import explore

TWO_STAGE = """
booklets = {}
def two_stage(i, belief):
    if i == 17:
        booklets[0] = 300 + 200 * np.digitize(belief.mean(), [400, 600])
    return 500 if i < 17 else booklets[0]
school_scores = adaptive.simulate(two_stage, school, length=51, prior=prior, seed=rng).scores
two_stage_error = np.sqrt(np.mean((school_scores - school) ** 2))
"""
ANSWERS = {
    "second_difficulty": Answers(
        [
            "second_difficulty = 599",
            "second_difficulty = np.average(grid, weights=prior * prob_correct(grid, 500))",
        ],
        {"second_difficulty = 335": "other answer"},
    ),
    "ideal_length": Answers(
        [
            "ideal_length = np.ceil(51 * (ideal_error / 25) ** 2)",
            "ideal_length = min(n for n in range(1, 999) if (n * information(500, peak)) ** -0.5 <= 25)",
        ],
        {
            "ideal_length = 73": "square root",
            "ideal_length = 51 * (ideal_error / 25) ** 2": "round up",
        },
    ),
    "two_stage_error": Answers(
        [TWO_STAGE + "two_stage_error = round(two_stage_error)"],
        {
            TWO_STAGE + "two_stage_error = abs(school_scores - school).mean()": "Square",
            TWO_STAGE + "two_stage_error = np.std(school_scores)": "root mean square",
            TWO_STAGE.replace("[400, 600]", "[300, 700]"): "wrong booklet",
            TWO_STAGE.replace(
                "two_stage, school", "two_stage, students[:2000]"
            ): "not of the students",
            "two_stage_error = 44": "2,000 numbers",
        },
        [TWO_STAGE],
    ),
}


def test_the_simulator_is_the_loop_on_the_page(c):
    assert [c.by_hand.score, c.by_hand.sd] == approx([c.batched.scores[0], c.batched.sds[0]])


def test_spreading_is_a_trade_and_adapting_is_not(c):
    assert [c.errors.fixed[500], c.errors.spread[500]] == approx([40, 49], abs=2.5)
    assert c.errors.spread[300] < c.errors.fixed[300] and c.errors.adaptive.max() < 43


def test_what_adapting_saves_depends_on_who_sits_and_more_on_the_prior(c):
    even, bell = c.to_match.values()
    assert 22 < even < 26 and bell == approx(41, abs=2)
    assert 2 < c.with_broad_prior - even < bell - c.with_broad_prior


def test_information(c):
    assert 10 * c.luck / c.ten_points == approx((51 * c.information(500, 500)) ** -0.5, rel=0.001)
    assert 500 - c.peak == approx(100 * np.log((1 + np.sqrt(3)) / 2), abs=0.1)
    assert 0.68 < c.prob_correct(500, c.peak) < 0.69 and c.ideal_error == approx(35.6, abs=0.05)


def test_aiming_at_half_is_worst(c):
    assert (c.by_aim.loc["at 50% right"] > 1.1 * c.by_aim.loc["at the peak"]).all()
    assert list(c.by_aim.iloc[:, 0]) == approx([45.1, 38.7, 37.9], rel=0.025)


def test_try_it():
    assert "ability 548, where 80.9%" in title_after(explore.item_curve(), 0.5)
