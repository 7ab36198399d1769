import numpy as np
import pandas as pd
import pytest
from empiricaldist import Pmf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

from bayeslab.adaptive import ItemBank, next_item, read_items, score, simulate_bank

GRID = np.linspace(-4, 4, 61)
PRIOR = Pmf(norm.pdf(GRID), GRID)


def random_bank(items):
    rng = np.random.default_rng(0)
    return ItemBank(
        rng.lognormal(0, 0.4, items), rng.normal(size=items), rng.uniform(0, 0.3, items), 1.7
    )


BANK = random_bank(40)


def simulate(bank=BANK, abilities=(0, 1), **changes):
    return simulate_bank(bank, abilities, **{"length": 10, "prior": PRIOR, "seed": 0} | changes)


def as_responses(results, bank):
    responses = np.full((len(results.items), len(bank) + 1), np.nan)
    np.put_along_axis(responses, results.items, results.correct, axis=1)
    return responses[:, :-1]


def catr_cases(outside, name):
    for case in pd.read_csv(outside / name, dtype={"items": str, "responses": str}).itertuples():
        bank = read_items(outside / "naep_2013_grade12_math_items.csv", D=case.D)
        grid = np.linspace(case.lower, case.upper, case.nqp)
        weights = norm.pdf(grid)
        weights[[0, -1]] /= 2
        answers = pd.DataFrame([case.responses.split()], columns=case.items.split(), dtype=float)
        yield case, (answers, bank, Pmf(weights, grid))


def test_scores_match_catr(outside):
    cases = list(catr_cases(outside, "catr_naep_eap.csv"))
    assert len(cases) == 60
    for case, arguments in cases:
        assert list(score(*arguments).iloc[0]) == approx([case.eap, case.sd], rel=0, abs=1e-8)


def test_next_item_matches_catr(outside):
    cases = list(catr_cases(outside, "catr_naep_next_item.csv"))
    assert len(cases) == 15
    for case, arguments in cases:
        (item,) = next_item(*arguments)
        assert item + 1 == case.mfi_item
        assert arguments[1].information(case.eap)[item] == approx(case.mfi_info)


def test_a_score_matches_integration():
    def posterior(x):
        return norm.pdf(x) * (0.2 + 0.8 * expit(1.7 * 1.5 * (x - 0.3))) * (1 - expit(1.7 * (x + 1)))

    grid = np.linspace(-9, 9, 361)
    ours = score(
        [1, 0, np.nan],
        ItemBank([1.5, 1, 2], [0.3, -1, 0], [0.2, 0, 0], 1.7),
        Pmf(norm.pdf(grid), grid),
    )
    assert ours["mean"][0] == approx(
        quad(lambda x: x * posterior(x), -9, 9)[0] / quad(posterior, -9, 9)[0]
    )


def test_extreme_patterns_are_sensible():
    bank = random_bank(2000)
    honest = np.random.default_rng(1).random(2000) < bank.prob_correct(GRID[40])
    patterns = [np.zeros(2000), np.full(2000, np.nan), honest, np.ones(2000), bank.b > 0]
    scores = score(patterns, bank, PRIOR)
    assert np.isfinite(scores).all(axis=None)
    assert list(scores["mean"][:4]) == approx([-4, 0, GRID[40], 4], abs=0.1)
    assert scores["sd"][1] == approx(1, abs=0.001)


@given(st.lists(st.sampled_from([0, 1, np.nan]), min_size=40, max_size=40), st.integers(0, 39))
def test_a_wrong_answer_never_raises_the_score(pattern, item):
    three = np.tile(np.array(pattern, dtype=float), (3, 1))
    three[:, item] = [0, np.nan, 1]
    assert (np.diff(score(three, BANK, PRIOR)["mean"]) >= -1e-12).all()


@pytest.mark.parametrize(
    ("items", "length", "examinees"), [(300, 51, 4000), (20, 20, 500), (400, 300, 40)]
)
def test_the_table_picks_what_a_full_search_picks(items, length, examinees):
    bank, abilities = random_bank(items), np.linspace(-5, 5, examinees)
    results = simulate(bank, abilities, length=length)
    for asked in [0, 1, length // 2, length - 1]:
        so_far = np.full((examinees, items), np.nan)
        np.put_along_axis(so_far, results.items[:, :asked], results.correct[:, :asked], axis=1)
        assert (next_item(so_far, bank, PRIOR) == results.items[:, asked]).all()


@pytest.mark.parametrize(
    "options", [{}, {"top": 5}, {"target_sd": 0.4}, {"strategy": lambda i, b: BANK.a}]
)
@pytest.mark.parametrize("examinees", [3, 400])
def test_no_repeats_and_the_same_scores_as_scoring(options, examinees):
    results = simulate(abilities=np.linspace(-2, 2, examinees), length=40, **options)
    responses = as_responses(results, BANK)
    assert (np.isfinite(responses).sum(axis=1) == results.lengths).all()
    assert (
        approx(np.array([results.scores, results.sds]), abs=1e-8)
        == score(responses, BANK, PRIOR).to_numpy().T
    )


def test_a_test_stops_at_the_first_chance():
    results = simulate(abilities=np.zeros(300), length=40, target_sd=0.4)
    assert (results.sds <= 0.4).all()
    results.items[np.arange(300), results.lengths - 1] = -1
    assert (score(as_responses(results, BANK), BANK, PRIOR).sd > 0.4).all()


def test_top_shares_the_first_question_evenly():
    first = simulate(abilities=np.zeros(4000), length=1, top=4).items[:, 0]
    shares = np.bincount(first, minlength=40)[BANK.information(0).argsort()[-4:]] / 4000
    assert shares == approx([0.25] * 4, abs=0.03)


def test_stated_error_is_real_until_the_bank_is_wrong():
    abilities = np.random.default_rng(2).normal(size=20_000)
    results = simulate(abilities=abilities)
    assert np.mean((results.scores - abilities) ** 2) == approx(np.mean(results.sds**2), rel=0.04)
    harder = ItemBank(BANK.a, BANK.b + 1, BANK.c, BANK.D)
    assert simulate(abilities=abilities + 1, true_bank=harder).scores == approx(results.scores)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ItemBank(0, 0, 0), "a must be above 0"),
        (lambda: ItemBank(1, 0, 1), "c must be at least 0 and below 1"),
        (lambda: ItemBank(1, np.nan, 0), "b must be finite"),
        (lambda: ItemBank([1, 1], [0, 0, 0], 0), "same"),
        (lambda: ItemBank(1, [0, 0], 0, [0.9, 0.9]), "fourth"),
        (lambda: ItemBank(1, [0, 0], 0, names=["q", "Q"]), "different names"),
        (lambda: score([[2] * 40], BANK, PRIOR), "1, 0, or NaN"),
        (lambda: score([[1, 0]], BANK, PRIOR), "each of 40 items"),
        (lambda: score(pd.DataFrame({"Q7": [1]}), BANK, PRIOR), "'Q7'.*no item"),
        (lambda: next_item(np.ones(40), BANK, PRIOR), "has not been asked"),
        (lambda: simulate(length=41), "bank's 40 items"),
        (lambda: simulate(strategy=lambda i, belief: BANK.a * np.nan), "strategy's merits"),
        (lambda: simulate(strategy=lambda i, belief: belief.mean()), "merit for each item"),
        (lambda: simulate(target_sd=0), "target_sd"),
        (lambda: simulate(true_bank=random_bank(3)), "true_bank"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
