import numpy as np
from every_chapter import *
from every_deck import *
from lessons import Answers, prose, title_after
from pytest import approx
from scipy.stats import binom, norm

from bayeslab import evidence, explore

ANSWERS = {
    "calls_needed": Answers(
        [
            "calls_needed = np.ceil(np.log2(4e6))",
            "calls_needed = min(n for n in range(99) if 2**n / (2**n + 1e6) >= 0.8)",
        ],
        {
            "calls_needed = 20": "reaches 50%",
            "calls_needed = 21.9": "round up",
            "calls_needed = 21": "just short",
        },
    ),
    "effective_factor": Answers(
        [
            "def effective_factor(r, f): return 1 / (f + (1 - f) / r)",
            "def effective_factor(r, f):\n    p = beliefs_after(r, 1e-6, f)['ESP']\n    return p / (1 - p) / 1e-6",
        ],
        {"def effective_factor(r, f): return r * (1 - f)": "discount"},
    ),
    "most_to_pay": Answers(
        [
            "x = np.arange(101) / 100; most_to_pay = 0.323 * np.average(np.maximum(contract_value(x), 0), weights=x**140 * (1 - x) ** 110)"
        ],
        {"most_to_pay = prob_biased(140, 250) * 75": "walk away"},
        ["most_to_pay = 0.323 * np.maximum(contract_value(rng.beta(141, 111, 100_000)), 0).mean()"],
        close=[
            "x = np.where(rng.random(100_000) < 0.323, rng.beta(141, 111, 100_000), 0.5); most_to_pay = np.maximum(contract_value(x), 0).mean()",
        ],
    ),
}


def test_published_factors(c):
    def factors(k, n):
        return np.array([evidence.bayes_factor(k, n, p, side=s) for p, s in c.meanings.values()])

    bem, replication = factors(828, 1560), factors(18_876, 37_836)
    assert bem[:3] == approx([0.608, 1.207, 3.448], abs=5e-4)
    assert 1 / replication[[1, 2, 4]] == approx([212, 72, 182], abs=0.5)
    assert np.delete(replication, 3).max() < 1 / 30 and replication[3] < 1 / 10
    kindest = max(evidence.bayes_factor(828, 1560, (a, a), side="above") for a in range(1, 2000, 9))
    assert bem[3] == approx(kindest, rel=0.02) and bem[3] < 10


def test_the_replication_says_little_of_a_faint_effect(c):
    rates = np.linspace(0.5, 0.52, 4001)
    likelihood = binom.pmf(18_876, 37_836, rates) / binom.pmf(18_876, 37_836, 0.5)
    assert c.factor == approx(np.average(likelihood, weights=norm.pdf(rates, 0.5, 0.002)), rel=0.01)
    assert 1 / c.factor == approx(1.5, abs=0.06)


def test_a_flaw_sets_a_ceiling_and_replication_lifts_it(c):
    assert c.belief_in_esp["a flaw is 1 in 100"].max() < 1e-6 / 0.01
    assert c.belief_after_studies(1, 0) == approx(c.beliefs_after(1000)["ESP"], rel=0.001)
    assert c.replicated.iloc[4, 0] > 0.9 and c.replicated.iloc[:, 2].max() < 0.01


def test_the_contract(c):
    assert (
        c.contract_value(c.views["averaged"]) < 0 < c.contract_value(c.views["sure it is biased"])
    )
    assert 0 < c.best_extra < 1000 and c.worth["net gain"].iloc[-1] < 0
    assert c.value_after(1) == 0 and list(c.outlook(10)["better action"] > 0).index(True) == 7


def test_value_of_information_against_simulation(c, chapter):
    rng = np.random.default_rng(0)
    biased = rng.random(400_000) < 0.4767234 / 1.4767234
    rates = np.where(biased, rng.beta(141, 111, len(biased)), 0.5)
    signs = c.prob_heads(140 + rng.binomial(400, rates), 650) > 1.1 / 2.1
    extra, drawn = chapter.curve("value of the information")
    assert drawn[extra == 400] == approx(np.mean(signs * (2100 * rates - 1100)), abs=0.3)


def test_the_explorer_opens_on_the_sceptic():
    view = explore.sceptic()
    assert [one.value for one in view.controls] == [10**6, 100, 1]
    assert "is 0.5 " in title_after(view, 10**6, 100, 3) and "is 0.99" in title_after(
        view, 10**6, 100, 4
    )


def test_the_two_routes(c):
    one_study = 1000 / (0.01 * 1000 + 0.99)
    assert f"is about {round(one_study**2, -2):,.0f}" in prose("03")
    assert 1 / c.routes["product"].sum() == approx(1 / (1e-4 + 0.9999 / one_study**2), rel=0.001)
