import numpy as np
from pytest import approx
from scipy.special import comb
from scipy.stats import binom


def test_one_update_gives_the_earlier_chapters_answers(c):
    found = [c.coin.mean(), c.machine.mean(), c.student.mean(), c.student.std()]
    assert found == approx([0.5595238, 0.16682, 618.69421, 40.08554], rel=1e-4)


def test_adapting_finds_a_weak_chapter_two_fifths_sooner(c):
    thompson, even = c.found["Thompson sampling"], c.found["even split"]
    needed = [np.interp(0.8, one, c.found.index) for one in (thompson, even)]
    assert (thompson > even + 0.02).all() and needed == approx([43, 71], abs=1)
    policy = c.bandits.thompson
    shares = [c.share_found(policy, 0.2, weak, 30) for weak in (0.75, 0.5)]
    assert shares == approx([2 / 3, 1 / 3], abs=0.03)


def test_the_even_split_matches_an_exact_sum(c):
    for problems, found in c.found["even split"].items():
        misses = np.arange(problems // 14 + 1)
        # The weak chapter has these misses, and ties with this many others while beating the rest.
        ties = np.arange(14)[:, None]
        equal, fewer = binom.pmf(misses, misses[-1], 0.2), binom.cdf(misses - 1, misses[-1], 0.2)
        named = (comb(13, ties) * equal**ties * fewer ** (13 - ties) / (ties + 1)).sum(axis=0)
        assert found == approx(binom.pmf(misses, misses[-1], 0.75) @ named, abs=0.025)
