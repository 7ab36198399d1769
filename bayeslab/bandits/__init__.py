"""Multi-armed bandits with win-or-lose arms: policies, a simulator, and exact answers."""

from bayeslab.bandits._best_arm import expected_loss, prob_best
from bayeslab.bandits._experiment_file import read_experiment
from bayeslab.bandits._lookahead_index import lookahead_index
from bayeslab.bandits._optimal import optimal_value
from bayeslab.bandits._policies import greedy, lookahead, pick_best, thompson, ucb, with_prior
from bayeslab.bandits._simulation import Runs, simulate
from bayeslab.bandits._summary import summarize
from bayeslab.bandits._words import describe

__all__ = [
    "Runs",
    "describe",
    "expected_loss",
    "greedy",
    "lookahead",
    "lookahead_index",
    "optimal_value",
    "pick_best",
    "prob_best",
    "read_experiment",
    "simulate",
    "summarize",
    "thompson",
    "ucb",
    "with_prior",
]
