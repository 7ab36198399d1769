"""Priors learned from many past groups or experiments."""

from bayeslab.priors._fits import fit_beta, fit_effect_sd
from bayeslab.priors._groups import estimate_groups

__all__ = ["estimate_groups", "fit_beta", "fit_effect_sd"]
