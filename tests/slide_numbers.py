"""What each deck must say, worked out from its chapter's variables, `c`, or from a closed form.

Any other number in a deck must be one that the chapter's text or code also has.
"""

import numpy as np
from scipy.special import betaln, expit, logit
from scipy.stats import beta, binom

from bayeslab import bandits, evidence


def row(label, values, form):
    """A line of a Markdown table, with one format for all its values, or one for each."""
    values = list(values)
    forms = [form] * len(values) if isinstance(form, str) else form
    return " | ".join([f"| {label}", *map(str.format, forms, values)]) + " |"


def listed(values, form):
    *most, last = map(form.format, values)
    return f"{', '.join(most)} and {last}"


def outscores(abler, weaker, questions):
    right = np.arange(questions + 1)
    return binom.pmf(right, questions, weaker) @ binom.sf(right, questions, abler)


def deck_01(c):
    rates, factors = np.array([0.2, 0.4, 0.6, 0.8]), c.factors
    chips = binom.pmf(range(6), 5, rates[:, None]) / binom.pmf(range(6), 5, 0.5)
    assert (chips.max(axis=0) > 1).all()
    yield from (row(f"Rate {x}", line, "{:.1f}") for x, line in zip(rates, chips, strict=True))
    yield "scores {2:.1f} on two or three heads, {1:.1f} on one or four, and {0:.1f} on".format(
        *chips.mean(axis=0)
    )
    yield f"Together they make {c.p_value:.3f}"
    yield f"runs from {c.low} to {c.high}"
    yield f"with a chance of {c.chance_if_fair:.4f}"
    yield f"125 heads, has a chance of only {binom.pmf(125, 250, 0.5):.2f}"
    yield row("The rate is 0.6", [binom.pmf(140, 250, 0.6)], "{:.4f}")
    yield row("Biased: the average of the two", [c.chances["0.4 or 0.6"]], "{:.4f}")
    yield row("Fair", [c.chance_if_fair], "{:.4f}")
    yield f"over the last: {factors['0.4 or 0.6']:.1f}"
    yield f"That gives a factor of {factors['0.56, in hindsight']:.1f}"
    yield f"{factors.uniform:.2f} for the uniform meaning, and {factors.triangle:.2f} for the triangle"
    for label, name in {
        "0.4 or 0.6": "0.4 or 0.6",
        "The triangle": "triangle",
        "Any rate at all": "uniform",
    }.items():
        yield row(label, [factors[name], factors[name] / (1 + factors[name])], ["{:.2f}", "{:.0%}"])
    yield f"{factors.uniform:.2f} / {1 + factors.uniform:.2f} is"
    yield f"the coin is fair is {1 / (1 + factors.uniform):.0%}"
    yield f"B. Fair is likelier, by {30 // 6} to 1"
    yield f"C. Fair is likelier, by {30 - 6} to 1"


def deck_02(c):
    for a, data, heads, tails in [
        (1, "2 heads, 1 tail", 2, 1),
        (1, "140 heads, 110 tails", 140, 110),
        (50, "140 heads, 110 tails", 140, 110),
    ]:
        yield f"| Beta({a}, {a}) | {data} | Beta({a + heads}, {a + tails}) | {beta.mean(a + heads, a + tails):.2f} |"
    people = np.array([(1, 1), (20, 20), (2, 8)])
    yield " | ".join(f"Beta({a}, {b})" for a, b in people)
    for k, n, verb in [(6, 10, "the means are"), (81, 150, "they are")]:
        yield f"With {k} heads in {n}, {verb} {listed(beta.mean(*(people + [k, n - k]).T), '{:.2f}')}"
    yield f"The best of the family gives {max(c.factors):.2f}"
    narrow, wide = (
        evidence.bayes_factor(505_000, 10**6, ((sd**-2 - 4) / 8,) * 2) for sd in (0.02, 0.2)
    )
    assert 9 < narrow / wide < 12
    yield "SD from 0.02 to 0.2"
    yield f"| {c.trials:,} | {c.hits / c.trials:.5f} | {c.mind_p_value:.4f} | {1 / c.mind_factor:.0f} to 1 for chance"
    for n, _, rate, factor in c.same_p.to_numpy():
        yield f"| {n:,.0f} | {rate:g} | about 0.05 | {factor:.1g} |"
    for name, (k, n), digits in zip(
        ["Kerrich: heads", "Bartoš: heads", "Bartoš: same side up"],
        c.studies.values(),
        [1, -1, None],
        strict=True,
    ):
        fair = np.exp(n * np.log(0.5) - betaln(k + 1, n - k + 1))
        yield f"| {name} | {n:,} | {k / n:.4f} | " + (
            f"fair, by {round(fair, digits):g} to 1" if fair > 1 else "biased"
        )


