import re

import numpy as np
from every_chapter import *
from lessons import Answers, title_after
from pytest import approx
from scipy.stats import chi2
from sitter import Sitter

from bayeslab import explore

ANSWERS = {
    "below_average": Answers(
        [
            "below_average = 308 * all_right.prob_lt(0)",
            "below_average = round(308 * all_right.ps[:20].sum(), 1)",
        ],
        {
            "below_average = all_right.prob_lt(0)": "a probability",
            "below_average = 308 * all_right.prob_le(0)": "exactly 0",
        },
    ),
    "pattern_chance": Answers(
        [
            "def pattern_chance(x, a, b): return prior.ps @ abs(1 - x - adaptive.ItemBank(a, b, 0).prob_correct(grid)).prod(axis=1)",
            "def pattern_chance(x, a, b): return sum(w * np.prod(np.where(x, expit(a * (t - b)), expit(a * (b - t)))) for t, w in prior.items())",
        ],
        {
            "def pattern_chance(x, a, b): return np.prod(prior.ps @ abs(1 - x - expit(a * (grid[:, None] - b))))": "Multiply first"
        },
    ),
    "fixed_length": Answers(
        [
            "fixed_length = min(n for n in range(41) if sum(sorted(bank.information(-1))[40 - n:]) >= 6.25)",
            "fixed_length = 1 + np.argmax(np.cumsum(-np.sort(-bank.information(-1))) >= 6.25)",
        ],
        {"fixed_length = 1": "best first"},
    ),
}


def test_the_plain_loop_matches_the_published_fit(c):
    ours, theirs = np.hsplit(c.lsat.to_numpy(), 2)
    assert ours == approx(theirs, abs=0.005)
    assert c.log_likelihood(c.a, c.b) == approx(-2658.805, abs=0.005)
    assert chi2.sf(32 * c.scatter, 21) == approx(1 / 20, abs=0.01)
    assert c.as_high == approx(1 / 20, abs=0.035)
    assert 308 * c.all_right.prob_lt(0) == approx(8, abs=0.5)


def test_the_rounds_only_climb(c):
    logs = np.array([entry[2] for entry in c.history])
    assert np.diff(logs).min() > -1e-6 and logs[-1] - logs[5] < 0.01 * (logs[-1] - logs[0])
    assert c.history[20][0] == approx(c.a, abs=0.06)
    assert "round 50, the log likelihood is -2658.8" in title_after(explore.rounds(c.history), 50)


def test_adapting_and_the_model_add_little_on_a_small_bank(c):
    adapted, fixed, counted = (c.replay[column] for column in c.replay)
    assert fixed[10] < adapted[10] < fixed[14] and (fixed - counted)[4:].max() < 0.015
    assert fixed[26] < counted[40] < fixed[34]
    assert np.sqrt((1 - counted[40] ** 2) / (1 - fixed[40] ** 2)) == approx(1.07, abs=0.02)


def test_the_two_extreme_sittings_share_two_questions(c):
    key, asked, titles = c.my_questions.set_index("question")["answer"], [], []
    for slip in (0, 1):
        sitter = Sitter(view := explore.quiz(c.my_questions, c.my_bank, length=6))
        asked.append([])
        for _ in range(6):
            asked[-1].append(sitter.text)
            sitter.answer(("ABCD".index(key[sitter.text]) + slip) % 4)
        titles += map(float, re.findall(r"-?\d\.\d+", title_after(view).replace("−", "-")))
    assert set(asked[0]) & set(asked[1]) == {asked[0][0], "Which planet is the hottest?"}
    assert "sound" in asked[0][0] and titles == approx([1.5, 0.7, -1.5, 0.7], abs=0.06)
