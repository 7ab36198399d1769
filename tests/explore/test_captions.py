"""Each number in an explorer's words, against a value that is worked out another way.

A case gets the sliders' values, and returns the numbers that the words should hold, in order.
"""

import itertools
import re

import mpmath
import numpy as np
import pandas as pd
import pytest
from lessons import titles
from matplotlib import rc_context
from matplotlib.figure import Figure
from pytest import approx
from scipy import integrate, optimize, special, stats

from bayeslab import explore
from bayeslab.adaptive import ItemBank
from bayeslab.drawing import draw_arms
from bayeslab.style import SETTINGS

NUMBER = re.compile(r"(under |over |above )?([-+]?\d[\d,]*(?:\.(\d+))?(?:e([-+]\d+))?)(%?)")


def settings(view):
    """Every corner, the starting point, and a few settings in between."""
    stops = [[value for _, value in one.options] for one in view.controls]
    rng = np.random.default_rng(0)
    between = [[values[rng.integers(len(values))] for values in stops] for _ in range(6)]
    corners = itertools.product(*[(values[0], values[-1]) for values in stops])
    return [[one.value for one in view.controls], *corners, *between]


def drawn(view, values):
    for one, value in zip(view.controls, values, strict=True):
        one._trait_values["value"] = value
    figure = Figure()
    with rc_context(SETTINGS):
        view.draw(figure)
    return figure


def assert_says(text, expected):
    found = NUMBER.findall(text)
    assert len(found) == len(expected), text
    for (side, shown, decimals, power, percent), value in zip(found, expected, strict=True):
        number, value = float(shown.replace(",", "")), value * (100 if percent else 1)
        if side:
            assert (value < number) == (side == "under "), (text, value)
        else:
            reach = 0.51 * 10.0 ** (int(power or 0) - len(decimals))
            assert number == approx(value, abs=reach), (text, value)
            assert not (percent and number in (0, 100)), text


def odds(factor):
    """The numbers in a sentence on a Bayes factor."""
    size = float(max(factor, 1 / factor))
    return [] if size == np.inf or size < 1.005 else [size, 1]


def whole(count):
    assert count == approx(round(count)), "the slider shows a share that no count has"
    return round(count)


@mpmath.workdps(60)
def predictions(share, spins, reach):
    heads = whole(share * spins)
    heads = max(heads, spins - heads)
    area = mpmath.betainc(heads + 1, spins - heads + 1, 0.5 - reach, 0.5 + reach)
    return odds(area / (2 * reach) * mpmath.mpf(2) ** spins)


@mpmath.workdps(60)
def prior_width(share, spins, sd):
    heads = round(share * spins)
    a = optimize.brentq(lambda a: 1 / (4 * (2 * a + 1)) / sd**2 - 1, 0.1, 1e10, rtol=1e-14)
    a = mpmath.mpf(a)
    factor = mpmath.beta(a + heads, a + spins - heads) / mpmath.beta(a, a) * mpmath.mpf(2) ** spins
    return [*odds(factor), heads, spins]


def planning(rate, spins, threshold):
    heads = np.arange(spins + 1)
    logs = -np.log(spins + 1) - stats.binom.logpmf(heads, spins, 0.5)
    return [rate, stats.binom.pmf(heads, spins, rate) @ (abs(logs) < np.log(threshold))]


def sceptic(against, flaw, studies):
    by_chance = mpmath.mpf(1) / flaw + (1 - mpmath.mpf(1) / flaw) / 10**12
    return [float(1 / (1 + against * by_chance**studies))]


def race(wins, trials):
    """P(the second rate is the higher), and what choosing it is expected to lose."""
    first, second = (stats.beta(k + 1, n - k + 1) for k, n in zip(wins, trials, strict=True))
    ends = [one.ppf([1e-12, 1 - 1e-12]) for one in (first, second)]
    rates = np.unique([np.linspace(*end, 20_001) for end in ends])
    chance = integrate.trapezoid(second.pdf(rates) * first.cdf(rates), rates)
    return chance, integrate.trapezoid(second.cdf(rates) * first.sf(rates), rates)


