"""Problems for chapter 06: designing an experiment, and stopping it."""

import math

from numpy.random import Generator

from bayeslab.practice._problem import Problem
from bayeslab.practice._writing import (
    CHANCE,
    ONE_PLACE,
    Form,
    Verdict,
    Worked,
    calculation,
    choice,
    digits,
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
    mean,
    minus,
    over,
    reversed_sign,
    share,
    stated,
    the_rest,
    times,
    total,
    updated,
    weighted,
)

# Who comes, what they may do, and two versions.
SITES = [
    ("visitors", "sales", "Long", "Short"),
    ("readers", "sign-ups", "Plain", "Glossy"),
    ("shoppers", "orders", "Photo", "Video"),
]


@kind("06", "The ECMO trials")
def play_the_winner(rng: Generator) -> Problem:
    who, new, old = pick(
        rng,
        [
            ("patient", "the new drug", "the old drug"),
            ("sick calf", "the injection", "the drench"),
            ("diseased tree", "the spray", "pruning"),
        ],
    )
    good_new, bad_new, good_old, bad_old = (pick(rng, range(1, most)) for most in (9, 5, 6, 7))
    mine, theirs = good_new + bad_old, good_old + bad_new
    return calculation(
        rng,
        f"A trial draws each {who}'s treatment from an urn, which began with one ball for each of "
        "two treatments. Drawn balls go back. A recovery adds a ball for the treatment given, "
        f"and a failure adds one for the other. So far {new} has had "
        f"{counted(good_new, 'recovery', 'recoveries')} and "
        f"{counted(bad_new, 'failure', 'failures')}, and {old} has had "
        f"{counted(good_old, 'recovery', 'recoveries')} and "
        f"{counted(bad_old, 'failure', 'failures')}. What is the chance that the next {who} gets "
        f"{new}?",
        after(
            f"There are 1 + {good_new} + {bad_old} = {1 + mine} balls for {new}, and 1 + "
            f"{good_old} + {bad_new} = {1 + theirs} for {old}. The chance is",
            share(1 + mine, 1 + theirs),
        ),
        {
            "adding no balls for failures": share(total([1, good_new]), total([1, good_old])),
            "adding each ball for the treatment given": share(
                total([1, good_new, bad_new]), total([1, good_old, bad_old])
            ),
            "giving the treatment's share of recoveries": share(good_new, bad_new),
            "adding no balls for recoveries": share(total([1, bad_old]), total([1, bad_new])),
            "giving the other treatment's chance": the_rest,
        },
        CHANCE,
    )


@kind("06", "When to stop")
def loss_from_worlds(rng: Generator) -> Problem:
    people, sales, chosen, other = pick(rng, SITES)
    centre = pick(rng, range(30, 71, 10))
    worlds = [several(rng, range(centre - 8, centre + 9), 2) for _ in range(5)]
    gaps = [theirs - mine for mine, theirs in worlds]
    losses, gains = [max(gap, 0) for gap in gaps], [max(-gap, 0) for gap in gaps]
    require(losses.count(0) in (2, 3))
    return calculation(
        rng,
        "You draw five possible worlds from your beliefs about two pages. Each line gives the "
        f"{sales} per thousand {people} for {chosen}, and then for "
        f"{other}:{bullets(map(listed, worlds))}From these draws, what is the expected loss from "
        f"choosing {chosen}, per thousand {people}?",
        after(
            f"Where {chosen} is ahead you lose nothing, and elsewhere you lose the gap. Average "
            "over all five worlds:",
            mean(losses),
        ),
        {
            "averaging only the worlds in which you lose": mean([loss for loss in losses if loss]),
            "letting the gains cancel the losses": (
                abs(sum(gaps)) / 5,
                f"({max(sum(losses), sum(gains))} − {min(sum(losses), sum(gains))}) / 5",
            ),
            "giving the worst loss": (max(losses), "the largest is"),
            "giving the other page's loss": mean(gains),
            "counting every gap as a loss": mean([abs(gap) for gap in gaps]),
            "giving the chance of being wrong": over(5 - losses.count(0), 5),
        },
        Form("{:.1f}", 0.1),
    )


