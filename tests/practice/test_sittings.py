"""Drawing problems, writing a kind, and the drill and review as a reader meets them."""

import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lessons import CHAPTERS, read, title_after
from pytest import approx
from scipy.stats import beta
from sitter import Sitter

from bayeslab import bandits, practice
from bayeslab.practice._bank import TITLES
from bayeslab.practice._review import Review


@settings(max_examples=30)
@given(
    st.sets(st.sampled_from(list(practice.KINDS)), min_size=1),
    st.integers(1, 80),
    st.integers(0, 99),
)
def test_problems_spread_their_kinds_evenly_and_repeat_with_the_seed(chapters, count, seed):
    drawn = practice.problems(sorted(chapters), count=count, seed=seed)
    kinds = Counter(problem.kind for problem in drawn)
    uses = [kinds[draw.__name__] for number in chapters for draw in practice.KINDS[number]]
    assert sum(uses) == count and max(uses) - min(uses) <= 1
    assert len({problem.chapter for problem in drawn}) == min(count, len(chapters))
    assert drawn == practice.problems(sorted(chapters), count=count, seed=seed)


def test_a_chapter_can_be_written_in_several_ways():
    drawn = [practice.problems(one, count=2, seed=0) for one in ["03", 3, ["3"], ("03", "03")]]
    assert drawn[1:] == drawn[:-1] != [practice.problems("03", count=2, seed=1)] * 3


