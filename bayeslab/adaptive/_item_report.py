"""Say in words which items to look at."""

import numpy as np
from scipy.special import expit

from bayeslab._support.arguments import Floats
from bayeslab.adaptive._marginal_fit import Fit
from bayeslab.adaptive._marking import Choices

WEAK_SLOPE = 0.35
FEW_ANSWERS = 10
# Standard errors by which those who chose an option must be abler than the rest.
CLEAR = 2


def _other_evidence(fit: Fit, item: int, answers: Floats, guess: float) -> Floats:
    """Each person's score without this item, which would otherwise vouch for its own key."""
    (mean, variance), (slope, intercept) = fit.abilities, fit.params[:, item]
    known = expit(slope * mean + intercept)
    chance = guess + (1 - guess) * known
    return mean - variance * slope * (answers - chance) * known / chance


def _rival(choices: Choices, scores: Floats) -> str | None:
    """The option that draws abler people than the key does, if one clearly does."""
    if not (answered := choices.chosen >= 0).any():
        return None
    chosen, scores = choices.chosen[answered], scores[answered] - scores[answered].mean()
    sizes = np.bincount(chosen, minlength=len(choices.options))
    errors = scores.std() * np.sqrt(sizes * (1 - sizes / len(chosen)))
    leads = np.bincount(chosen, scores, len(sizes)) / np.maximum(errors, 1e-9)
    best = leads.argmax()
    is_clear = leads[best] > CLEAR and leads[best] > leads[0] + 1
    return choices.options[best] if is_clear else None


def problem(
    fit: Fit, item: int, answers: Floats, tally: Floats, choices: Choices | None, guess: float
) -> str:
    """A sentence on one item, or nothing. `tally` is how many were right, and how many asked."""
    (right, asked), slope = tally, fit.params[0, item]
    if asked < FEW_ANSWERS:
        return f"Too few answers to judge it ({asked:.0f})."
    if choices and (rival := _rival(choices, _other_evidence(fit, item, answers, guess))):
        return f"Check the key: abler people chose option {rival}, not {choices.options[0]}."
    if right == 0:
        return "No one got it right. Check the key."
    if right == asked:
        return "Everyone got it right, so it tells no one apart."
    if slope < 0:
        return "Abler people got it right less often. Check the key."
    # The model would put these down to a very hard item, whatever its slope.
    luck = np.sqrt(guess * (1 - guess) * asked)
    if right <= guess * asked + luck:
        scores, known = _other_evidence(fit, item, answers, guess), ~np.isnan(answers)
        lead = (scores[answers == 1] - scores[known].mean()).sum()
        error = scores[known].std() * np.sqrt(right * (1 - right / asked))
        if lead <= (CLEAR * error if right < guess * asked - CLEAR * luck else 0):
            return "Even abler people did no better than guessing. Check the key."
    if slope < WEAK_SLOPE:
        return "It hardly tells abler people from weaker ones. Check its wording and key."
    return ""