def deck_03(c):
    for label, a in {
        "Anything above a half": 1,
        "Probably below 0.71": 7,
        "Probably below 0.55": 130,
    }.items():
        yield row(label, [evidence.bayes_factor(828, 1560, (a, a), side="above")], "{:.1f}")
    yield f"with a p-value of {2 * binom.sf(827, 1560, 0.5):.3f}"
    for label, prior, form in [
        ("The effect that Bem found", (829, 733), "{:.0f}"),
        ("An effect of about one percentage point", (1249.5,) * 2, "{:.1f}"),
        ("An effect of a fifth of a point", (31249.5,) * 2, "{:.1f}"),
    ]:
        yield row(label, [1 / evidence.bayes_factor(18_876, 37_836, prior, side="above")], form)
    yield row("Before", c.beliefs["before"], ["{:.4%}", "{:.0%}", "{:.0%}"])
    yield row(
        "After a factor of 1,000", c.beliefs["a factor of 1,000"], ["{:.3%}", "{:.0%}", "{:.0%}"]
    )
    yield row(
        "After a factor of a billion",
        c.beliefs["a factor of a billion"],
        ["{:.2%}", "{:.2%}", "{:.0%}"],
    )
    yield f"Odds of 1 in 1,000 and a flaw of 1 in 20 give a ceiling of 1 in {1000 // 20}"
    biased = c.prob_biased(140, 250)
    fair_gain, biased_gain = c.contract_value(0.5), c.contract_value(141 / 252)
    yield f"| Fair | {1 - biased:.2f} | -€{-fair_gain:.0f} |"
    yield f"| Biased | {biased:.2f} | +€{biased_gain:.0f} |"
    yield f"a loss of about €{-c.contract_value(c.prob_heads(140, 250)):.0f}"
    yield "a probability of 0.45"
    yield f"At 0.45 it is a gain of €{0.45 * biased_gain + 0.55 * fair_gain:.0f}"
    yield f"Ten spins are worth €{c.value_after(10):.2f}"
    yield f"The best plan is {c.best_extra} spins"
    yield f"worth about €{c.worth['net gain'].max():.0f}"
    one = 1000 / (0.01 * 1000 + 0.99)
    yield f"is worth {one:.0f}, and together they are worth about {round(one**3, -4):,.0f}"


def deck_04(c):
    yield f"which is {c.one_in_ten.mean():.2f}"
    yield row("One world", c.worlds.iloc[1], "{:.2f}")
    yield row("Another", c.worlds.iloc[2], "{:.2f}")
    assert c.superiority[0] < 0.01
    yield row("Best, in 10,000 worlds | under 1%", c.superiority[1:], "{:.0%}")
    yield f"which is {c.superiority[3]:.0%} of the time"
    assert bandits.lookahead_index(0, 0, 100) > bandits.lookahead_index(6, 4, 100)
    yield f"a mean of {7 / 12:.2f}, and the other 0.5, so trying it costs {7 / 12 - 0.5:.2f} of a win"
    untried = bandits.prob_best([6, 0], [4, 0])[1]
    yield f"a {untried:.0%} chance of being the better"
    yield f"tries it {untried:.0%} of the time"
    yield f"The average is {c.winnings.mean():.1f} wins"
    assert round(1 / c.misled.mean()) == 4 and np.mean(abs(np.diff(c.winnings)) >= 9) > 1 / 4
    yield "In one game in four, a worse machine"
    yield "that far apart more than one time in four"