@kind("06", "Two rules for stopping")
def stop_or_go_on(rng: Generator) -> Problem:
    people, sales, leader, other = pick(rng, SITES)
    sure, gap = pick(rng, [0.6, 0.7, 0.75, 0.8, 0.9, 0.96]), pick(rng, [2, 3, 4, 5])
    thousands, worth = pick(rng, [50, 100, 200, 400]), pick(rng, [5, 10, 20])
    lead, budget = gap + pick(rng, [1, 2, 3]), pick(rng, [200, 300, 500, 800, 1000, 1500, 2000])
    stop, go_on = f"Stop, and keep {leader}", f"Go on testing {leader} and {other}"
    loss = times(1 - sure, gap)
    return calculation(
        rng,
        f"You are {sure:.0%} sure that the page {leader} beats {other}. If it does, its lead "
        f"averages {lead} {sales} per thousand {people}. If not, it trails by {gap} on average. "
        f"The page that you keep will get {1000 * thousands:,} {people}, and {sales} are worth "
        f"€{worth} each. Your rule is to stop once the expected loss is under €{budget:,}. What "
        "do you do?",
        after(
            "You lose only if you are wrong, so the expected loss per thousand is "
            f"{stated(loss)}. For {thousands} thousand {people}, in euros, it is",
            times(loss[0], thousands, worth),
        ),
        {
            "weighting by the chance of being right": times(sure, gap, thousands, worth),
            "taking the loss as certain": times(gap, thousands, worth),
            "using the lead in place of the shortfall": times(1 - sure, lead, thousands, worth),
            "forgetting what each one is worth": times(loss[0], thousands),
            "forgetting the size of the shortfall": times(1 - sure, thousands, worth),
            "weighting by the chance of being wrong twice": times(
                1 - sure, loss[0], thousands, worth
            ),
        },
        Form("€{:,.0f}", 10),
        Verdict(budget, *(f"{words}: the expected loss is {{}}" for words in (go_on, stop))),
    )


@kind("06", "ECMO again")
def bandit_or_even_split(rng: Generator) -> Problem:
    people, good, option = pick(
        rng,
        [
            ("patients", "recoveries", "drug"),
            ("visitors", "sales", "page"),
            ("pupils", "passes", "lesson"),
        ],
    )
    gap, inside = pick(rng, [0.05, 0.1]), pick(rng, [100, 200, 300, 400])
    later, on_worse = pick(rng, [200, 500, 1000, 2000, 3000, 5000]), pick(rng, [0.15, 0.2, 0.25])
    # The chance that the worse one looks the better, at rates near one half.
    wrong_split, wrong_bandit = (
        round(math.erfc(gap * math.sqrt(2 * inside * part * (1 - part))) / 2, 2)
        for part in (0.5, on_worse)
    )

    def compared(trial: int, afterward: int, cost: float, errs: float = wrong_split) -> Worked:
        counted_in = slice(0 if trial else 1, 2 if afterward else 1)
        split, bandit = (
            weighted(shares[counted_in], [trial, afterward][counted_in])
            for shares in ([0.5, errs], [on_worse, wrong_bandit])
        )
        return (
            (split[0] - bandit[0]) * cost,
            f"the even split gives the worse {option} to {stated(split)} people, and the bandit "
            f"to {stated(bandit)}. Each of those costs {cost} of a success, so the bandit's lead "
            f"is ({minus(split[0], bandit[0])[1]}) × {cost}",
        )

    return calculation(
        rng,
        f"The success rates of two {option}s differ by {gap}. A trial will use {inside} {people}, "
        f"and then {later:,} more will get whichever it picks. An even split gives the worse "
        f"{option} to half of those in the trial, and picks wrongly {wrong_split:.0%} of the "
        f"time. A bandit gives it to {on_worse:.0%}, and picks wrongly {wrong_bandit:.0%} of the "
        f"time. Counting everyone, which design expects more {good}, and by how many?",
        after("Counting the trial and those who come later,", compared(inside, later, gap)),
        {
            "counting only those in the trial": compared(inside, 0, gap),
            "counting only those who come later": compared(0, later, gap),
            "charging a whole success for each worse choice": compared(inside, later, 1),
            "supposing that the even split never picks wrongly": compared(inside, later, gap, 0),
            "taking the larger loss to be better": reversed_sign,
        },
        Form("{:.1f}", -math.inf),
        Verdict(0, *(f"The {one} expects {{}} more {good}" for one in ("bandit", "even split"))),
    )


