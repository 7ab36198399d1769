import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit, softmax
from scipy.stats import nchypergeom_fisher, norm

from bayeslab.adaptive import compare_groups, read_groups, read_responses

STRONG = np.log(10)


def sitting(rng, size, *, shift=0, guess=0, slopes=(0.8, 2), items=20):
    """Marks and groups. Group 1 is the abler, and the first item is shifted toward it."""
    group = np.repeat([0, 1], size)
    abilities = rng.normal(0.8 * (group - 0.5))[:, None]
    logits = rng.uniform(*slopes, items) * (abilities - rng.normal(0, 0.8, items))
    logits[:, 0] += shift * group
    return 1 * (rng.random(logits.shape) < guess + (1 - guess) * expit(logits)), group


def reports(runs, size, **setting):
    rng = np.random.default_rng(size)
    return pd.concat([compare_groups(*sitting(rng, size, **setting)) for _ in range(runs)])


@pytest.fixture
def small():
    marks, group = sitting(np.random.default_rng(0), 60, shift=2, items=8)
    names = [f"p{n}" for n in range(120)]
    return pd.DataFrame(marks, names, list("abcdefgh")), pd.Series(
        np.array(["x", "y"])[group], names
    )


def test_the_admission_test(outside):
    table = pd.read_csv(outside / "msatb.csv")
    report = compare_groups(table, "gender")
    assert list(report.index[report.problem != ""]) == ["Item49"]
    assert "favours 1 over 0" in report.problem["Item49"]
    assert list(np.exp(report.log_factor.nlargest(2))) == approx([97, 3.3], rel=0.04)
    assert report["shift"]["Item49"] == approx(0.54, abs=0.005)
    from_r = pd.read_csv(outside / "msatb_conditional.csv").log_odds_ratio
    wide = compare_groups(table, "gender", effect_sd=10)
    assert list(wide["shift"]) == approx(list(from_r), abs=0.015)


@settings(max_examples=25)
@given(st.integers(0, 999), st.sampled_from([5, 12, 80]), st.sampled_from([0.1, 0.5, 3]))
def test_against_scipys_distribution_on_a_fine_grid(seed, size, sd):
    rng = np.random.default_rng(seed)
    first, _ = sitting(rng, size, items=5)
    first = first[:size]
    # The second group has the same totals, so no allowance is made for a gap in ability.
    second = np.where(rng.random((size, 1)) < 0.5, -np.sort(-first), rng.permuted(first, axis=1))
    found = compare_groups(np.vstack([first, second]), np.repeat([0, 1], size), effect_sd=sd).loc[1]
    shifts, totals = np.linspace(-5 * sd, 5 * sd, 1201), first.sum(axis=1)
    logs = norm.logpdf(shifts, 0, sd) + np.log(shifts[1] - shifts[0])
    for total in np.unique(totals):
        n, k = np.sum(totals == total), second[totals == total, 0].sum()
        table = 2 * n, n, k + first[totals == total, 0].sum()
        with np.errstate(divide="ignore"):
            chances = np.log(nchypergeom_fisher.pmf(k, *table, np.exp(np.r_[0, shifts])))
        logs += chances[1:] - chances[0]
    posterior = softmax(logs)
    interval = np.interp([0.05, 0.95], posterior.cumsum() - posterior / 2, shifts)
    assert found.log_factor == approx(np.logaddexp.reduce(logs), abs=0.003)
    assert [found["shift"], found.low, found.high] == approx(
        [posterior @ shifts, *interval], abs=0.01
    )


@pytest.mark.parametrize(("runs", "size"), [(150, 150), (100, 2000)])
@pytest.mark.parametrize("setting", [{}, {"guess": 0.25}, {"slopes": (0.4, 2.5)}], ids=str)
def test_a_gap_in_ability_is_not_taken_for_bias(runs, size, setting):
    found = reports(runs, size, **setting)
    assert np.mean(found.log_factor >= STRONG) < 0.01
    assert 0.87 < np.mean((found.low < 0) & (found.high > 0)) < 0.96


def test_nor_is_it_among_a_hundred_thousand():
    found = reports(5, 50_000, guess=0.25)
    assert np.mean(found.log_factor >= STRONG) <= 0.01 and found["shift"].abs().max() < 0.15


@pytest.mark.parametrize("shift", [1, -1])
def test_a_shifted_item_is_caught_and_measured(shift):
    found = reports(150, 500, shift=shift).loc[1]
    assert np.mean(found.problem.str.startswith("Read it")) >= 0.9
    assert reports(5, 20_000, shift=shift)["shift"][1].mean() == approx(shift, abs=0.08)


def test_a_small_class_is_seldom_sure_of_anything():
    found = reports(50, 8, shift=1)
    assert found.log_factor.abs().max() < STRONG
    assert found.problem.str.startswith("Too few").mean() > 0.5


