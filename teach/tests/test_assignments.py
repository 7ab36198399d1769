"""The assignments, and `bayeslab assign`."""

import ast
import contextlib
import io
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from classroom import answered, grade, hand_in, plain_nbgrader, real_course, solved

from bayeslab._command.cli import main
from bayeslab_teach import ASSIGNMENTS

NAMES = sorted(path.stem for path in ASSIGNMENTS.glob("*/*.ipynb"))
NUMBERS = {"evidence": "coating", "bandits": "indifference", "adaptive": "verdicts"}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return real_course(tmp_path_factory.mktemp("term") / "my course")


@pytest.fixture
def own_course(course, tmp_path):
    return shutil.copytree(course, tmp_path / "course")


def cells(course, kind, name):
    return nbformat.read(course / kind / name / f"{name}.ipynb", as_version=4).cells


def coded_points(course, name):
    coded = [cell for cell in cells(course, "source", name) if cell.cell_type == "code"]
    return sum(cell.metadata.nbgrader.get("points", 0) for cell in coded)


def run(course, name, seed=2027, kind="source", **after):
    """Run an assignment here, with code added `after` the named cells."""
    names, points = {}, {}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for cell in cells(course, kind, name):
            if cell.cell_type == "code":
                code = cell.source.replace("SEED = 2027", f"SEED = {seed}")
                code = re.sub(r"^homework.mark", f"points['{cell.id}'] = \\g<0>", code, flags=re.M)
                names["points"] = points
                exec(f"{code}\n{after.get(cell.id, '')}", names)
    return names, points, printed.getvalue()


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("seed", [1, 2027, 10**12])
def test_the_solutions_pass_every_check_and_test(course, name, seed):
    _, points, printed = run(course, name, seed)
    assert (
        sum(points.values()) == coded_points(course, name)
        and "✗" not in printed
        and "Not attempted" not in printed
    )


@pytest.mark.parametrize("name", NUMBERS)
def test_last_terms_numbers_earn_nothing(course, name):
    old, *_ = run(course, name, seed=1)
    (cell,) = [c for c in cells(course, "release", name) if c.id == f"{NUMBERS[name]}_answer"]
    typed = "\n".join(f"{one} = {old[one]}" for one in re.findall(r"(\w+) = \.\.\.", cell.source))
    assert run(course, name, **{cell.id: typed})[1][NUMBERS[name]] == 0


@pytest.mark.parametrize("name", NAMES)
def test_a_student_copy_runs_and_holds_no_secrets(course, name):
    source, handout = cells(course, "source", name), cells(course, "release", name)
    text = "\n".join(cell.source for cell in handout)
    hidden = re.findall(r"### BEGIN.*?### END", "\n".join(c.source for c in source), re.S)
    lines = {line.strip() for part in hidden for line in part.splitlines() if len(line) > 45}
    assert len(lines) > 20 and not any(line in text for line in lines)
    assert not re.search("Rubric|Model answer|BEGIN|_cases|nbgrader", text)
    assert all(not cell.get("outputs") and set(cell.metadata) <= METADATA for cell in handout)
    assert sum(cell.metadata.nbgrader.get("points", 0) for cell in handout) == 25
    printed = run(course, name, kind="release")[2]
    assert "Not attempted" in printed and not re.search("[✓✗]", printed)


METADATA = {"nbgrader", "tags", "editable", "deletable"}
OTHER_ANSWERS = [
    # An exact method where the solution simulates, and a different way to draw.
    ("adaptive", "counting", 4, """
def chance_of_passing(ability, a, b, needed, rng):
    return np.polynomial.polynomial.polyfromroots(1 - 1 / (p := chance_right(ability, a, b)))[needed:].sum() * p.prod()"""),
    ("bandits", "choosing", 4, """
def choose_letter(answered, ignored, gifts, rng):
    won, lost = rng.gamma(answered + 1), rng.gamma(ignored + 1)
    return int((gifts * won / (won + lost)).argmax())"""),
    ("bandits", "choosing", 1, "choose_letter = lambda w, l, gifts, rng: rng.beta(w + 1, l + 1).argmax()"),
    ("bandits", "choosing", 0, "choose_letter = lambda w, l, gifts, rng: np.argmax(gifts * (w + 1) / (w + l + 2))"),
    ("evidence", "two_rates", 2, """
def log_two_claims(k, x, y):
    return np.log(np.prod(x**k) / np.prod(y**k))"""),
    # The package knows only two outcomes, so one call to it earns nothing.
    ("evidence", "two_rates", 0, """
from bayeslab.evidence import log_bayes_factor
log_two_claims = lambda k, x, y: log_bayes_factor(k[0], sum(k), pd.Series([1], x[:1]), null=y[0])"""),
    ("evidence", "two_groups", 0, """
from bayeslab.evidence import log_bayes_factor
log_two_groups = lambda a, b: log_bayes_factor([a[0], b[0], a[0] + b[0]], [sum(a), sum(b), sum(a + b)]) @ [1, 1, -1]"""),
    ("evidence", "change", 5, "sum = 0"),
    # Someone else's numbers do not fit one's own counts, and one's own do at any allowed size.
    ("project", "result", 0, "my_counts = (70, 100, 52, 100)"),
    *[("project", "result", 4, f"""
my_sd, my_counts = {case}
mine = evidence.compare_rates(*my_counts, effect_sd=my_sd)
my_factor, prob_b_better, my_lift, my_interval = np.exp(mine.log_factor), mine.prob_b_better, mine.lift, mine.lift_interval(0.9)""")
      for case in ["2, (0, 20, 0, 20)", "0.05, (100, 1000, 600, 1000)", "2, (480, 1000, 520, 1000)", "1, (2, 30, 20, 20)"]],
    ("adaptive", "counting", 0, """
from scipy.stats import binom
chance_of_passing = lambda x, a, b, n, rng: binom.sf(n - 1, len(a), chance_right(x, a, b).mean())"""),
    ("evidence", "condemn", 0, "chance_condemned = lambda *_: 0.514"),
    ("bandits", "safe", 2, "best_total = lambda w, l, safe, left: left * max(safe, (w + 1) / (w + l + 2))"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "question", "earned", "code"), OTHER_ANSWERS)
