"""Sliders and games, each of which owns all of its state; and still plots of results."""

from bayeslab.explore._adaptive import item_curve, scoring, stopping, two_piles
from bayeslab.explore._bandits import ab_test, horizons, lookahead, pooling, thompson_steps
from bayeslab.explore._calibration import class_size, like_with_like, rounds
from bayeslab.explore._casino import casino
from bayeslab.explore._draws import large_order, random_walk
from bayeslab.explore._evidence import many_coins, planning, predictions, prior_width, sceptic
from bayeslab.explore._plots import (
    plot_intervals,
    plot_item_fit,
    plot_joint,
    plot_lift,
    plot_shrinkage,
)
from bayeslab.explore._quiz import quiz
from bayeslab.explore._real_data import shrinking, two_rates

__all__ = [
    "ab_test",
    "casino",
    "class_size",
    "horizons",
    "item_curve",
    "large_order",
    "like_with_like",
    "lookahead",
    "many_coins",
    "planning",
    "plot_intervals",
    "plot_item_fit",
    "plot_joint",
    "plot_lift",
    "plot_shrinkage",
    "pooling",
    "predictions",
    "prior_width",
    "quiz",
    "random_walk",
    "rounds",
    "sceptic",
    "scoring",
    "shrinking",
    "stopping",
    "thompson_steps",
    "two_piles",
    "two_rates",
]