def deck_05(c):
    for rate, plays, each, cost in c.bill.to_numpy():
        yield row(f"{rate:.1f}", [plays, each, cost], ["{:.0f}", "{:.1f}", "{:.1f}"])
    yield f"regret is {c.bill.cost.sum():.1f} wins"
    lap, drift = sum(0.4 - c.rates), 0.1 * 3 / 5
    yield "tries each machine 20 times"
    yield f"win {listed(c.rates, '{:.0%}')} of the time"
    yield f"A round costs {lap:.1f}. Ana's regret is {20 * lap:.0f} in both games. Ben pays {3 * lap:.1f}, and then {drift:.2f}"
    yield f"{3 * lap + 88 * drift:.1f} for 100 plays, and {3 * lap + 988 * drift:.0f} for 1,000"
    assert list(c.average.columns[c.average.loc["greedy"] < c.average.loc["Thompson"]]) == [
        10,
        30,
        100,
        300,
    ]
    yield "B. Between 300 and 1,000"
    yield f"its regret is {c.average[100].greedy:.1f}, against Thompson's {c.average[100].Thompson:.1f}"
    yield f"median regret is only {c.tails['median'].greedy:.0f}, against Thompson's {c.tails['median'].Thompson:.1f}"
    yield f"win {listed(c.casinos['0.6 to 0.9'], '{:.0%}')} of the time"
    for rates in ["0.1 to 0.4", "0.6 to 0.9"]:
        for plays in [100, 2000]:
            yield row(f"{rates} | {plays:,}", c.elsewhere[f"{rates}, {plays} plays"], "{:.1f}")


def deck_06(c):
    for (name, (lived, died)), design in zip(
        c.trials.items(), ["adaptive", "adaptive", "even split"], strict=True
    ):
        yield row(
            f"{name} | {design}",
            [f"{k} of {k + m}" for k, m in zip(lived, died, strict=True)],
            "{}",
        )
    for label, name in {
        "Even split": "even split",
        "Thompson sampling": "Thompson",
        "Even split that may stop early": "even split, may stop",
    }.items():
        yield row(label, c.replays.loc[name], ["{:.0f}", "{:.0f}%", "{:.1f}%"])
    worlds = np.array([[46, 53, 52, 48, 52], [52, 50, 56, 54, 50]])
    yield from (row(f"Page {name}", page, "{}") for name, page in zip("AB", worlds, strict=True))
    loss_a, loss_b = (worlds.max(axis=0) - worlds).mean(axis=1)
    yield f"in {np.mean(worlds[1] > worlds[0]):.0%} of the worlds. Choosing it loses {loss_b:.1f} sales per 1,000, and choosing A loses {loss_a:.1f}"
    yield from (
        f"| {label} | {wrong:.0%} of"
        for label, wrong in zip(["Uniform", "Realistic"], c.wrong_when_sure.values(), strict=True)
    )
    for count in ["two", "six"]:
        for label, name in {"Even split": "A/B test", "Thompson": "Thompson"}.items():
            result = c.contests[f"{count} versions: {name}"]
            yield row(f"{count.title()} | {label}", result, ["{:.0f}", "{:.0f}%"])
    visitors = np.array([[900, 100], [100, 900]])
    sales = visitors * [[4], [8]] // 100
    for label, k, n in zip(
        ["Monday", "Tuesday, in a promotion", "In all"],
        [*sales, sales.sum(0)],
        [*visitors, visitors.sum(0)],
        strict=True,
    ):
        yield f"| {label} | {k[0]} of {n[0]:,} | {k[1]} of {n[1]:,} |"


def deck_07(c):
    yield f"Ana scores {c.score_for[46]:.0f} and Ben {c.score_for[48]:.0f}"
    yield f"The chance is {c.prob_correct(500, 500):.1%}"
    yield f"With {c.answers.sum()} right, the score is {c.posterior.mean():.0f}, give or take {c.posterior.std():.0f}"
    yield from (row(k, c.score_table.loc[k], "{:.0f}") for k in [41, 42, 50, 51])
    assert round((c.score_for[51] - c.score_for[50]) / (c.score_for[42] - c.score_for[41])) == 4
    yield f"The score of {c.score_for[51]:.0f}"
    yield f"both errors are {c.real_error:.0f}"
    for name, line in c.power.iterrows():
        yield row(name.replace("v", "and"), line[["power, exact", "tie, exact"]], "{:.0%}")
    yield f"A. About 55%\n- B. About {round(20 * c.second_is_abler) / 20:.0%}\n- C. About 95%\n- D. Over 99%"
    yield f"posteriors gives {c.second_is_abler:.0%}"
    harder, longer = (
        outscores(c.prob_correct(800, d), c.prob_correct(700, d), n)
        for d, n in [(700, 51), (500, 102)]
    )
    yield f"{harder:.0%} of the time, against {longer:.0%} for A"