def ab_test(visitors, rate_a, rate_b):
    chance, loss = race([whole(visitors * rate_a), whole(visitors * rate_b)], [visitors] * 2)
    return [chance, 1000 * loss, 1000]


def pooling(share, later, weekly):
    seen = [weekly * (0.5 + part) for part in (1 - share, share)]
    sales = [whole(weekly * (0.02 + later * part)) for part in (1 - share, share)]
    return [race(sales, seen)[0]]


def scoring(share, questions, difficulty):
    right, grid = round(share * questions), np.linspace(0, 1000, 50)
    chances = 0.25 + 0.75 * special.expit((grid - difficulty) / 100)
    ps = special.softmax(stats.binom.logpmf(right, questions, chances) - (grid - 500) ** 2 / 18e4)
    return [right, questions, ps @ grid, np.sqrt(ps @ (grid - ps @ grid) ** 2)]


def chance_and_information(ability, difficulty, guess=0.25, steepness=1):
    def chance(ability):
        return guess + (1 - guess) * special.expit(steepness * (ability - difficulty) / 100)

    slope = (chance(ability + 0.01) - chance(ability - 0.01)) / 0.02
    return chance(ability), slope**2 / (chance(ability) * (1 - chance(ability)))


def item_curve(guess, steepness, difficulty):
    abilities = difficulty + np.arange(-50, 150, 0.001)
    chances, information = chance_and_information(abilities, difficulty, guess, steepness)
    return [abilities[information.argmax()], chances[information.argmax()]]


def two_piles(easy, hard, count):
    test = np.array([easy] * count + [hard] * (51 - count))
    _, information = chance_and_information(np.arange(200, 801, 10)[:, None], test)
    return [200, 800, np.sqrt(np.mean(1 / information.sum(axis=1)))]


def shrinking(average, at_bats, strength):
    hits = whole(average * at_bats)
    mean = stats.beta(0.265 * strength + hits, 0.735 * strength + at_bats - hits).mean()
    return [hits, at_bats, mean, (mean - 0.265) / (average - 0.265)]


def two_rates(visitors, lift, sd):
    sales = np.array([whole(0.05 * visitors), whole(0.05 * (1 + lift) * visitors)])
    observed = special.logit(sales / visitors)
    # The posterior lies between no effect and the observed one, give or take its width.
    gap, reach = np.diff(observed)[0], min(6 * sd, 45 / np.sqrt(visitors))
    effects = np.linspace(min(0, gap) - reach, max(0, gap) + reach, 800)
    middles = special.logit(sales.mean() / visitors) + np.linspace(-0.9, 0.9, 400)[:, None]

    def log_chance(effect):
        a, b = (special.expit(middles + side * effect / 2) for side in (-1, 1))
        logs = sum(stats.binom.logpmf(k, visitors, p) for k, p in zip(sales, (a, b), strict=True))
        return special.logsumexp(logs + stats.logistic.logpdf(middles), axis=0)

    step = abs(effects[1] - effects[0])
    logs = log_chance(effects) + stats.norm.logpdf(effects, 0, sd) + np.log(step)
    factor = mpmath.exp(special.logsumexp(logs) - log_chance(0).item())
    return [*odds(factor), special.softmax(logs) @ np.clip(effects / step + 0.5, 0, 1)]


CASES = [predictions, prior_width, planning, sceptic, ab_test, pooling]
CASES += [scoring, item_curve, two_piles, shrinking, two_rates]


@pytest.mark.parametrize("case", CASES)
def test_a_title_is_true(case):
    view = getattr(explore, case.__name__)()
    for values in settings(view):
        assert_says(titles(drawn(view, values)), case(*values))


