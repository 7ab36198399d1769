"""Every kind, over hundreds of seeds: its key, working and story, and what its form betrays."""

import itertools
import math
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
import solvers
from lessons import read
from solvers import NUMBER, half_a_digit, number, numbers, right_options

from bayeslab.practice import KINDS

SEEDS = 300
ALL = {draw.__name__: draw for kinds in KINDS.values() for draw in kinds}
each_kind = pytest.mark.parametrize("name", ALL)


@cache
def versions(name):
    return [ALL[name](np.random.default_rng(seed)) for seed in range(SEEDS)]


@each_kind
def test_a_second_solution_finds_the_key_and_no_other_option(name):
    for problem in versions(name):
        assert right_options(problem, getattr(solvers, name)) == [problem.right], str(problem)


def test_the_second_solution_would_notice_a_wrong_method():
    def forgets_the_prior(text, share, odd, usual):
        tries = 2 if "twice" in text else 3

        return odd**tries / (odd**tries + usual**tries)

    for problem in versions("two_kinds"):
        named = [
            place for place, one in enumerate(problem.mistakes) if one == "forgetting the prior"
        ]
        assert right_options(problem, forgets_the_prior) != [problem.right]
        assert set(named) <= set(right_options(problem, forgets_the_prior))


def without_numbers(text):
    return re.sub(NUMBER, "#", text)


@each_kind
def test_the_options_differ_clearly(name):
    for problem in versions(name):
        assert len(set(problem.options)) == 4
        for pair in itertools.combinations(problem.options, 2):
            if without_numbers(pair[0]) == without_numbers(pair[1]):
                first, second = (re.findall(NUMBER, option)[-1] for option in pair)
                gap = abs(number(first) - number(second))
                assert gap > 3 * half_a_digit(first), pair
                assert gap > 0.03 * max(abs(number(first)), abs(number(second))), pair


RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"


def evaluate(working):
    code = working.replace(",", "").replace("−", "-").replace("×", "*").replace("%", "*0.01")
    code = re.sub(
        f"[{RAISED}]+", lambda m: "**" + "".join(str(RAISED.index(c)) for c in m[0]), code
    )
    code = re.sub(r"√([\d.]+)", r"√(\1)", code).replace("√", "sqrt").replace("e^", "exp")
    return eval(re.sub(r"(\d+)!", r"factorial(\1)", code).replace("^", "**"), vars(math))


def equations(explanation):
    """The working before each equals sign, and the number after it."""
    for sign in re.finditer(rf" = ({NUMBER})", explanation):
        before = re.sub(
            r"(?<=\d)([,.])(?=\d)",
            lambda m: "" if m[1] == "," else "_",
            explanation[: sign.start()],
        )
        working = re.search(rf"(?:e\^|[\d_()√−+×/^%! {RAISED}])*$", before)[0]
        yield working.replace("_", ".").strip(), sign[1]


@each_kind
def test_all_the_working_is_true_and_leads_to_its_option(name):
    for problem in versions(name):
        for option, explanation in zip(problem.options, problem.explanations, strict=True):
            for working, result in equations(explanation):
                room = half_a_digit(result) + 0.015 * abs(number(result))
                assert abs(evaluate(working) - number(result)) <= room, explanation
            assert all(one.lstrip("−") in explanation for one in re.findall(NUMBER, option)[:1]), (
                explanation
            )


def test_the_working_is_really_read():
    found = list(
        equations("First 0.3² × 1,000 = 90. Then 1 / (1 + e^(−1)) = 74%, and √(3! − 2) = 2.")
    )
    assert [evaluate(working) for working, _ in found] == pytest.approx([90, 0.7311, 2], abs=1e-4)


@each_kind
def test_wrong_options_are_named_and_the_solution_points_to_a_real_section(name):
    (chapter,) = {problem.chapter for problem in versions(name)}
    prose = "\n".join(cell.source for cell in read(chapter).cells if cell.cell_type == "markdown")
    headings = [one.replace('"', "") for one in re.findall(r"^#+ (.*)", prose, re.M)]
    assert ALL[name] in KINDS[chapter]
    for problem in versions(name):
        assert re.sub("[‘’]", "", problem.section) in headings and problem.kind == name
        assert len(set(problem.mistakes)) == 4 and not problem.mistakes[problem.right]
        for mistake, explanation in zip(problem.mistakes, problem.explanations, strict=True):
            assert (mistake or f"“{problem.section}” in chapter {chapter}") in explanation


@each_kind
def test_the_words_are_plain_and_no_number_is_absurd(name):
    for problem in versions(name):
        everything = "\n".join([str(problem), *problem.explanations])
        slips = r"[{}$\\*_<>\"]|\de[-+]\d|\b(nan|inf|None)\b|\.\d{11}|-\d|−0(?![.\d])"
        slips += r"|  |\ba (8|11|18)\d?%|\ba (?!and|are|is|of)[aeio]|(?<![\d.])1 [a-z]+[^s\W]s\b"
        assert not re.search(slips, everything), (re.search(slips, everything), everything)
        assert problem.text.endswith(("?", "!.")) and len(problem.text.split()) <= 100
        for part, whole in re.findall(r"(?<![\d.])([\d,]+) of ([\d,]*\d)", problem.text):
            assert number(part) <= number(whole)
        if re.search(r"What is (the|your|that) (chance|probability)|What share", problem.text):
            assert all(0 < number(option) < 1 for option in problem.options)


