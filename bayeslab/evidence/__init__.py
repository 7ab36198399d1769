"""Bayes factors. Each is the alternative over the null."""

from bayeslab.evidence._jeffreys import describe, percent
from bayeslab.evidence._one_rate import bayes_factor, log_bayes_factor
from bayeslab.evidence._two_rates import Comparison, compare_rates, visitors_needed

__all__ = [
    "Comparison",
    "bayes_factor",
    "compare_rates",
    "describe",
    "log_bayes_factor",
    "percent",
    "visitors_needed",
]
