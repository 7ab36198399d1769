import itertools

import numpy as np
import pandas as pd
import pytest
from empiricaldist import Pmf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit, roots_hermitenorm
from statsmodels.tools.numdiff import approx_fprime, approx_hess

from bayeslab.adaptive import (
    ItemBank,
    calibrate,
    read_items,
    read_responses,
    save_table,
    score,
    simulate_bank,
)

# Bock and Lieberman (1970), section 7.
LSAT_COUNTS = (
    "12 19 1 7 3 19 3 17 10 5 3 7 7 23 8 28 7 39 11 34 14 51 15 90 6 25 7 35 18 136 32 308"
)
LSAT = np.repeat(list(itertools.product([0, 1], repeat=5)), np.int64(LSAT_COUNTS.split()), axis=0)
GRID = np.linspace(-4, 4, 41)
PRIOR = Pmf(np.exp(-(GRID**2) / 2), GRID)


def simulated(people, items, seed, guess=0, missing=0):
    rng = np.random.default_rng(seed)
    bank = ItemBank(rng.lognormal(0.1, 0.3, items), rng.normal(0, 1, items), guess)
    answers = rng.random((people, items)) < bank.prob_correct(rng.normal(size=people))
    return bank, np.where(rng.random(answers.shape) < missing, np.nan, answers)


NODES, WEIGHTS = roots_hermitenorm(150)


def log_likelihood(answers, a, b, guess=0):
    right = (guess + (1 - guess) * expit(a * (NODES[:, None] - b))).clip(1e-14, 1 - 1e-14)
    logs = (answers == 1) @ np.log(right.T) + (answers == 0) @ np.log1p(-right.T)
    return np.log(np.exp(logs) @ WEIGHTS / WEIGHTS.sum()).sum()


@pytest.fixture
def sat12(outside):
    options = read_responses(outside / "sat12_options.csv")
    return options, dict(zip(options, "14523121312421534414334135131545", strict=True))


def test_the_lsat_table_matches_the_fit_of_r_mirt():
    fit = calibrate(LSAT, shrink=False)
    assert fit.log_likelihood == approx(-2658.805, abs=0.02)
    assert fit.bank.a == approx([0.9875, 1.0808, 1.7075, 0.7650, 0.7357], abs=0.01)
    assert fit.bank.b == approx([-1.8793, -0.7475, -1.0572, -0.6353, -2.5208], abs=0.01)


@pytest.mark.parametrize(("items", "guess", "missing"), [(5, 0, 0), (10, 0.2, 0), (12, 0, 0.3)])
def test_the_maximum_and_its_errors_match_numerical_derivatives(items, guess, missing):
    _, answers = simulated(1100, items, 1, guess, missing)
    fit = calibrate(answers, guessing=guess, shrink=False)
    found, errors = (
        fit.items[c].to_numpy().T.ravel() for c in (["a", "b"], ["a_error", "b_error"])
    )
    objective = lambda x: log_likelihood(answers, *x.reshape(2, -1), guess)  # noqa: E731
    assert fit.log_likelihood == approx(objective(found), abs=0.01)
    assert abs(approx_fprime(found, objective, centered=True) * errors).max() < 0.02
    curvature = -approx_hess(found, objective)
    assert errors == approx(np.sqrt(np.diag(np.linalg.inv(curvature))), rel=0.03)


@pytest.mark.parametrize(("people", "items", "runs"), [(30, 20, 60), (300, 20, 40), (1000, 60, 15)])
def test_intervals_have_about_their_stated_coverage(people, items, runs):
    inside = []
    for seed in range(runs):
        truth, answers = simulated(people, items, seed)
        report = calibrate(answers).items
        inside.append(
            [abs(report[p] - getattr(truth, p)) < 1.645 * report[f"{p}_error"] for p in "ab"]
        )
    assert np.mean(inside, axis=(0, 2)) == approx([0.9, 0.9], abs=0.07)