@pytest.mark.parametrize(
    ("chapters", "count", "seed", "name"),
    [
        ("02b", 1, 0, "chapters"),
        ([], 1, 0, "chapters"),
        ("14", 1, 0, "chapters"),
        (None, 1, 0, "chapters"),
        ("01", 0, 0, "count"),
        ("01", 10**6, 0, "count"),
        ("01", 1, None, "seed"),
    ],
)
def test_bad_arguments_are_named(chapters, count, seed, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        practice.problems(chapters, count=count, seed=seed)


def test_drawing_problems_loads_no_plotting():
    code = "import sys, bayeslab.practice; print({'matplotlib', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_kind_that_cannot_be_fair_says_why():
    @practice.kind()
    def hopeless(rng):
        mistakes = {name: (value, "it is") for name, value in zip("abc", [1.01, 2, 3], strict=True)}
        return practice.calculation(rng, "?", (1, "it is"), mistakes, practice.Form("{:.2f}"))

    with pytest.raises(ValueError, match="hopeless .* keeping every mistake clear of the answer"):
        hopeless(np.random.default_rng(0))


@pytest.mark.parametrize(
    ("write", "parts", "message"),
    [
        (practice.choice, [("Yes", "So."), {"a": "No", "b": "Up", "c": "Go"}], "a must come with"),
        (practice.choice, [(1, "So."), {}], "both as text"),
        (practice.calculation, [0.5, {}, practice.Form("{}")], "its value, its working"),
        (practice.calculation, [(0.5, "it is"), {}, "{:.0%}"], "form must be"),
        (practice.best_of, ["WXYZ", (np.max, [1, 2, 3, 4], "are"), {}], "max or min"),
        (practice.best_of, ["XYZ", (max, [1, 2, 3], "are"), {}], "four candidates"),
    ],
)
def test_a_slip_in_a_kind_is_named(write, parts, message):
    with pytest.raises(ValueError, match=message):
        write(np.random.default_rng(0), "?", *parts)


def test_a_kind_of_ones_own_can_be_drawn_and_drilled():
    own = practice.fixed("sum", 3, "What is 2 + 2?", 4, [3, 5, 22])
    drawn = practice.problems([own, "00"], count=50, seed=0)
    mine = [one for one in drawn if one.kind == "sum"]
    assert len(mine) == 10 and {one.options[one.right] for one in mine} == {"4"}
    assert len({one.right for one in mine}) > 2 and mine[0].chapter == "03"
    assert Sitter(practice.drill(own, seed=0)).text == "What is 2 + 2?"


@pytest.mark.parametrize("number", practice.KINDS)
def test_each_plain_chapter_ends_with_its_drill_saved_as_text(number):
    cells = read(number).cells
    assert cells[0].source.startswith(f"# {number} · {TITLES[number]}\n")
    assert cells[-2].source == f'practice.drill("{number}", seed=rng)'
    (output,) = cells[-2].outputs
    assert set(output.data) == {"text/html", "text/plain"} and "\nD. " in output.data["text/plain"]
    assert f"in chapter {number}" in output.data["text/html"].partition("<details>")[2]


def test_the_bank_has_every_plain_chapter_but_the_last():
    assert list(practice.KINDS) == [number for number in CHAPTERS if "b" not in number][:-1]


def test_a_drill_explains_the_choice_and_counts_the_right_ones():
    rng = np.random.default_rng(0)
    view, before = practice.drill("04", seed=rng), rng.bit_generator.state
    sitter, kinds = Sitter(view), []
    for asked in range(10):
        problem = view.sitting.problem
        assert (sitter.text, sitter.options) == (problem.text, list(problem.options))
        place = (problem.right + asked % 2) % 4
        said = sitter.answer(place)
        assert said[0] == "✓✗"[asked % 2]
        assert problem.explanations[place] in said and problem.explanations[problem.right] in said
        kinds.append(problem.kind)
    assert sitter.heading == "Question 11 · 5 of 10 right so far"
    assert set(Counter(kinds).values()) == {2} and rng.bit_generator.state == before
    assert Sitter(practice.drill("04", seed=rng)).text != Sitter(practice.drill("04", seed=0)).text


def test_the_review_asks_each_chapter_as_often_as_it_is_probably_the_weakest():
    game = Review(["01", "02", "03"], 30, np.random.default_rng(0))
    game.right[:], game.wrong[:] = [3, 1, 0], [1, 2, 0]
    asked = Counter(game._choose() or game.problem.chapter for _ in range(1500))
    shares = [asked[number] / 1500 for number in game.chapters]
    assert shares == approx(bandits.prob_best(game.wrong, game.right), abs=0.04)


def test_the_review_finds_a_weak_chapter_as_often_as_chapter_14_says():
    rng, found = np.random.default_rng(1), []
    for _ in range(200):
        game = Review(list(practice.KINDS), 30, rng)
        while game.problem:
            game.record(rng.random() > (0.75 if game.problem.chapter == "06" else 0.2))
        found.append(game.to_reread()[0] == 6)
    assert np.mean(found) == approx(0.67, abs=0.1)


def test_the_review_draws_its_beliefs_and_ends_with_what_to_reread():
    view = practice.review(seed=3, length=8, chapters=["02", "05"])
    sitter, record, missed = Sitter(view), {"02": [0, 0], "05": [0, 0]}, set()
    for _ in range(8):
        chapter = sitter.heading[-2:]
        assert f"picks chapter {chapter}" in title_after(view)
        said = sitter.answer(0)
        record[chapter][said[0] == "✗"] += 1
        missed |= set(re.findall("See (“.*?”)", said) if said[0] == "✗" else [])
    means = {one: beta.mean(right + 1, wrong + 1) for one, (right, wrong) in record.items()}
    assert view.figure.axes[0].lines[0].get_ydata() == approx(list(means.values()))
    advice = said.partition("Review over.")[2]
    assert re.findall(r"Chapter (\d+)", advice) == sorted(means, key=means.get)
    assert set(re.findall("“.*?”", advice)) == missed
    for right, wrong in record.values():
        assert f"({right} of {right + wrong} right)" in advice


def test_the_review_claims_nothing_about_what_it_has_not_asked():
    game = Review(["01", "02", "03"], 1, np.random.default_rng(0))
    others = [one for one in game.chapters if one != game.problem.chapter]
    game.record(True)
    assert "Chapter" not in game.summary() and f"unknown: {', '.join(others)}." in game.summary()