def deck_08(c):
    yield f"got only {c.record.correct.sum()} of 51"
    yield "down to {:.0f} questions. On the right, only to {:.0f}".format(*c.to_match.values())
    yield f"they would need {c.with_broad_prior:.0f}"
    yield row("Ten points of ability", [c.ten_points], "{:.3f}")
    yield row("Luck, typically", [c.luck], "{:.3f}")
    yield f"10 × {c.luck:.3f} ÷ {c.ten_points:.3f}, or {10 * c.luck / c.ten_points:.0f} points"
    chance = np.array([0.3, 0.5, 0.7, 0.9])
    known = (chance - 0.25) / 0.75
    signal, luck = (
        (0.075 * known * (1 - known)).round(4),
        np.sqrt(chance * (1 - chance) / 51).round(3),
    )
    yield from (
        f"{letter}. {one:.0%} of the time" for letter, one in zip("ABCD", chance, strict=True)
    )
    yield row("Her chance of being right", chance, "{:.0%}")
    yield row("Ten points move her share by", signal, "{:.4f}")
    yield row("Luck moves it by", luck, "{:.3f}")
    yield f"About {listed(10 * luck / signal, '{:.0f}')} points"
    yield f'"{chance[luck.argmin()]:.0%} is best, since it has the least luck'
    yield f"peak is at {c.prob_correct(500, c.peak):.0%} right"
    yield f"keeps only {c.information(500, 500 + c.even_gap) / c.worth.max():.0%}"
    yield f"the error is {c.ideal_error:.0f} points"
    yield f"which is {4 * c.length}"


def deck_09(c):
    a, b = np.array([0.6, 1, 2]), np.array([0, -0.4, 0.6])
    ana, ben = expit(a * (0 - b)), expit(a * (-1.5 - b))
    yield "p, for Ben at -1.5"
    for name, *values in zip(["Blunt", "Plain", "Sharp"], a, b, ana, ben, strict=True):
        yield row(name, values, ["{:.1f}", "{:.1f}", "{:.2f}", "{:.2g}"])
    yield from (
        f"For {name}, {listed(a**2 * p * (1 - p), '{:.2f}')}"
        for name, p in [("Ana", ana), ("Ben", ben)]
    )
    yield f"from {c.rmse(c.by_difficulty):.2f} to {c.rmse(c.by_information):.2f}"
    yield f"The average is {c.lengths.mean():.0f} items"
    assert c.trade_off.iloc[0, 1] > 150
    yield "More than 150"
    yield f"D: {c.trade_off.iloc[0, 1]} are never used"
    yield from (
        row(name.capitalize(), line, ["{:.0%}", "{:.0f}", "{:.2f}"])
        for name, line in c.trade_off.iterrows()
    )
    for records in ["true", "faulty"]:
        yield row(
            records.capitalize(),
            c.faulty[f"adaptive, {records}"][:3],
            ["{:.2f}", "{:.2f}", "{:.0%}"],
        )
    for label, rule in {"At random": "random", "By information": "adaptive"}.items():
        yield f"| {label} | {c.faulty[f'{rule}, faulty'].iloc[3] - 1:.0%} too high"


def deck_10(c):
    better = c.joint[c.difference > 0].sum()
    low, middle, high = np.quantile(
        c.lift, [0.05, 0.5, 0.95], weights=c.joint, method="inverted_cdf"
    )
    yield f"converts {c.k_a} of {c.n_a:,} visitors, and B {c.k_b} of {c.n_b:,}. That is a lift of {c.k_b / c.n_b * c.n_a / c.k_a - 1:.0%}"
    yield f"{better:.0%}, with uniform priors"
    yield f'"{better:.0%} that B is better'
    yield f"is better | {better:.0%} |\n| The lift | {middle:+.0%} |\n| Its 90% interval | {low:+.0%} to {high:+.0%} |"
    yield f"by {1 / c.uniform_factor:.0f} to 1"
    draws = np.random.default_rng(10).random((5, 2))
    yield from (
        row(f"{name}'s rate", page, "{:.0%}") for name, page in zip("AB", draws.T, strict=True)
    )
    yield from (
        row(f"{rate:.0%}", [expit(logit(rate) + 0.3)], "{:.1%}") for rate in [0.01, 0.05, 0.5]
    )
    yield f"by only {c.if_same / c.if_different:.1f} to 1"
    yield "It is {:.1f} at an SD of 1, and {:.1f} at an SD of 3".format(*c.michigan.factor)
    wins = binom.pmf(range(7, 11), 10, 0.5)
    yield f"About {wins.sum():.0%} of the room will stand, with about {np.average(range(7, 11), weights=wins) / 10:.0%} heads"
    for label, typical in zip(
        ["Claimed by the test", "Predicted with the prior", "Delivered"],
        c.curse.values(),
        strict=True,
    ):
        yield row(label, [typical], "{:.0%}")
    yield f"the estimate is {c.result.lift:.0%}"
    yield f"it is {c.mine.lift:.1%}"