@each_kind
def test_story_numbers_and_answer_all_vary(name):
    problems = versions(name)
    assert len({tuple(numbers(problem.text)) for problem in problems}) >= 20
    assert len({frozenset(re.findall("[a-z]{3,}", problem.text)) for problem in problems}) >= 3
    answers = [problem.options[problem.right] for problem in problems]
    assert max(Counter(answers).values()) < 0.35 * SEEDS
    if is_judgement(name):
        assert max(Counter(map(without_numbers, answers)).values()) < 0.45 * SEEDS


def is_judgement(name):
    return bool(re.search("[a-z]", versions(name)[0].options[0]))


def test_the_bank_covers_every_plain_chapter_and_a_third_of_it_asks_for_judgement():
    assert list(KINDS) == [f"{number:02}" for number in range(14)]
    assert len(ALL) == sum(map(len, KINDS.values())) >= 60 and min(map(len, KINDS.values())) >= 4
    assert 0.28 < np.mean([is_judgement(name) for name in ALL]) < 0.39


@cache
def size(option):
    return (numbers(option) or [0])[-1]


def ranks(options, measure):
    return [sum(measure(other) < measure(option) for other in options) for option in options]


def distances(options):
    values = np.array([size(option) for option in options])
    return abs(values[:, None] - values)


def shared(options, parts):
    return [sum(len(set(parts(one)) & set(parts(other))) for other in options) for one in options]


def partnered(options, is_partner):
    return [
        any(is_partner(size(one), size(other)) for other in options if other != one)
        for one in options
    ]


# Each gives every option a merit. The rule takes the highest, or the lowest, with ties at random.
MERITS = {
    **{f"letter {n}": lambda options, n=n: np.arange(4) == n for n in range(4)},
    **{
        f"rank {n} in size": lambda options, n=n: np.equal(ranks(options, size), n)
        for n in range(4)
    },
    **{
        f"rank {n} in length": lambda options, n=n: np.equal(ranks(options, len), n)
        for n in range(4)
    },
    "length": lambda options: list(map(len, options)),
    "alphabet": lambda options: ranks(options, str),
    "a middle value": lambda options: np.isin(ranks(options, size), [1, 2]),
    "from the mean": lambda options: abs(
        np.array([*map(size, options)]) - np.mean([*map(size, options)])
    ),
    "from its nearest neighbour": lambda options: np.sort(distances(options))[:, 1],
    "from one half": lambda options: [abs(size(option) - 0.5) for option in options],
    "from one": lambda options: [abs(size(option) - 1) for option in options],
    "roundness": lambda options: [len(re.sub(r"\D", "", option).strip("0")) for option in options],
    "words in common": lambda options: shared(options, str.split),
    "digits in common": lambda options: shared(options, lambda one: re.findall(r"\d", one)),
    "has its complement": lambda options: partnered(options, lambda a, b: abs(a + b - 1) < 0.011),
    "has its inverse": lambda options: partnered(options, lambda a, b: abs(a * b - 1) < 0.05),
    "has its size again": lambda options: partnered(options, lambda a, b: abs(a) == abs(b)),
    "has its double or half": lambda options: partnered(
        options,
        lambda a, b: math.isclose(a, 2 * b, rel_tol=0.02) or math.isclose(b, 2 * a, rel_tol=0.02),
    ),
}


@cache
def score_on_kind(merit, name):
    """The share that the rule gets right, taking the highest merit, and taking the lowest."""
    problems = versions(name)[:100]
    merits = np.array([merit(problem.options) for problem in problems], float)
    is_right = np.equal.outer([problem.right for problem in problems], range(4))
    ends = {max: merits.max(axis=1), min: merits.min(axis=1)}
    picks = {best: np.isclose(merits, end[:, None]) for best, end in ends.items()}
    return {best: np.mean(one[is_right] / one.sum(axis=1)) for best, one in picks.items()}


def score(merit, best, names):
    return np.mean([score_on_kind(merit, name)[best] for name in names])


@pytest.mark.parametrize("rule", MERITS)
def test_no_rule_of_form_scores_above_35_percent(rule):
    for names in [ALL, [name for name in ALL if not is_judgement(name)]]:
        assert max(score(MERITS[rule], best, names) for best in (max, min)) <= 0.35


@each_kind
def test_no_rule_of_form_masters_a_single_kind(name):
    rules = [f"rank {n} in size" for n in range(4)] + [one for one in MERITS if "has its" in one]
    assert {
        rule: found for rule in rules if (found := score(MERITS[rule], max, [name])) > 0.6
    } == {}
    mirrors = ["has its complement", "has its inverse", "has its size again"]
    assert max(score(MERITS[rule], max, [name]) for rule in mirrors) < 0.35
