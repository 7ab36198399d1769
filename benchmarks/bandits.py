"""Thompson beside river, mabwiser and the Beta draws alone; lookahead beside the optimum."""

from functools import partial

import numpy as np
from mabwiser.mab import MAB, LearningPolicy
from river import bandit, proba

from bayeslab import bandits
from benchmarks.measure import cold, report, seconds

PLAYS = 1000


def play_river(rates, luck):
    policy, arms = bandit.ThompsonSampling(reward_obj=proba.Beta(), seed=0), range(len(rates))
    for draw in luck:
        arm = policy.pull(arms)
        policy.update(arm, draw < rates[arm])


def play_mabwiser(rates, luck):
    policy = MAB(list(range(len(rates))), LearningPolicy.ThompsonSampling(), seed=0)
    policy.fit([], [])
    for draw in luck:
        arm = policy.predict()
        policy.partial_fit([arm], [int(draw < rates[arm])])


def thompson_speed(name, arms, runs, targets=(None, None)):
    rng = np.random.default_rng(0)
    rates, luck = np.linspace(0.1, 0.4, arms).tolist(), rng.random(PLAYS).tolist()
    simulate = partial(bandits.simulate, bandits.thompson, rates, runs=runs, seed=0)
    midway = simulate(plays=PLAYS // 2)
    a, b = midway.wins + 1.0, midway.counts - midway.wins + 1.0

    ours = runs * PLAYS / seconds(partial(simulate, plays=PLAYS))
    limit = runs * PLAYS / seconds(lambda: [rng.beta(a, b).size for _ in range(PLAYS)])
    river, mabwiser = (
        PLAYS / seconds(partial(p, rates, luck)) for p in (play_river, play_mabwiser)
    )
    report(f"Thompson, {name}", ours, "plays/s")
    report(
        f"  against river ({river:,.0f}/s; mabwiser {mabwiser:,.0f}/s)",
        ours / max(river, mabwiser),
        "x",
        least=targets[0],
    )
    report("  against the Beta draws alone", ours / limit, "x", least=targets[1])


def lookahead_regret(plays, runs, most=None):
    rates = np.random.default_rng(1).random((runs, 10))
    ours, thompson = (
        bandits.simulate(policy, rates, plays=plays, runs=runs, seed=2).regret
        for policy in (bandits.lookahead, bandits.thompson)
    )
    error = ours.std() / np.sqrt(runs)
    name = f"lookahead, 10 arms, {plays:,} plays: regret {ours.mean():.1f} ± {error:.1f}"
    report(name, ours.mean() / thompson.mean(), "x Thompson", most=most)


def main() -> None:
    thompson_speed("4 arms, 2,000 runs", 4, 2000, targets=(30, 0.8))
    thompson_speed("4 arms, one run", 4, 1, targets=(None, 0.6))
    thompson_speed("100 arms, 200 runs", 100, 200)

    lookahead_regret(100, 10_000)
    lookahead_regret(1000, 4000, most=0.65)
    lookahead_regret(10_000, 1000)
    rates = np.random.default_rng(3).random((200_000, 2))
    regret = bandits.simulate(bandits.lookahead, rates, plays=60, runs=len(rates), seed=4).regret
    # The better of two uniform rates averages 2/3, and regret is far less noisy than wins.
    shortfall = 1 - (60 * 2 / 3 - regret.mean()) / bandits.optimal_value(60)
    report("lookahead, 2 arms, 60 plays: short of the optimum by", 100 * shortfall, "%", most=0.3)

    setup = "import numpy as np; from bayeslab.bandits import *"
    game = "simulate({}, np.random.default_rng(0).random((1000, 10)), plays={}, runs=1000, seed=1)"
    ours, (thompson, memory) = (
        cold(setup, game.format("lookahead", 1000))[0],
        cold(setup, game.format("thompson", 1000)),
    )
    report("lookahead's time from cold, 1,000 runs", ours / thompson, "x Thompson", most=3)
    report(
        "memory at ten times the plays",
        cold(setup, game.format("thompson", 10_000))[1] / memory,
        "x",
    )

    report("optimal_value(60)", cold(setup, "optimal_value(60)")[0], "s", most=1)
    elapsed, memory = cold(setup, "optimal_value(200)")
    report("optimal_value(200)", elapsed, "s", most=30)
    report("optimal_value(200): memory", memory, "MB", most=1000)
    rng = np.random.default_rng(5)
    for plays, rates, prior in [(10_000, (50, 950), (1, 1)), (20, (1, 1), (0.5, 0.5))]:
        for arms in (10, 100, 1000):
            wins = rng.binomial(plays, rng.beta(*rates, arms))
            elapsed = seconds(partial(bandits.prob_best, wins, plays - wins, prior))
            report(f"prob_best, {arms:,} arms of {plays:,} plays, {prior}", 1000 * elapsed, "ms")