def test_sat12_matches_r_mirt_and_its_wrong_key_is_named(sat12, outside):
    options, key = sat12
    fit, theirs = (
        calibrate(options, key=key, shrink=False),
        pd.read_csv(outside / "sat12_mirt.csv"),
    )
    assert fit.log_likelihood == approx(-9488.955, abs=0.02)
    assert fit.bank.a == approx(theirs.a.to_numpy(), abs=0.01)
    firm = (fit.items.b_error < 1).to_numpy()
    assert fit.bank.b[firm] == approx(theirs.b.to_numpy()[firm], abs=0.01)
    problems = calibrate(options, key=key).items.problem
    assert list(problems.index[problems != ""]) == ["Item.12", "Item.32"]
    assert "option 3, not 5" in problems["Item.32"]


def test_a_wrong_key_is_found_on_every_sound_item_of_sat12(sat12):
    options, key = sat12
    for item in options.columns.drop(["Item.12", "Item.32"]):
        for wrong in set("12345") - {key[item]}:
            problems = calibrate(options, key=key | {item: wrong}).items.problem
            assert f"option {key[item]}, not {wrong}" in problems[item]


def test_a_class_of_30_predicts_other_people(sat12):
    answers, rng = calibrate(sat12[0], key=sat12[1]).answers.to_numpy(), np.random.default_rng(0)
    held_out = []
    for _ in range(30):
        shuffled = rng.permutation(answers)
        bank = calibrate(shuffled[:30]).bank
        held_out.append(log_likelihood(shuffled[30:330], bank.a, bank.b) / 300)
    assert np.mean(held_out) >= -16.6


@pytest.mark.parametrize(("people", "most"), [(30, 0.06), (300, 0.01)])
def test_sound_items_raise_few_alarms(people, most):
    alarms, rng = [], np.random.default_rng(0)
    for seed in range(30):
        right = simulated(people, 20, seed)[1] == 1
        options = np.where(right, "A", rng.choice(list("BCD"), right.shape))
        alarms.append(calibrate(options, key=dict.fromkeys(range(1, 21), "a")).items.problem != "")
    assert np.mean(alarms) < most


@given(st.integers(0, 9999), st.integers(12, 60), st.integers(4, 30), st.sampled_from([0, 0.25]))
def test_awkward_answers_give_a_finite_report_in_any_order(seed, people, items, guess):
    _, answers = simulated(people, items, seed, missing=0.2)
    answers[:, :3], answers[0] = [1, 0, np.nan], np.nan
    fit, turned = calibrate(answers, guessing=guess), calibrate(answers[::-1, ::-1], guessing=guess)
    assert np.isfinite(fit.items.drop(columns="problem")).all(axis=None)
    assert [text.split()[0] for text in fit.items.problem[:3]] == ["Everyone", "No", "Too"]
    assert fit.bank.a == approx(turned.bank.a[::-1], abs=0.01)
    assert score(fit.answers, fit.bank, PRIOR)["mean"][0] == approx(0, abs=1e-9)


def test_a_backward_item_is_reported_and_the_saved_bank_reads_back(tmp_path):
    _, answers = simulated(500, 10, 0)
    answers[:, 3] = 1 - answers[:, 3]
    fit = calibrate(answers, guessing=0.1)
    assert "less often" in fit.items.problem[4] and fit.bank.information(GRID)[:, 3].max() < 1e-4
    save_table(fit.bank.to_frame(), tmp_path / "bank.csv")
    scores = [
        score(fit.answers, bank, PRIOR) for bank in (fit.bank, read_items(tmp_path / "bank.csv"))
    ]
    pd.testing.assert_frame_equal(*scores)


LETTERS = pd.DataFrame(np.where(LSAT[::20] == 1, "A", "B"), columns=list("vwxyz"))


