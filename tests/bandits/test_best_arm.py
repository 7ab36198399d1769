import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import betainc
from scipy.stats import beta, hypergeom

from bayeslab.bandits import _best_arm, expected_loss, prob_best, read_experiment

count = st.integers(0, 20) | st.integers(0, 10**4) | st.integers(0, 10**8)


def second_is_better(wins, losses):
    """The closed form for two arms: a hypergeometric tail, as in Fisher's exact test."""
    first, second = wins[0] + losses[0] + 1, wins[1] + losses[1] + 1
    return hypergeom.sf(wins[0], first + second, wins[0] + wins[1] + 1, first)


@pytest.mark.parametrize(
    ("wins", "losses"),
    [([0, 0], [0, 0]), ([0, 3], [10**8, 10**8]), ([0, 0], [10**8, 10**7]), ([10**8, 10**8], [2, 0]),
     ([0, 3 * 10**7], [0, 7 * 10**7]), ([5_000_000, 5_003_000], [95_000_000, 94_997_000])],
)  # fmt: skip
def test_two_arms_match_the_closed_form(wins, losses):
    assert prob_best(wins, losses)[1] == approx(second_is_better(wins, losses), abs=1e-6)


@given(st.lists(st.tuples(count, count), min_size=1, max_size=5))
def test_many_arms_match_integration_over_quantiles(arms):
    wins, losses = np.array(arms).T
    rates = beta.ppf((np.arange(10_000) + 0.5) / 10_000, wins[0] + 1, losses[0] + 1)
    others_below = beta.cdf(rates, wins[1:, None] + 1, losses[1:, None] + 1).prod(axis=0)
    assert prob_best(wins, losses)[0] == approx(others_below.mean(), abs=1e-4)


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (30, 970), (0, 10**8)])
@pytest.mark.parametrize("arms", [2, 7, 1000])
def test_equal_arms_get_equal_shares(wins, losses, arms):
    shares = prob_best([wins] * arms, [losses] * arms)
    assert len(set(shares)) == 1 and shares[0] == approx(1 / arms)


@pytest.mark.parametrize("arms", [1, 2, 300])
def test_expected_loss_of_untried_arms(arms):
    assert expected_loss([0] * arms, [0] * arms)[0] == approx(arms / (arms + 1) - 0.5, abs=1e-7)


@pytest.mark.parametrize(
    ("wins", "losses"),
    [([], []), ([1, 2], [1]), ([-1], [1]), ([0.5], [1]), (3, 4), ([0] * 1001, [0] * 1001)],
)
def test_bad_counts_are_named(wins, losses):
    with pytest.raises(ValueError, match="wins"):
        prob_best(wins, losses)


def test_real_headline_experiments(upworthy, tmp_path):
    rng = np.random.default_rng(0)
    assert upworthy.test_id.nunique() > 3000
    upworthy.sort_values("test_id", kind="stable").to_csv(tmp_path / "all.csv", index=False)
    tests = read_experiment(tmp_path / "all.csv", by="test_id")
    pairs = zip(upworthy.groupby("test_id"), tests.groupby("test_id", sort=False), strict=True)
    for number, ((_, arms), (_, experiment)) in enumerate(pairs):
        wins, trials = experiment.successes.to_numpy(), experiment.trials.to_numpy()
        assert (wins == arms.clicks).all() and (trials == arms.impressions).all()
        shares = prob_best(wins, trials - wins)
        if len(arms) == 2:
            assert shares[1] == approx(second_is_better(wins, trials - wins), abs=1e-6)
        if number % 20 == 0:
            arms.to_csv(tmp_path / "test.csv", index=False)
            alone = read_experiment(tmp_path / "test.csv")
            assert list(alone.successes) == list(wins) and list(alone.trials) == list(trials)
            best = rng.beta(wins + 1, trials - wins + 1, (20_000, len(arms))).argmax(axis=1)
            assert shares == approx(np.bincount(best, minlength=len(arms)) / 20_000, abs=0.016)