def test_the_index_is_where_the_title_puts_it():
    view = explore.lookahead()
    for wins, losses, plays in settings(view):
        figure = drawn(view, [wins, losses, plays])
        mean, index = (line.get_xdata()[0] for line in figure.axes[0].lines[1:])
        assert mean == approx((wins + 1) / (wins + losses + 2))
        assert_says(titles(figure), [mean, index - mean])


def test_the_worst_bar_is_the_worst_that_is_drawn():
    view = explore.many_coins(seed=0)
    for games, tosses in settings(view):
        figure = drawn(view, [games, tosses])
        exact = special.comb(tosses, np.arange(tosses + 1)) / 2**tosses
        gaps = [bar.get_height() for bar in figure.axes[0].patches] - exact
        assert_says(titles(figure), [games, abs(gaps).max()])


def test_a_large_orders_chance_against_the_plain_bootstrap():
    rng, usual, cheaper = (
        np.random.default_rng(1),
        np.repeat([0, 900.0], [60, 40]),
        [0] * 50 + [500] * 50,
    )
    view = explore.large_order(usual, cheaper, seed=0)
    for (order,) in settings(view):
        first, second = (
            rng.dirichlet(np.ones(len(x)), 20_000) @ x for x in (usual, [*cheaper, order])
        )
        shown = float(NUMBER.search(titles(drawn(view, [order])))[2])
        assert shown == approx(100 * np.mean(second > first), abs=3)


def test_the_walks_title_is_of_the_chain_that_is_drawn():
    view = explore.random_walk(seed=0)
    for step, length in settings(view):
        figure = drawn(view, [step, length])
        chain = figure.axes[0].lines[0].get_ydata()
        moved = np.mean(chain[1:] != chain[:-1])
        assert_says(titles(figure), [moved, chain[-length // 2 :].mean(), 141 / 252])
        assert chain.min() > 0.25 and chain.max() < 0.7
    # On a bell curve, the share accepted has a closed form.
    shown = float(NUMBER.search(titles(drawn(view, [0.1, 10_000])))[2]) / 100
    assert shown == approx(2 / np.pi * np.arctan(2 * stats.beta.std(141, 111) / 0.1), abs=0.02)


def test_like_with_like_follows_the_true_shift_and_not_the_gap():
    view = explore.like_with_like(seed=0)
    for gap in [0, 1.2]:
        assert "favour fair" in titles(drawn(view, [2000, gap, 0]))
        for shift in [-1.5, 1.5]:
            assert re.search("favour biased.*decisive", titles(drawn(view, [2000, gap, shift])))
            assert re.search("barely|substantial", titles(drawn(view, [15, gap, shift])))


def test_a_target_that_is_out_of_reach_is_not_said_to_be_reached():
    grid = np.linspace(-4, 4, 41)
    # Twelve such items leave an SD of at least 1 / sqrt(1 + 12 / 4), which is a half.
    bank, prior = ItemBank(1, np.zeros(12), 0), pd.Series(stats.norm.pdf(grid), grid)
    view = explore.stopping(bank, prior, seed=0)
    assert "uses all 12 items" in titles(drawn(view, [0.4]))
    assert "needs 3 items" in titles(drawn(view, [0.8]))


@pytest.mark.parametrize("name", ["two_piles", "item_curve", "shrinking", "sceptic"])
def test_no_curve_leaves_the_top_of_its_frame(name):
    view = getattr(explore, name)()
    for values in settings(view):
        for axes in drawn(view, values).axes:
            assert axes.lines[0].get_ydata().max() <= axes.get_ylim()[1], values


def test_equal_arms_take_turns_along_their_curve():
    axes = Figure().subplots()
    draw_arms(axes, "abcd", [1, 1, 2, 1], [3, 3, 3, 3])
    patterns = [line._unscaled_dash_pattern for line in axes.lines]
    assert patterns == [(0, (3, 6)), (3, (3, 6)), (0, None), (6, (3, 6))]