@pytest.mark.parametrize(
    ("responses", "options", "message"),
    [
        (LSAT[:9], {}, "from 10 people"),
        (np.full((20, 5), np.nan), {}, "from 10 people; got 0"),
        (LSAT[:, :2], {}, "3 to 1,000 items"),
        ("answers.csv", {}, "read_responses"),
        (LSAT + 1, {}, "takes a key"),
        (LETTERS, {}, "takes a key"),
        (LETTERS, {"key": dict.fromkeys("vwxy", "A")}, "no option for 'z'"),
        (LETTERS, {"key": dict.fromkeys("uvwxyz", "A")}, "names 'u'"),
        (LETTERS, {"key": dict.fromkeys("vwxyz", 1)}, "does not fit"),
        (LETTERS, {"key": [["A", "B"], *"AAAA"]}, "several options, and must give one, for 'v'"),
        (LETTERS, {"key": "AAAAA"}, "must name one row"),
        (LETTERS.rename({0: "KEY"}), {"key": dict.fromkeys("vwxyz", "A")}, "row called 'KEY'"),
        (
            LETTERS.replace({"A": "Co", "B": "CO"}),
            {"key": dict.fromkeys("vwxyz", "Co")},
            "'CO', 'Co'",
        ),
        (LETTERS.rename({0: "Correct answer"}), {"key": dict.fromkeys("vwxyz", "A")}, "row called"),
        (LSAT, {"guessing": 25}, "from 0 to 0.5"),
        (LSAT[-400:], {"shrink": False}, "do not vary"),
        (LSAT[:, [0, 0, 1, 2, 3]], {"shrink": False}, "does not converge"),
    ],
)
def test_bad_input_is_named(responses, options, message):
    with pytest.raises(ValueError, match=message):
        calibrate(responses, **options)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("spell", ["01", "BA", "ba", "32", ["FALSE", "TRUE"], ["Rome", "New York"]])
def test_a_file_as_it_was_typed_gives_the_same_fit(tmp_path, separator, spell):
    answers, has_key = LSAT[::20], spell[0] not in ("0", "FALSE")
    rows = [["Quiz 1 of the autumn term, for all of the classes in year nine"], []]
    rows += [["Name", *(f"Question {n}" for n in range(1, 6)), "Total"]]
    rows += [["Key", *[spell[1].upper()] * 5, ""]] * has_key
    rows += [[f"Zoë {i}", *(spell[x] for x in row), str(sum(row))] for i, row in enumerate(answers)]
    (tmp_path / "quiz.csv").write_text("\n".join(map(separator.join, rows)), "utf-16")
    fit = calibrate(read_responses(tmp_path / "quiz.csv"), key="key" if has_key else None)
    assert fit.bank.b == approx(calibrate(answers).bank.b) and fit.answers.index[0] == "Zoë 0"


def test_awkward_options_and_columns_are_marked_as_a_teacher_would(tmp_path):
    rows = ["name,Q1,Q2,Q3,Q4,,Passed", "Correct answer,0,K,42,Na,,", "absent,,,,,,0"]
    rows += [f"good {i},0,K,42,Na,,1" for i in range(6)]
    rows += [f"poor {i},,Na,{100 + i},NA,,0" for i in range(12)]
    (tmp_path / "quiz.csv").write_text("\n".join(rows))
    written = read_responses(tmp_path / "quiz.csv")
    assert list(calibrate(written, key="correct answer").items.answered) == [6, 18, 18, 6]
    strict = calibrate(written, key="correct answer", blanks_are_wrong=True).answers
    assert list(strict.sum()) == [6] * 4 and list(strict.count()) == [18] * 4


def steep(people, items, seed, guess=0):
    rng = np.random.default_rng(seed)
    bank = ItemBank(rng.uniform(0.8, 2, items), rng.normal(0, 1, items), guess)
    return bank, rng.random((people, items)) < bank.prob_correct(rng.normal(size=people))


