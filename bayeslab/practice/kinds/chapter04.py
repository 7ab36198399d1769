"""Problems for chapter 04: beliefs about machines, and Thompson sampling."""

from itertools import product

from numpy.random import Generator

from bayeslab.practice._problem import Problem
from bayeslab.practice._writing import (
    CHANCE,
    WHOLE,
    best_of,
    calculation,
    kind,
    pick,
    require,
    several,
)
from bayeslab.practice.kinds._working import (
    TENTHS,
    after,
    bullets,
    counted,
    listed,
    over,
    share,
    the_rest,
    times,
    updated,
    weighted,
)

# The options, their goes, and what counts as a win.
ARMS = [
    ("slot machines", "plays", "wins"),
    ("sales scripts", "calls", "sales"),
    ("fishing spots", "casts", "bites"),
]
COLOURS = ["Red", "Blue", "Green", "Gold"]


@kind("04", "Four machines, four beliefs")
def chance_of_the_next_win(rng: Generator) -> Problem:
    thing, tries, good, bad, next_one = pick(
        rng,
        [
            ("a slot machine", "plays", ("win", "wins"), ("loss", "losses"), "play wins"),
            ("a new lure", "casts", ("bite", "bites"), ("miss", "misses"), "cast gets a bite"),
            (
                "a sales pitch",
                "calls",
                ("sale", "sales"),
                ("refusal", "refusals"),
                "call makes a sale",
            ),
        ],
    )
    wins, losses = pick(rng, range(8)), pick(rng, range(1, 13))
    plays = wins + losses
    require(plays > 1)
    return calculation(
        rng,
        f"You know nothing about {thing}, so you give its rate of {good[1]} a uniform prior. The "
        f"first {plays} {tries} bring {counted(wins, *good)} and {counted(losses, *bad)}. What is "
        f"your probability that the next {next_one}?",
        after(
            f"As in chapter 02, the posterior is Beta({wins} + 1, {losses} + 1), and the chance "
            "of a success is its mean:",
            over(wins + 1, plays + 2),
        ),
        {
            "giving the mode, which is the share so far": over(wins, plays),
            "adding the prior's success but not its failure": over(wins + 1, plays + 1),
            "adding the prior's two trials but no success": over(wins, plays + 2),
            "giving the odds as a probability": over(wins + 1, losses + 1),
            "thinking that past tries say nothing about the next": (0.5, "the prior mean is"),
            "adding all the trials to b": share(wins + 1, plays + 1),
        },
        CHANCE,
    )


@kind("04", "One draw is enough")
def thompsons_choice(rng: Generator) -> Problem:
    arms, plays_are, wins_are = pick(rng, ARMS)
    plays = several(rng, range(3, 21), 4)
    wins = [pick(rng, range(1, count)) for count in plays]
    draws = [
        round(rng.beta(won + 1, count - won + 1), 2) for won, count in zip(wins, plays, strict=True)
    ]
    means = [(won + 1) / (count + 2) for won, count in zip(wins, plays, strict=True)]
    table = bullets(
        f"{name}: {won} of {count}, and a draw of {draw:.2f}"
        for name, won, count, draw in zip(COLOURS, wins, plays, draws, strict=True)
    )
    return best_of(
        rng,
        f"You are choosing among four {arms} by Thompson sampling, from uniform priors. Here are "
        f"each one's {wins_are} out of its {plays_are}, and one random draw from its "
        f"posterior:{table}Which do you try next?",
        COLOURS,
        (
            max,
            draws,
            "The draws make one possible world, and you do what is best in it. The records have "
            "already done their work, in shaping the draws, which are",
        ),
        {
            "playing greedily": (max, means, "the posterior means are"),
            "exploring the least tried": (min, plays, f"the {plays_are} are"),
            "counting successes": (max, wins, f"the {wins_are} are"),
            "counting the record twice": (
                max,
                updated(draws, means),
                "the draws times the means are",
            ),
            "rewarding the luckiest draw": (
                max,
                [draw - one for draw, one in zip(draws, means, strict=True)],
                "the draws less the means are",
            ),
        },
    )


