"""What every committed chapter must look like, and proof that nbval compares its outputs."""

import re
import subprocess
import sys

import nbformat
import pytest
from lessons import CHAPTERS, ROOT, read

from tools.contents import README, entries, is_explorer, link_up, minutes, with_minutes

each_chapter = pytest.mark.parametrize("number", CHAPTERS)
# The last chapter only looks back, and the first has no exercises or explorers.
LESSONS = list(CHAPTERS)[:-1]


def code_cells(number):
    return [cell for cell in read(number).cells if cell.cell_type == "code"]


@each_chapter
def test_every_cell_was_run_in_order_and_is_compared(number):
    cells = code_cells(number)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert "nbval" not in str([(cell.source, cell.metadata) for cell in cells]).lower()


@each_chapter
def test_outputs_hold_no_warning_error_or_raw_repr(number):
    for cell in code_cells(number):
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            text = output.get("text") or output.data["text/plain"]
            assert not re.search(r"Warning|np\.(float|int|True)|<Axes|Line2D", text)


@each_chapter
def test_every_figure_has_alt_text(number):
    for cell in code_cells(number):
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            assert len(cell.metadata.mystnb.image.alt) > 30


@each_chapter
def test_no_function_is_defined_twice(number):
    names = re.findall(r"^def (\w+)", "\n".join(c.source for c in code_cells(number)), re.M)
    assert len(names) == len(set(names))


@each_chapter
def test_links_lead_somewhere_and_follow_the_contents(number):
    notebook = read(number)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert set(re.findall(r"\]\(([^)]+\.ipynb)\)", prose)) <= {p.name for p in CHAPTERS.values()}
    link_up(notebook, CHAPTERS[number].name)
    assert notebook == read(number), "run: make chapters"


@each_chapter
def test_the_stated_time_follows_the_rule(number):
    readme, notebook = README.read_text("utf-8"), read(number)
    assert with_minutes(readme, CHAPTERS[number].name, notebook) == readme
    assert f"about {minutes(notebook)} minutes" in notebook.cells[0].source


@each_chapter
def test_its_claims_are_tested_out_of_sight(number):
    assert (ROOT / f"tests/chapters/test_{number}.py").exists()
    assert sum(len(re.findall(r"^ *assert ", c.source, re.M)) for c in code_cells(number)) <= 2


@pytest.mark.parametrize("number", LESSONS)
def test_three_questions_each_have_one_right_option_and_explain_them_all(number):
    questions = [c.source for c in read(number).cells if c.metadata.get("tags") == ["question"]]
    assert len(questions) == 3
    for question in questions:
        verdicts = re.findall(r"</summary>\n<blockquote>\n\n([✓✗]) \*\*\w+\.\*\* \w", question)
        assert sorted(verdicts) == ["✓", "✗", "✗"] and question.count("<details>") == 3


@each_chapter
def test_each_try_it_has_a_folded_answer(number):
    cells = read(number).cells
    for place, cell in enumerate(cells):
        if "**Try it.**" in cell.source:
            view, answer = cells[place + 1 : place + 3]
            assert view.source.startswith("explore.") and answer.metadata.tags == ["answer"]
            assert answer.source.startswith("<details>\n")


def test_the_contents_list_every_chapter_under_its_title():
    titles = {path.name: read(n).cells[0].source.splitlines()[0] for n, path in CHAPTERS.items()}
    assert [(entry.file, f"# {entry.title}") for entry in entries()] == list(titles.items())


@pytest.mark.parametrize("number", LESSONS[1:])
def test_each_exercise_has_a_check_and_a_folded_solution_that_cannot_run(number):
    cells = read(number).cells
    starts = [i for i, cell in enumerate(cells) if "exercise" in cell.metadata.get("tags", [])]
    assert len(starts) >= 3
    for start in starts:
        check, solution = cells[start + 1 : start + 3]
        assert check.metadata.tags == ["check"] and solution.metadata.tags == ["solution"]
        assert solution.cell_type == "markdown" and solution.source.startswith("<details>\n")


def test_nbval_fails_on_one_changed_digit(tmp_path):
    notebook = read("00")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    (summary,) = [output for output in outputs if "mean 0.67" in output.get("text", "")]
    summary.text = summary.text.replace("0.67", "0.68")
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", "changed.ipynb"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert "1 failed" in result.stdout and "mean 0.68" in result.stdout


@pytest.mark.parametrize("number", LESSONS[1:])
def test_explorers_are_stored_as_still_pictures(number):
    explorers = [cell for cell in code_cells(number) if is_explorer(cell)]
    assert explorers and "widgets" not in read(number).metadata
    for cell in explorers:
        assert set(cell.outputs[-1].data) == {"image/png", "text/plain"}
