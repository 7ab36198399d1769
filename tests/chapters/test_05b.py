import numpy as np
from every_chapter import *
from lessons import Answers, prose, title_after
from pytest import approx

from bayeslab import bandits, explore

ANSWERS = {
    "plays_to_explore": Answers(
        [
            "plays_to_explore = 4",
            "plays_to_explore = min(n for n in range(1, 9) if worth(untried, (3, 2), n) > worth_of_playing((3, 2), untried, n) + 1e-9)",
        ],
        {"plays_to_explore = 2": "both orders", "plays_to_explore = 3": "tie exactly"},
    ),
    "plays_to_gamble": Answers(
        [
            "plays_to_gamble = min(n for n in range(1, 99) if bandits.lookahead_index(0, 0, n) > 0.85)",
            "plays_to_gamble = np.ceil(1 + 0.35 / (0.15 * 0.075))",
        ],
        {"plays_to_gamble = 32": "just short"},
    ),
    "plays_to_rule_out": Answers(
        [
            "plays_to_rule_out = 1740",
            "from scipy.stats import entropy; plays_to_rule_out = np.log(1e4) / entropy([0.35, 0.65], [0.4, 0.6])",
        ],
        {"plays_to_rule_out = 756": "natural log"},
    ),
}


def test_backward_induction(c):
    worths = [c.worth(c.untried, c.untried, plays) for plays in [1, 2, 10, 25]]
    assert worths == approx([bandits.optimal_value(plays) for plays in [1, 2, 10, 25]])
    assert worths[1:3] == approx([13 / 12, 6.0217857142857])


def test_optimal_means_on_average_over_the_prior(c):
    regret = c.duel.loc["regret"]
    assert regret["random rates: optimal"] == approx(
        25 * 2 / 3 - bandits.optimal_value(25), abs=0.05
    )
    assert regret["random rates: optimal"] < regret["random rates: greedy"] - 0.05
    assert list(10 - regret.iloc[2:]) == approx([8.59, 8.72], abs=0.04)


def test_the_index(c):
    assert c.gain_from_trying(0, 0, 10, 0.6) == approx(0.72 - 0.1)
    assert c.index == approx(10**0.5 / (1 + 10**0.5), abs=0.001)
    assert c.gain_from_trying(3, 2, 50, bandits.lookahead_index(3, 2, 50)) == approx(0, abs=0.001)
    assert 40 - c.near_optimum["look-ahead"].regret > 0.997 * bandits.optimal_value(60)
    assert c.final["look-ahead"].regret < 0.65 * c.final["Thompson"].regret


def test_regret_grows_with_the_log(c):
    regret = c.growth.regret
    assert c.tenfold["more regret"].sum() == approx(18.7, abs=0.1)
    assert (regret[20_000] - regret[200]) / 2 == approx(15, abs=2) and regret[20_000] < 4 * regret[
        200
    ]
    assert regret[20_000] < 2.2 * c.regret_of(bandits.thompson, c.machines, 1000, 1000).regret


def test_try_it():
    view = explore.lookahead()
    for *values, bonus in [
        (2, 2, 100, "0.30"),
        (20, 20, 100, "0.13"),
        (200, 200, 100, "0.04"),
        (20, 20, 1000, "0.18"),
    ]:
        assert f"{float(title_after(view, *values).split('bonus of ')[1][:5]):.2f}" == bonus


def test_backward_induction_is_less_eager_than_the_index():
    def tries(plays):
        later = np.zeros(plays + 1)
        for played in range(plays - 1, -1, -1):
            mean = np.arange(1, played + 2) / (played + 2)
            trying = mean * (1 + later[1:]) + (1 - mean) * later[:-1]
            later = np.maximum(trying, 0.85 * (plays - played))
        return trying[0] > 0.85 * plays

    assert tries(73) and not tries(72) and "would want 73 plays" in prose("05b")