def deck_11(c):
    yield f"or {c.alone[0]:.3f}. He leads 18 players, who average {c.pooled:.3f}"
    assert (
        np.sum((c.pooled + (c.alone - c.pooled) * 0.105 / 0.135 - c.later) ** 2)
        > 2 * c.errors["shrunk"]
    )
    yield "B. About 0.370"
    yield f"C. About {round(c.shrunk[0], 1):.3f}"
    for label, k, n in [
        ("The prior is worth", 53, 200),
        ("His own record", 18, 45),
        ("Together", 53 + 18, 200 + 45),
    ]:
        yield row(f"{label} | {k} | {n}", [k / n], "{:.3f}")
    players = {"A newcomer": (4, 5), "Clemente": (18, 45), "A veteran": (160, 500)}
    yield from (row(f"{name} | {k} | {n}", [k / n], "{:.3f}") for name, (k, n) in players.items())
    yield "gets {:.3f}, Clemente {:.3f} and the veteran {:.3f}".format(
        *(beta.mean(53 + k, 147 + n - k) for k, n in players.values())
    )
    yield f"the model says {c.shrunk[0]:.3f}"
    yield f"for {c.closer} of the 18"
    yield f"went on to hit {c.later[0]}"
    yield f"The real scatter is {c.scatter(c.cases, c.people):.2f}"
    wrong = c.stopping.iloc[1]
    yield row("Like the past ones", wrong[:2], "{:.0f}%")
    yield row("Much more alike", wrong[2:], "{:.0f}%")


def deck_12(c):
    yield f"Item {c.lsat_fit.items.a.idxmax()}, the steepest"
    yield f"only {30 * c.fit.items.share_right.Q4:.0f} of your 30 students got question 4 right"
    for name in ["Q1", "Q2", "Q4", "Q9"]:
        yield row(name, c.fit.items.loc[name, ["share_right", "a"]], ["{:.0%}", "{:.2f}"])
    for label, line in zip(
        ["The wrong key", "The dud", "Some sound item"], c.flagged.to_numpy(), strict=True
    ):
        yield row(label, line, "{:.0f}%")
    for label, share in zip(
        ["Nobody guesses", "They guess", "They guess, and the model allows for it"],
        c.with_guesses.iloc[2],
        strict=True,
    ):
        yield row(label, [share], "{:.0f}%")
    yield f"Here it is {np.corrcoef(c.first.sum(axis=1), c.second.sum(axis=1))[0, 1]:.2f}"
    yield f"which are {listed([n * 0.6 / (1 + (n - 1) * 0.6) for n in (2, 4)], '{:.2f}')}"
    yield "the reliability is 0.9. What follows?"


def deck_13(c):
    everyone = c.tally.sum()
    yield f"{everyone.women_right / everyone.women:.0%} of the women were right, and {everyone.men_right / everyone.men:.0%} of the men"
    yield f"which {everyone.men + everyone.women:,} people sat"
    yield f"on {np.sum(c.raw.factor >= 10)} of the 20"
    right, asked = (
        np.array([[6, 24, 4, 36], [64, 16, 48, 16]]),
        np.array([[20, 80] * 2, [80, 20] * 2]),
    )
    for label, k, n in zip(["Low total", "High total"], right, asked, strict=True):
        yield row(label, map("{} of {}".format, k, n), "{}")
    yield row("Everyone", right.sum(axis=0) / asked.sum(axis=0), "{:.0%}")
    low, high = right / asked
    assert low[0] == low[1] and high[0] == high[1]
    yield f"both schools get {low[0]:.0%} and {high[0]:.0%}"
    yield f"by {low[3]:.0%} to {low[2]:.0%} and by {high[3]:.0%} to {high[2]:.0%}"
    yield "{:.0%} of Hill get this item right, and {:.0%} of Valley".format(
        *c.many[1].groupby(c.their_school).mean()
    )
    yield row("Is fair", [expit(0)], "{:.2f}")
    yield row("Shifts her log odds by 0.5", [expit(0.5)], "{:.2f}")
    yield f"give about {c.factor:.0f} to 1"
    yield f"the shift at about {c.posterior.mean():.2f}"
    yield f"a factor of {c.factor:.0f} takes you to {c.factor / (19 + c.factor):.0%}"
    yield from (
        row(size, [share], "{:.0f}%") for size, share in c.caught["the biased item"].items()
    )