def test_other_answers_get_the_credit_that_they_deserve(course, name, question, earned, code):
    assert run(course, name, **{f"{question}_check": code})[1][question] == earned


@pytest.mark.parametrize("name", NAMES)
def test_from_handout_to_gradebook(sandbox, own_course, tmp_path, name):
    files = {"ada.ipynb": solved(own_course, name), "bo.ipynb": answered(own_course, name)}
    rows = grade(own_course, hand_in(tmp_path / "in", files), name=name)
    coded = coded_points(own_course, name)
    assert list(rows["ada"].values())[:4] == ["ada", str(coded), "25", "awaiting mark"]
    assert list(rows["bo"].values())[:4] == ["bo", "0", "25", "nothing passed"]
    page = (own_course / f"feedback/ada/{name}/{name}.html").read_text(encoding="utf-8")
    assert f"{coded} out of 25" in page and "_cases" not in page


def test_plain_nbgrader_takes_the_course_as_it_is(own_course):
    work = solved(own_course, "evidence")
    hand_in(own_course, {"submitted/ada/evidence/evidence.ipynb": work})
    for command in ["autograde evidence", "export"]:
        plain_nbgrader(own_course, command)
    assert re.search(r"evidence,.*ada,.*,19.0,25.0", (own_course / "grades.csv").read_text())


def test_a_student_needs_no_nbgrader():
    code = "import sys, bayeslab.homework; print([m for m in sys.modules if 'nbgrader' in m])"
    assert ast.literal_eval(subprocess.check_output([sys.executable, "-c", code], text=True)) == []


def test_a_second_assign_keeps_edits_and_grades(own_course, capsys):
    def text(kind, name):
        return (own_course / kind / name / f"{name}.ipynb").read_text(encoding="utf-8")

    edited = text("source", "evidence").replace("the seed nursery", "my own title")
    hand_in(own_course, {"source/evidence/evidence.ipynb": edited})
    hand_in(own_course, {"autograded/ada/bandits/bandits.ipynb": "graded"})
    main(["assign", str(own_course)])
    assert "my own title" in text("release", "evidence")
    assert all("SEED = 2027" in text("release", name) for name in NUMBERS)
    hand_in(own_course, {"release/adaptive/adaptive.ipynb": "edited by hand"})
    main(["assign", str(own_course), "--seed", "5"])
    assert text("source", "evidence") == edited and "SEED = 2027" in text("source", "bandits")
    assert "SEED = 5" in text("release", "adaptive")
    (aside,) = own_course.rglob("*-edited-*")
    assert (aside.name, aside.read_text()) == ("adaptive-edited-1.ipynb", "edited by hand")
    assert re.search("bandits has grades(.|\n)*edited source/evidence", capsys.readouterr().out)


def test_a_broken_source_is_named_and_the_handout_survives(own_course):
    source = own_course / "source/bandits/bandits.ipynb"
    source.write_bytes(source.read_bytes().replace(b"### END SOLUTION", b""))
    with pytest.raises(SystemExit, match="(?s)bandits.ipynb.*Cell 6 .takings_answer.*END SOLUTION"):
        main(["assign", str(own_course)])
    assert cells(own_course, "release", "bandits")


def test_a_new_seed_takes_no_untouched_file_for_an_edited_one(one_of_ours, tmp_path, capsys):
    for seed in ["2027", "5"]:
        main(["assign", str(course := tmp_path / "course"), "--seed", seed])
        assert f"SEED = {seed}" in cells(course, "release", "quick")[0].source
    assert not list(course.rglob("*-edited-*")) and "edited" not in capsys.readouterr().out


def test_a_colab_handout_grades_like_any_other(sandbox, own_course, tmp_path):
    main(["assign", str(own_course), "--colab", "https://example.org/course.git"])
    copy = nbformat.read(own_course / "colab/evidence/evidence.ipynb", as_version=4)
    plain = nbformat.read(own_course / "release/evidence/evidence.ipynb", as_version=4)
    assert copy.cells[1:] == plain.cells and "pip" in copy.cells[0].source
    on_colab = solved(own_course, "evidence")
    on_colab.cells.insert(0, copy.cells[0])
    files = {"ada.ipynb": solved(own_course, "evidence"), "bo.ipynb": on_colab}
    rows = grade(own_course, hand_in(tmp_path / "in", files), name="evidence")
    assert (
        list(rows["bo"].values())[1:4]
        == list(rows["ada"].values())[1:4]
        == ["19", "25", "awaiting mark"]
    )