def test_an_item_that_all_get_right_keeps_its_prior(small):
    marks, group = small
    row = compare_groups(marks.assign(z=1), group).loc["z"]
    assert list(row[:4]) == approx([0, 0, *norm.ppf([0.05, 0.95], 0, 0.5)], abs=0.003)
    assert row.problem.startswith("Too few")


def test_every_way_to_give_the_groups_agrees(small):
    marks, group = small
    expected = compare_groups(marks, group)
    longer = pd.concat([pd.Series({"absent": "z"}), group[::-1]])
    for way in [
        list(group),
        group.to_numpy(),
        longer,
        dict(longer),
        group.astype(pd.CategoricalDtype(["y", "x"])),
        group.rename(str.upper),
    ]:
        pd.testing.assert_frame_equal(compare_groups(marks, way), expected)
    pd.testing.assert_frame_equal(compare_groups(marks.assign(sex=group), "sex"), expected)
    pd.testing.assert_frame_equal(
        compare_groups(marks.reindex([*marks.index, "ill"]), group), expected
    )
    assert expected.columns.name == "toward y"
    shuffled = group.set_axis(np.random.default_rng(0).permutation(120))
    assert list(compare_groups(marks.to_numpy(), shuffled)["shift"]) == list(expected["shift"])
    swapped = compare_groups(marks == 1, group.map({"x": 2, "y": 1}))
    assert list(swapped["shift"]) == approx(list(-expected["shift"]))
    assert list(swapped.log_factor) == approx(list(expected.log_factor))


@pytest.mark.parametrize(
    ("spoil", "phrase"),
    [
        (lambda m, g: (m.assign(c=m.c.mask(m.index == "p3")), g), "blanks, first in 'c'"),
        (lambda m, g: (m.assign(c="B"), g), "1 or 0, unlike those to 'c'"),
        (lambda m, g: (m, g.reset_index(drop=True)), "row numbers.*list"),
        (lambda m, g: (m, g.drop("p7")), "no label for 'p7'"),
        (lambda m, g: (m, g.mask(g.index == "p7", " ")), "no label for 'p7'"),
        (lambda m, g: (m, g.mask(g.index == "p7", "X")), "two kinds of label; got 'X', 'x', 'y'"),
        (lambda m, g: (m, g.replace("y", "X")), "two kinds"),
        (lambda m, g: (m, ["x"] * 120), "two kinds"),
        (lambda m, g: (m, list(g)[1:]), "each of the 120 people"),
        (lambda m, g: (m, pd.concat([g, g[:1]])), "'p0' more than once"),
        (lambda m, g: (m.assign(sex=1 * (g == "x")), g), "'sex' only repeats the groups"),
        (lambda m, g: (m, g.rename(lambda name: name[1:])), "answers names 'p0'.*group names '0'"),
        (lambda m, g: (m.reset_index(drop=True), g), "answers may have only row numbers"),
        (lambda m, g: (m.to_numpy(), dict(g)), "answers may have only row numbers"),
        (lambda m, g: (read_responses(m.reset_index(drop=True)), g), "row numbers"),
        (lambda m, g: (m, "sex"), "not among the columns"),
        (lambda m, g: ("marks.csv", g), "must be a table"),
        (lambda m, g: (m[["a", "b"]], g), "3 to 1,000 items"),
    ],
)
def test_bad_input_is_named(small, spoil, phrase):
    with pytest.raises(ValueError, match=phrase):
        compare_groups(*spoil(*small))


@pytest.mark.parametrize("sd", [0, np.nan, [0.5, 1]])
def test_a_bad_effect_sd(small, sd):
    with pytest.raises(ValueError, match="effect_sd"):
        compare_groups(*small, effect_sd=sd)


@pytest.mark.parametrize(
    ("content", "keywords"),
    [
        ("name,group\nZoé,None\nBo,Été\nCy,Été\n".encode(), {}),
        ("Year 9;\n\nName; Group\nZoé;None\n;\nBo;Été \nCy;Été\n".encode("utf-8-sig"), {}),
        ("GROUP\tname\nNone\tZoé\nÉté\tBo\nÉté\tCy\n".encode("utf-16"), {}),
        ("id,name,group\n1,Zoé,None\n2,Bo,Été\n3,Cy,Été\n".encode(), {"person": "name"}),
    ],
)
def test_a_class_list_as_people_save_it(tmp_path, content, keywords):
    (tmp_path / "list.csv").write_bytes(content)
    found = read_groups(tmp_path / "list.csv", "group", **keywords)
    assert found.to_dict() == {"Zoé": "None", "Bo": "Été", "Cy": "Été"}


def test_a_class_lists_labels_differ_by_more_than_case():
    table = pd.DataFrame({"name": list("abcd"), "sex": ["F", "f ", "F", "m"]})
    assert list(read_groups(table, "sex")) == ["F", "F", "F", "m"]
    with pytest.raises(ValueError, match="'gender'.*'name', 'sex'"):
        read_groups(table, "gender")