@given(
    st.lists(st.tuples(*[st.integers(0, 40) | st.integers(0, 10**9)] * 6), min_size=1, max_size=4)
)
def test_many_experiments_at_once_are_each_as_alone(rows):
    wins, losses = np.hsplit(np.array(rows), 2)
    for measure in (prob_best, expected_loss):
        alone = [measure(*row) for row in zip(wins, losses, strict=True)]
        assert measure(wins, losses) == approx(np.array(alone), abs=1e-6)


def test_many_close_races_are_each_as_alone():
    rng = np.random.default_rng(0)
    trials = np.geomspace(1, 10**7, 1200).astype(int)[:, None]
    wins = rng.binomial(trials, rng.random((1200, 1)), (1200, 2))
    alone = [prob_best(*row) for row in zip(wins, trials - wins, strict=True)]
    assert prob_best(wins, trials - wins) == approx(np.array(alone), abs=1e-6)
    assert prob_best(wins[:0], wins[:0]).shape == (0, 2)


@pytest.mark.parametrize("prior", [(0.5, 0.5), (2.29, 165.9), (0.06, 0.2), (50, 950)])
@pytest.mark.parametrize(
    "counts", [([0, 0, 0], [0, 4, 9]), ([7, 3], [0, 0]), ([30, 42], [970, 958])]
)
def test_a_prior_against_draws(prior, counts):
    wins, losses = np.array(counts)
    rng = np.random.default_rng(0)
    # The log odds, since a rate this close to 1 would round to it.
    up, down = (
        np.log(rng.gamma(n + p, size=(400_000, len(n))))
        for n, p in zip((wins, losses), prior, strict=True)
    )
    shares = np.bincount((up - down).argmax(axis=1), minlength=len(wins)) / 400_000
    rates = 1 / (1 + np.exp(down - up))
    for shape in [wins.shape, (1, -1)]:
        given = wins.reshape(shape), losses.reshape(shape), prior
        assert prob_best(*given).ravel() == approx(shares, abs=0.004)
        assert expected_loss(*given).ravel() == approx(
            rates.max(axis=1).mean() - rates.mean(axis=0), abs=0.003
        )


def test_a_sure_winner_does_not_pass_one_by_rounding():
    assert prob_best([76_000, 44_000], [1_124_000, 756_000]).max() <= 1


@pytest.mark.parametrize("prior", [(1, 1), (0.5, 0.5), (0.1, 0.3)])
@pytest.mark.parametrize("plays", [0, 20])
@pytest.mark.parametrize("rate", [0, 1])
def test_many_arms_at_an_end_need_no_more_nodes_than_few(prior, plays, rate, monkeypatch):
    cells = []
    monkeypatch.setattr(_best_arm, "betainc", lambda *x: cells.append(x[0].size) or betainc(*x))
    for arms in (60, 600):
        cells.append(0)
        shares = prob_best([rate * plays] * arms, [(1 - rate) * plays] * arms, prior)
        assert shares == approx(1 / arms)
    many = cells.index(0, 1)
    assert sum(cells[many:]) <= 13 * sum(cells[:many])


@pytest.mark.parametrize("prior", [(1, 1), (0.5, 0.5)])
@pytest.mark.parametrize("counts", [(10**10, 0), (0, 10**10)])
def test_the_most_arms_with_the_largest_counts_converge(prior, counts):
    assert prob_best(*np.outer(counts, np.ones(1000)), prior) == approx(0.001)


@pytest.mark.parametrize("prior", [(1, 1), (0.5, 0.5)])
def test_a_thousand_arms_match_integration_over_quantiles(prior):
    rng = np.random.default_rng(0)
    wins = rng.binomial(20, rng.random(1000))
    a, b = wins + prior[0], 20 - wins + prior[1]
    # Counted down from 1, where all the contenders lie.
    gaps = beta.ppf((np.arange(40_000) + 0.5) / 40_000, b.min(), a.max())
    others = np.bincount(wins) - (np.arange(21) == 20)
    kinds = np.arange(21)[:, None]
    exact = np.exp(others @ beta.logsf(gaps, 20 - kinds + prior[1], kinds + prior[0])).mean()
    assert prob_best(wins, 20 - wins, prior)[wins.argmax()] == approx(exact, rel=1e-4)
