import base64
import io
import itertools

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from lessons import titles
from matplotlib.figure import Figure
from pytest import approx
from scipy.stats import norm

from bayeslab import explore
from bayeslab.adaptive import ItemBank
from bayeslab.style import SETTINGS

GAMES = {"casino", "quiz"}
GRID = np.linspace(-4, 4, 61)
BANK = ItemBank(1.5, np.linspace(-3, 3, 100), 0.2)
RACE = {n: pd.DataFrame({"steady": [5.0, 6], "hasty": [0, n / 10]}) for n in (10, 100, 1000)}
EXPLORERS = {
    name: getattr(explore, name)
    for name in explore.__all__
    if name not in GAMES and not name.startswith("plot_")
} | {
    "class_size": lambda: explore.class_size(seed=0),
    "like_with_like": lambda: explore.like_with_like(seed=0),
    "large_order": lambda: explore.large_order([0, 0, 5, 9], [0, 3, 4, 4], seed=0),
    "random_walk": lambda: explore.random_walk(seed=0),
    "rounds": lambda: explore.rounds([(np.ones(2), np.arange(2) / n, -1 / n) for n in (1, 2, 3)]),
    "many_coins": lambda: explore.many_coins(seed=0),
    "thompson_steps": lambda: explore.thompson_steps([0.1, 0.4], seed=0),
    "horizons": lambda: explore.horizons(RACE),
    "stopping": lambda: explore.stopping(BANK, pd.Series(norm.pdf(GRID), GRID), seed=0),
}


def content(figure):
    """What a reused figure must not carry over from its last drawing."""
    return [figure.get_suptitle()] + [
        (
            [f"{limit:.9g}" for limit in axes.axis()],
            (axes.get_title("left"), axes.get_xlabel(), axes.get_ylabel(), axes.axison),
            [line.get_color() for line in axes.lines],
            (len(axes.get_children()), axes.get_legend_handles_labels()[1]),
        )
        for axes in figure.axes
    ]


def buttons(view):
    rows = [getattr(control, "children", [control]) for control in view.controls]
    return [one for row in rows for one in row if isinstance(one, widgets.Button)]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", EXPLORERS)
def test_every_corner_draws(name):
    view = EXPLORERS[name]()
    for one in view.controls:
        # Called by a widget, a callback's exception would only be logged.
        one.unobserve(view.redraw, "value")
    for corner in itertools.product(*[(0, len(one.options) - 1) for one in view.controls]):
        for one, index in zip(view.controls, corner, strict=True):
            one.index = index
        view.redraw()
        assert "nan" not in titles(view.figure)
        assert all(np.isfinite(axes.dataLim.get_points()).all() for axes in view.figure.axes)
        assert not any(axes.yaxis.get_offset_text().get_text() for axes in view.figure.axes)
        fresh = Figure()
        with plt.rc_context(SETTINGS):
            view.draw(fresh)
        assert content(view.figure) == content(fresh), corner
        drawn = view.figure.get_tightbbox()
        assert view.figure.bbox_inches.padded(0.05).count_contains(drawn.corners()) == 4, corner


@pytest.mark.parametrize("name", EXPLORERS)
def test_a_slider_changes_its_own_picture_and_no_other(name):
    view, twin = EXPLORERS[name](), EXPLORERS[name]()
    before = bytes(view.picture.value)
    view.controls[0].index = 0 if view.controls[0].index else 1
    twin.redraw()
    assert view.picture.value != before and twin.picture.value == before
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("name", "values", "phrase"),
    [
        ("predictions", [], "fair over biased by 2.1"),
        ("predictions", [1], "by 7.21e+72 to 1"),
        ("prior_width", [0.5, 10_000, 0.29], "fair over biased by 80"),
        ("sceptic", [10**6, 10_000], "P(ESP) is 0.0099"),
        ("sceptic", [1, 10_000], "P(ESP) is above 0.999"),
        ("prior_width", [0.5001, 1000], "500 heads in 1,000"),
        ("horizons", [1000], "steady"),
        ("ab_test", [2000, 0.05, 0.05], "is 50%"),
        ("scoring", [], "41 right out of 51: score 604, SD 39"),
        ("scoring", [1], "51 right out of 51: score 899"),
        ("item_curve", [], "ability 531, where 68.3%"),
        ("item_curve", [0], "ability 500, where 50.0%"),
    ],
)
def test_titles_give_known_answers(name, values, phrase):
    view = EXPLORERS[name]()
    for one, value in zip(view.controls, values, strict=False):
        one.value = value
    assert phrase in titles(view.figure)


def test_the_narrowest_prior_is_labelled_with_whole_rates():
    view = explore.prior_width()
    view.controls[2].index = 0
    rates = [float(label.get_text()) for label in view.figure.axes[0].get_xticklabels()]
    assert rates == approx([0.5] * len(rates), abs=0.001)


def test_the_casino_hides_the_truth_until_the_end_and_restarts():
    view = explore.casino(seed=0, tokens=2)
    (restart, machine, *_), beliefs = buttons(view), view.controls[0].children[1]
    beliefs.value = True
    machine.click()
    assert (
        "Tokens left: 1" in titles(view.figure) and view.figure.axes[0].get_xlabel() == "Win rate"
    )
    machine.click()
    machine.click()
    assert "The truth" in titles(view.figure) and machine.disabled
    assert view.controls[1].value.startswith("Machine 0")
    beliefs.value = True
    assert view.figure.axes[0].get_xlabel() == "Win rate"
    restart.click()
    assert "Tokens left: 2" in titles(view.figure) and not machine.disabled


def test_showing_an_explorer_uses_the_picture_that_is_already_drawn():
    view = explore.scoring()
    view.controls[0].index = 0
    view.draw = None
    still = plt.imread(io.BytesIO(base64.b64decode(view._repr_mimebundle_()["image/png"])))
    live = plt.imread(io.BytesIO(view.picture.value))
    assert np.array_equal(still[: len(live)], live) and still[len(live) :].min() < 0.5