@pytest.mark.parametrize(
    ("people", "items", "runs"), [(300, 60, 12), (1000, 300, 5), (2000, 300, 4), (1000, 1000, 3)]
)
def test_the_prior_does_not_pull_the_scale(people, items, runs):
    ratios, covered = [], []
    for seed in range(runs):
        truth, answers = steep(people, items, seed)
        report = calibrate(answers).items
        ratios.append(report.a.mean() / truth.a.mean())
        covered.append(
            [abs(report[p] - getattr(truth, p)) < 1.96 * report[f"{p}_error"] for p in "ab"]
        )
    assert np.mean(ratios) == approx(1, abs=0.05) and np.mean(covered, axis=(0, 2)).min() >= 0.88


@pytest.mark.parametrize(("people", "guess"), [(10, 0), (30, 0), (300, 0.25)])
def test_clean_answers_to_the_most_items_converge(people, guess):
    truth, answers = steep(people, 1000, 0, guess)
    report = calibrate(answers, guessing=guess).items
    assert np.mean(abs(report.a - truth.a) < 1.96 * report.a_error) >= 0.88


def test_reliability_is_cronbachs_alpha(sat12, outside):
    admission = read_responses(outside / "msatb.csv", ignore="gender")
    fits = calibrate(sat12[0], key=sat12[1]), calibrate(admission)
    assert [fit.reliability for fit in fits] == approx([0.798, 0.766], abs=0.0005)
    assert not any(fit.problem for fit in fits)


def test_reliability_survives_a_few_blanks_and_not_many():
    whole, few, many = (simulated(2000, 20, 0, missing=share)[1] for share in (0, 0.05, 0.3))
    alpha = 20 / 19 * (1 - whole.var(axis=0).sum() / whole.sum(axis=1).var())
    assert calibrate(np.vstack([whole, np.full((900, 20), np.nan)])).reliability == approx(alpha)
    assert calibrate(few).reliability == approx(alpha, abs=0.01)
    assert np.isnan(calibrate(many).reliability)


@pytest.mark.parametrize(("people", "items", "runs"), [(30, 20, 60), (12, 60, 30), (2000, 5, 15)])
def test_coin_flips_are_said_to_measure_nothing_and_real_tests_are_not(people, items, runs):
    rng = np.random.default_rng(0)
    flips = [calibrate(rng.random((people, items)) < 0.5) for _ in range(runs)]
    assert np.mean(["may measure nothing" in fit.problem for fit in flips]) >= 0.9
    assert np.mean([fit.reliability for fit in flips]) < 0.05
    assert not any(calibrate(steep(people, items, seed)[1]).problem for seed in range(runs))


def test_an_adaptive_tests_answers_do_measure_something():
    truth, rng = steep(1, 100, 0)[0], np.random.default_rng(0)
    sat = simulate_bank(truth, rng.normal(size=1500), length=20, prior=PRIOR, seed=rng, top=10)
    answers = np.full((1500, 100), np.nan)
    np.put_along_axis(answers, sat.items.astype(int), sat.correct, axis=1)
    assert calibrate(answers).problem == ""


def test_a_wrong_key_does_not_pass_for_a_hard_item_when_people_guess():
    flags = []
    for seed in range(30):
        answers = steep(100, 15, seed, 0.25)[1]
        answers[:, 0] = ~answers[:, 0] & (np.random.default_rng(seed).random(100) < 1 / 3)
        flags.append(calibrate(answers, guessing=0.25).items.problem != "")
    assert np.mean(flags, axis=0)[0] > 0.85 and np.mean(flags, axis=0)[1:].mean() < 0.03


def test_two_idle_scripts_do_not_make_coin_flips_a_test():
    flips = np.random.default_rng(0).random((20, 25, 20)) < 0.5
    flips[:, :2] = False
    assert np.mean([bool(calibrate(answers).problem) for answers in flips]) >= 0.9


def test_a_hard_item_of_sat12_is_not_taken_for_a_wrong_key(sat12):
    assert calibrate(sat12[0], key=sat12[1], guessing=0.2).items.problem["Item.6"] == ""
