import numpy as np
import pandas as pd
from every_chapter import *
from every_deck import *
from lessons import Answers, prose, title_after
from pytest import approx

from bayeslab import adaptive, explore

ANSWERS = {
    "pairs_factor": Answers(
        [
            "pairs_factor = 7.9",
            "from scipy.stats import binom; pairs_factor = binom.pmf(21, 30, expit(0.5)) / binom.pmf(21, 30, 0.5)",
        ],
        {"pairs_factor = 1.4**21 * 0.6**9": "from the data"},
    ),
    "prob_item_biased": Answers(
        ["prob_item_biased = 0.84", "prob_item_biased = 0.05 * factor / (0.05 * factor + 0.95)"],
        {"prob_item_biased = factor / (factor + 20)": "1 to 19"},
    ),
    "extra_men": Answers(
        [
            "k, n = tally.men_right, tally.men; extra_men = sum(n * k * np.exp(0.5) / (k * np.exp(0.5) + n - k) - k)",
            "extra_men = 27",
        ],
        {"extra_men = 484 * expit(logit(395 / 484) + 0.5) - 395": "each band"},
    ),
}


def test_raw_rates_fool_and_like_with_like_does_not(c):
    assert np.sum(c.raw.factor >= 10) > 10 and not any(c.fair_report.log_factor >= np.log(10))
    assert abs(c.by_total.Hill - c.by_total.Valley).max() < 0.06


def test_the_tally_is_the_real_tests(c, outside):
    table = pd.read_csv(outside / "msatb.csv")
    bands = np.digitize(table.drop(columns="gender").sum(axis=1), [8, 10, 12, 14, 16])
    found = table.Item49.groupby([bands, table.gender]).agg(["size", "sum"])
    assert found.to_numpy().reshape(6, 4).tolist() == c.tally.to_numpy().tolist()
    assert list(table.Item49.groupby(table.gender).mean().round(2)) == [0.82, 0.88]
    package = adaptive.compare_groups(table, "gender").loc["Item49"]
    assert np.exp(package.log_factor) == approx(95, abs=2) and c.factor == approx(95, rel=0.06)
    assert [c.posterior.mean(), c.low, c.high] == approx(list(package[1:4]), abs=0.01)


def test_the_factor_under_other_meanings(c):
    assert c.by_width[0.1] < 10 < min(c.by_width[sd] for sd in (0.25, 0.5, 1))
    assert f"give the women about {187 * 155 / 251:.0f}," in prose("13")
    assert (c.shares.women > c.shares.men).all()


def test_what_can_be_found(c):
    assert (
        list(c.report.index[c.report.problem != ""]) == [1]
        and c.report.low[1] < -1 < c.report.high[1]
    )
    assert list(c.caught["the biased item"]) == approx([0, 5, 60, 98], abs=8)
    assert c.caught["a fair item"].max() < 1.5 and not any(c.blind_report.problem)
    assert list(c.my_report.index[c.my_report.problem != ""]) == ["Q11"]


def test_try_it():
    view = explore.like_with_like(seed=13)
    assert all(
        "barely" in (t := title_after(view, 500, gap, 0)) or "favour fair" in t
        for gap in (0, 0.8, 1.2)
    )
    strong = [
        any(w in title_after(view, n, 0, -1) for w in ("strong", "decisive"))
        for n in (15, 50, 150, 500)
    ]
    assert strong == [False, False, False, True]
