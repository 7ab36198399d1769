"""Labels are matched, and a prior is refused if it is none or is on another scale."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from empiricaldist import Pmf
from pytest import approx
from scipy.stats import norm

from bayeslab import adaptive, bandits, evidence, priors
from bayeslab.adaptive import ItemBank
from bayeslab.bandits import _best_arm

WINS, LOSSES = pd.Series({"A": 10, "B": 50}), pd.Series({"B": 950, "A": 90})
GRID = np.linspace(-4, 4, 61)
PRIOR, SAT_PRIOR = Pmf(norm.pdf(GRID), GRID), Pmf(norm.pdf(GRID), 500 + 125 * GRID)
BANK = ItemBank(1.5, np.linspace(-2, 2, 40), 0.2)
SAT_BANK = ItemBank(0.015, 500 + 100 * BANK.b, 0.2)


@pytest.mark.parametrize(
    "function",
    [
        bandits.prob_best,
        bandits.expected_loss,
        evidence.log_bayes_factor,
        adaptive.prob_correct,
        lambda wins, losses: bandits.lookahead_index(wins, losses, 10),
        lambda wins, losses: bandits.greedy(wins, losses, 10, np.random.default_rng(0)),
        lambda a, b: ItemBank(b, a, 0, D=1e-4).a,
    ],
)
def test_series_are_matched_by_label(function):
    assert function(WINS, LOSSES) == approx(function([10, 50], [90, 950]))
    assert function(WINS, pd.Series([90, 950])) == approx(function([10, 50], [90, 950]))
    with pytest.raises(ValueError, match="same labels"):
        function(WINS, LOSSES.rename({"B": "C"}))


@pytest.mark.parametrize(
    "policy", [bandits.thompson, bandits.greedy, bandits.ucb, bandits.lookahead]
)
def test_a_policy_takes_lists(policy):
    assert list(policy([[1, 90]], [[90, 1]], 5, np.random.default_rng(0))) == [1]


def test_a_true_bank_is_matched_by_name():
    def scores(order, names="xyz"):
        truth = ItemBank(1, np.array([-2, 0, 2])[order], 0, names=np.array(list(names))[order])
        bank = ItemBank(1, [-2, 0, 2], 0, names="xyz")
        return adaptive.simulate_bank(
            bank, [0] * 50, length=2, prior=PRIOR, seed=0, true_bank=truth
        ).scores

    assert np.array_equal(scores([0, 1, 2]), scores([2, 0, 1]))
    with pytest.raises(ValueError, match="no 'z'"):
        scores([0, 1, 2], "xyw")


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("side", ["above", "below"])
def test_rounding_never_lets_the_null_into_one_side(dtype, side):
    for k in range(1, 100):
        rounded, typed = np.linspace(0, 1, 101, dtype=dtype), np.delete(np.arange(101), k) / 100
        factors = [
            evidence.log_bayes_factor(100 * k, 10_000, Pmf(1, grid), null=k / 100, side=side)
            for grid in (rounded, typed)
        ]
        assert factors[0] == approx(factors[1], rel=1e-3)


@pytest.mark.parametrize("prior", [Pmf([0.5, 0.5], [0.2, 0.8]).make_cdf(), pd.Series([50, 50])])
def test_what_is_not_a_prior_is_refused(prior):
    with pytest.raises(ValueError, match="prior must be a Pmf"):
        evidence.bayes_factor(3, 5, prior)


@pytest.mark.parametrize(
    ("bank", "abilities", "prior", "missed"),
    [
        (BANK, [6, 7], PRIOR, "abilities"),
        (SAT_BANK, GRID, SAT_PRIOR, "abilities"),
        (SAT_BANK, GRID, PRIOR, "difficulties"),
        (BANK, [400, 600], SAT_PRIOR, "difficulties"),
    ],
)
def test_a_prior_on_another_scale_is_refused(bank, abilities, prior, missed):
    with pytest.raises(ValueError, match=f"same scale as the {missed}"):
        adaptive.simulate_bank(bank, abilities, length=5, prior=prior, seed=0)
    if missed == "difficulties":
        with pytest.raises(ValueError, match="same scale"):
            adaptive.score(np.ones(40), bank, prior)


def test_an_extreme_score_or_a_rare_genius_is_no_error():
    assert adaptive.score(np.ones(40), BANK, PRIOR)["mean"][0] > 2.5
    assert adaptive.simulate_bank(BANK, [*GRID, 7], length=40, prior=PRIOR, seed=0).scores[-1] > 2


def test_an_integral_that_does_not_converge_is_an_error(monkeypatch):
    monkeypatch.setattr(_best_arm, "TOLERANCE", 0)
    with pytest.raises(ValueError, match="did not converge"):
        bandits.prob_best([1, 2], [3, 4])


def test_next_item_needs_less_memory_than_its_input():
    answers = np.full((20_000, 500), np.nan)
    tracemalloc.start()
    adaptive.next_item(answers, ItemBank(1, np.linspace(-2, 2, 500), 0), PRIOR)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < answers.nbytes


NAMED = pd.DataFrame({"k": [10, 40, 25], "n": [100, 900, 400], "sd": [0.1, 0.5, 2]}, list("xyz"))
K, N, SD = (NAMED[column] for column in NAMED)


@pytest.mark.parametrize(
    "call",
    [
        lambda turn: evidence.compare_rates(10, N, 15, turn(N + 50), effect_sd=0.3).log_factor,
        lambda turn: evidence.compare_rates(10, N, 15, 200, effect_sd=turn(SD)).log_factor,
        lambda turn: evidence.compare_rates(K, 1000, 15, turn(N), effect_sd=turn(SD)).lift,
        lambda turn: evidence.bayes_factor(pd.DataFrame([K, K + 5]), turn(N)),
        lambda turn: priors.fit_effect_sd(10, N, turn(K), 1000),
        lambda turn: priors.fit_beta(K, turn(N)),
        lambda turn: priors.estimate_groups(K, turn(N)).estimate,
        lambda turn: bandits.prob_best([1, 5], [3, 4], turn(pd.Series({"a": 1, "b": 9}))),
        lambda turn: ItemBank(turn(SD), turn(K / 100), 0, names=list("xyz")).to_frame(),
        lambda turn: list(map(int, ItemBank(SD, K / 100, 0, names=turn(N)).names)),
    ],
)
def test_labels_are_matched_in_every_argument(call):
    assert np.asarray(call(lambda one: one.iloc[::-1])) == approx(np.asarray(call(lambda one: one)))


def test_slopes_on_another_scale_are_refused():
    difficulties = np.linspace(350, 650, 18)
    with pytest.raises(ValueError, match="same scale as b.*D=0.01"):
        adaptive.read_items(pd.DataFrame({"b": difficulties}))
    with pytest.raises(ValueError, match="same scale as the prior"):
        adaptive.score(np.ones(18), ItemBank(1, np.full(18, 500), 0), SAT_PRIOR)
    mended = adaptive.read_items(pd.DataFrame({"b": difficulties}), D=0.01)
    assert 30 < adaptive.score(np.arange(18) < 9, mended, SAT_PRIOR).sd[0] < 70


@pytest.mark.parametrize(("mean", "sd"), [(100, 15), (50, 10), (70, 12)])
def test_a_prior_on_the_scale_of_marks_is_refused(mean, sd):
    with pytest.raises(ValueError, match="same scale"):
        adaptive.score(np.ones(40), BANK, Pmf(PRIOR.ps, mean + sd * PRIOR.qs))


def test_a_bank_keeps_the_labels_of_its_series_and_a_strategy_is_matched_to_them():
    bank = ItemBank(1, pd.Series([2.0, 0, -2], list("zyx")), 0)
    ratings = pd.Series({"x": 3, "y": 2, "z": 1})
    results = adaptive.simulate_bank(
        bank, [0], length=1, prior=PRIOR, seed=0, strategy=lambda i, belief: ratings
    )
    assert bank.names[results.items[0, 0]] == "x"
    assert ItemBank(1, pd.Series([2.0, -2], [2, 1]), 0).to_frame().b["1"] == -2