def test_a_shift_too_small_to_matter_is_not_flagged_however_sure():
    rng, group = np.random.default_rng(0), np.arange(200_000) % 2
    log_odds = rng.normal(size=(len(group), 1)) + np.outer(group, [0.12, 0.4, *[0] * 18])
    found = compare_groups(log_odds > rng.logistic(size=log_odds.shape), group)
    assert (found.log_factor[:2] > np.log(100)).all()
    assert list(found.index[found.problem != ""]) == [2]


def test_ids_from_zero_are_not_taken_for_positions(small):
    marks, group = small
    expected, ids = compare_groups(marks, group), np.random.default_rng(0).permutation(120)
    marks, by_id = marks.set_axis(ids.astype(str)), group.set_axis(ids).sort_index()
    for labels in (dict(by_id), by_id.rename_axis("id"), list(group)):
        assert compare_groups(marks, labels).equals(expected)
    with pytest.raises(ValueError, match="group.rename_axis.*as a list"):
        compare_groups(marks, by_id)


@pytest.mark.parametrize("ids", [range(120), range(1, 121), [f"s{n}" for n in range(120)]])
@pytest.mark.parametrize("change", [pd.Series.copy, pd.Series.sort_values, lambda s: s.drop(50)])
def test_a_class_lists_row_numbers_are_taken_for_neither_ids_nor_order(small, ids, change):
    marks, group = small
    marks = marks.set_axis(pd.Index(ids, name="id"))
    listed = pd.DataFrame({"id": ids, "sex": list(group)})[::-1].reset_index(drop=True)
    for answers in (marks, read_responses(marks.reset_index())):
        with pytest.raises(ValueError, match="row numbers.*set_index"):
            compare_groups(answers, change(listed["sex"]))
        found = compare_groups(answers, listed.set_index("id")["sex"])
        assert found.equals(compare_groups(marks, list(group)))


@pytest.mark.parametrize("start", [0, 1])
def test_nor_are_the_row_numbers_of_the_answers(small, start):
    marks, group = (one.set_axis(pd.RangeIndex(start, start + 120, name="id")) for one in small)
    table = marks[::-1].reset_index()
    for answers in (table.drop(columns="id"), table.drop(columns="id")[1:], marks[::-1].to_numpy()):
        with pytest.raises(ValueError, match="answers may have only row numbers.*set_index"):
            compare_groups(answers, group)
    assert compare_groups(table.set_index("id"), group).equals(compare_groups(marks, list(group)))


def test_row_numbers_match_only_the_same_row_numbers(small):
    marks, group = (one.reset_index(drop=True)[::-1] for one in small)
    expected = compare_groups(marks, list(group))
    assert compare_groups(marks, group).equals(expected)
    renumbered = marks.reset_index(drop=True)
    for answers, labels in [(renumbered, group), (marks, group.reset_index(drop=True))]:
        with pytest.raises(ValueError, match="answers and group may have only row numbers"):
            compare_groups(answers, labels)
    by_id = marks[20:].rename_axis("id"), group.sort_values().rename_axis("id")
    assert compare_groups(*by_id).equals(compare_groups(marks[20:], list(group[20:])))


@pytest.mark.parametrize("labels", [(9, 10), ("9", "10"), ("No", "Yes"), ("right", "wrong")])
def test_shifts_are_toward_the_larger_number_even_as_text(small, labels):
    marks, group = small
    found = compare_groups(marks, group.map(dict(zip("xy", labels, strict=True))))
    assert found.columns.name == f"toward {labels[1]}"
    assert list(found["shift"]) == approx(list(compare_groups(marks, group)["shift"]))


@pytest.mark.parametrize(
    "heading",
    [
        *["is_female", "gender_code", "Gender (1=F)", "Group ID", "cohort", "Gruppe", "sexo"],
        *["IsMale", "Student gender", "What is your gender?", "Treatment_Group"],
    ],
)
def test_a_column_of_groups_is_not_silently_an_item(small, heading):
    marks, group = small
    with pytest.raises(ValueError, match="could be an item"):
        read_responses(marks.assign(**{heading: 1 * (group == "y")}).reset_index(names="name"))


def test_people_may_be_named_by_pairs(small):
    marks, group = small
    pairs = pd.MultiIndex.from_product([["Ada", "Bo"], range(60)])
    found = compare_groups(marks.set_axis(pairs), dict(group.set_axis(pairs)[::-1]))
    assert found.equals(compare_groups(marks, group))


def test_a_files_row_numbers_are_not_offered_as_ids(small, tmp_path):
    marks, group = (one.reset_index(drop=True) for one in small)
    marks.to_csv(tmp_path / "marks.csv", index=False)
    with pytest.raises(ValueError, match="as a list") as refusal:
        compare_groups(read_responses(tmp_path / "marks.csv"), group)
    assert "rename_axis" not in str(refusal.value)