@kind("06", "Your own experiment")
def within_each_day(rng: Generator) -> Problem:
    people, sales, *names = pick(rng, SITES)
    better, worse = several(rng, names, 2)
    quiet, busy, edge = pick(rng, [2, 3, 4]), pick(rng, [8, 9, 10, 12]), pick(rng, [1, 2])
    few, many = pick(rng, [(1000, 9000), (2000, 8000), (1000, 4000), (2000, 6000)])
    on_top = pick(rng, [better, worse, worse])
    # Whichever page has the crowd on the busy day leads in the totals.
    sizes = {name: [few, many] if name == on_top else [many, few] for name in names}
    percents = {better: [quiet + edge, busy + edge], worse: [quiet, busy]}
    counts = {name: [one // 100 for one in updated(sizes[name], percents[name])] for name in names}
    below = worse if on_top == better else better
    require(sum(counts[on_top]) > 1.1 * sum(counts[below]))
    table = bullets(
        f"{name}: {counts[name][0]} of {sizes[name][0]:,} on Friday, and {counts[name][1]:,} of "
        f"{sizes[name][1]:,} on Saturday"
        for name in names
    )
    daily = (
        f"{better} has rates of {listed(percents[better], '{}%')}, against "
        f"{listed(percents[worse], '{}%')} for {worse}"
    )
    totals = (
        f"{on_top} has {sum(counts[on_top]):,} {sales} and {below} has {sum(counts[below]):,}, "
        f"each from {few + many:,}"
    )

    def conclusion(keep: str, leader: str) -> str:
        return f"Keep {keep}. The two-day totals favour {leader}"

    misled = (
        "trusting the totals after the split changed",
        "assuming that the totals must be misleading",
    )
    return choice(
        rng,
        "A site changed its traffic split overnight, and Saturday had a special offer on both "
        f"pages. Here are the {sales} out of the {people}:{table}Which page should you keep, and "
        "which has the higher rate over both days together?",
        (
            conclusion(better, on_top),
            f"Compare within each day: {daily}. In the totals, {totals}, but that mostly shows "
            "who had Saturday's crowd.",
        ),
        {
            misled[on_top == better]: (
                conclusion(worse, on_top),
                f"{totals}. But day by day, {daily}.",
            ),
            "averaging the daily rates to get the totals"
            if on_top == worse
            else "expecting the totals to reverse the days": (
                conclusion(better, below),
                f"the page is right, but {totals}.",
            ),
            "getting both comparisons the wrong way round": (
                conclusion(worse, below),
                f"{daily}. And in the totals, {totals}.",
            ),
        },
    )


@kind("06", "Two rules for stopping")
def promise_after_peeking(rng: Generator) -> Problem:
    site, version = pick(
        rng,
        [
            ("a shop's pages", "page"),
            ("a paper's headlines", "headline"),
            ("a charity's appeals", "appeal"),
        ],
    )
    sure, tests = pick(rng, [90, 95]), pick(rng, [2000, 4000, 5000])
    fired = round(tests * pick(rng, TENTHS[2:8]))
    wrong, unlucky = (
        round(fired * pick(rng, range(2, 22)) / 100),
        round((tests - fired) * pick(rng, [0.2, 0.25, 0.3])),
    )

    def in_a_hundred(errors: float, out_of: int) -> Worked:
        return 100 * errors / out_of, f"100 × {digits(errors)} / {out_of:,}"

    return calculation(
        rng,
        f"You simulate {tests:,} tests of {site}, look every day, and stop when one version is "
        f"{sure}% sure to be the better. The rule fired in {fired:,} tests, and named the worse "
        f"version in {wrong:,} of those. The other {tests - fired:,} ran out of time, and in "
        f"{unlucky:,} of them the worse version was ahead. Is “{sure}% sure” wrong more often "
        "than it promises?",
        after(
            "The promise is about the tests in which the rule fired. In every hundred of those, "
            "it was wrong",
            in_a_hundred(wrong, fired),
        ),
        {
            "dividing by all the tests": in_a_hundred(wrong, tests),
            "blaming the rule for the undecided tests too": in_a_hundred(wrong + unlucky, tests),
            "judging by the undecided tests alone": in_a_hundred(unlucky, tests - fired),
            "dividing all the errors by the tests that stopped": in_a_hundred(
                wrong + unlucky, fired
            ),
            "counting each error once for each version": in_a_hundred(wrong * 2, fired),
            "halving the errors, as if for one direction": in_a_hundred(wrong / 2, fired),
        },
        ONE_PLACE,
        Verdict(
            100 - sure,
            *(
                f"{reply}: it names the worse {version} {{}} times in a hundred"
                for reply in ("Yes", "No")
            ),
        ),
    )


KINDS = [
    play_the_winner,
    loss_from_worlds,
    stop_or_go_on,
    bandit_or_even_split,
    within_each_day,
    promise_after_peeking,
]