@kind("04", "One draw is enough")
def how_often_it_is_played(rng: Generator) -> Problem:
    arms, _, wins_are = pick(rng, ARMS)
    rates = several(rng, TENTHS, 4)
    red, blue = sorted(rates[:2]), sorted(rates[2:])
    red_high, blue_high = pick(rng, TENTHS), pick(rng, TENTHS)
    red_chances, blue_chances = [1 - red_high, red_high], [1 - blue_high, blue_high]
    ahead = [(i, j) for i, j in product([0, 1], repeat=2) if red[i] > blue[j]]
    require(0 < len(ahead) < 4)
    mine, theirs = [red_chances[i] for i, _ in ahead], [blue_chances[j] for _, j in ahead]

    right = weighted(mine, theirs)
    worlds = listed(f"{red[i]} against {blue[j]}" for i, j in ahead)
    return calculation(
        rng,
        f"You have two {arms}, Red and Blue. You believe that Red's rate of {wins_are} is "
        f"{red[1]} with a probability of {red_high:.0%}, and otherwise {red[0]}. Independently, "
        f"Blue's is {blue[1]} with a probability of {blue_high:.0%}, and otherwise {blue[0]}. "
        "What is the chance that Thompson sampling tries Red next?",
        after(
            "It tries Red whenever Red draws the higher rate, so this is just the probability "
            f"that Red is the better. That happens with {worlds}, which has a chance of",
            right,
        ),
        {
            "sharing the plays in proportion to the means": share(
                weighted(red_chances, red), weighted(blue_chances, blue)
            ),
            "counting the four worlds as equally likely": over(len(ahead), 4),
            "giving Red's chance of a success": weighted(red_chances, red),
            "giving the chance that Blue is tried": the_rest,
            "giving the chance that both are at their best": times(red_high, blue_high),
            "comparing the chances of the two high rates": share(red_high, blue_high),
        },
        CHANCE,
    )


@kind("04", "How likely is each machine to be the best?")
def superiority_from_worlds(rng: Generator) -> Problem:
    arms, _, wins_are = pick(rng, ARMS)
    (place, first, second), centres = several(rng, range(3), 3), several(rng, range(30, 56, 5), 3)
    worlds = [[centre + pick(rng, range(-18, 19)) for centre in centres] for _ in range(10)]
    require(all(len(set(world)) == 3 for world in worlds))
    leads = [(world[place] - world[first], world[place] - world[second]) for world in worlds]
    name = COLOURS[place]
    return calculation(
        rng,
        f"You draw 10 possible worlds from your beliefs about three {arms}. Each line is one "
        f"world, and gives the {wins_are} in a hundred for Red, Blue and "
        f"Green:{bullets(map(listed, worlds))}From these draws, what is your estimate of {name}'s "
        "probability of superiority?",
        after(
            f"It is the share of worlds in which {name} is the highest of the three:",
            over(sum(min(pair) > 0 for pair in leads), 10),
        ),
        {
            "counting worlds in which it beats either rival": over(
                sum(max(pair) > 0 for pair in leads), 10
            ),
            f"comparing it with {COLOURS[first]} alone": over(
                sum(lead > 0 for lead, _ in leads), 10
            ),
            "counting worlds in which it is the lowest": over(
                sum(max(pair) < 0 for pair in leads), 10
            ),
            "counting only leads of ten or more": over(sum(min(pair) >= 10 for pair in leads), 10),
            "counting worlds in which it comes second": over(
                sum(min(pair) < 0 < max(pair) for pair in leads), 10
            ),
        },
        CHANCE,
    )


@kind("04", "How much do runs differ?")
def games_to_simulate(rng: Generator) -> Problem:
    _, plays_are, wins_are = pick(rng, ARMS)
    sd, error = pick(rng, [5, 6, 7, 8, 9, 10, 12]), pick(rng, [0.1, 0.2, 0.25, 0.5])
    plays, average = pick(rng, [(100, 32), (100, 44), (120, 38), (120, 55)])
    return calculation(
        rng,
        f"In simulated games of {plays} {plays_are}, a strategy gets about {average} {wins_are}, "
        f"with an SD of {sd} from game to game. How many games must you simulate, for their "
        f"average to have a standard error of {error}?",
        (
            (sd / error) ** 2,
            "The standard error is the SD over the square root of the number of games. So that "
            f"number is ({sd} / {error})²",
        ),
        {
            "forgetting to square": over(sd, error),
            "squaring only the SD": (sd**2 / error, f"{sd}² / {error}"),
            "squaring only the standard error": (sd / error**2, f"{sd} / {error}²"),
            "aiming for two standard errors of that size": (
                (2 * sd / error) ** 2,
                f"(2 × {sd} / {error})²",
            ),
            "using the average in place of the SD": (
                (average / error) ** 2,
                f"({average} / {error})²",
            ),
            "using the variance in place of the SD": ((sd**2 / error) ** 2, f"({sd}² / {error})²"),
        },
        WHOLE,
    )


KINDS = [
    chance_of_the_next_win,
    thompsons_choice,
    how_often_it_is_played,
    superiority_from_worlds,
    games_to_simulate,
]
