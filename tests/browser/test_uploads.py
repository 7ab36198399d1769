"""A reader uploads an export, changes a path in a chapter, and runs it."""

import re

import pytest
from lessons import CHAPTERS, ROOT
from playwright.sync_api import expect

from bayeslab import adaptive

DOWNLOADS = ROOT / "tests/tables/downloads"


@pytest.fixture
def run_with(page, lab_url, request):
    def upload_and_run(number, uploads):
        workspace = re.sub(r"\W", "", request.node.name)
        address = lab_url(f"lab/workspaces/{workspace}/tree/notebooks/{CHAPTERS[number].name}")
        page.goto(address)
        expect(page.get_by_text("| Idle")).to_be_visible()
        for path, _ in uploads.values():
            with page.expect_file_chooser() as chooser:
                page.get_by_title("Upload Files").click()
            chooser.value.set_files(path)
            expect(page.locator(".jp-DirListing-item", has_text=path.stem)).to_be_visible()
        # JupyterLab opens what was uploaded, or says that it cannot, so we come back afresh.
        page.goto(address.replace(workspace, f"{workspace}2"))
        expect(page.get_by_text("| Idle")).to_be_visible()
        for reader, (_, call) in uploads.items():
            cell = page.locator(".jp-CodeCell .cm-content", has_text=reader)
            lines = cell.locator(".cm-line").all_inner_texts()
            cell.fill(re.sub(r'"data/.*?"', call, "\n".join(line.rstrip() for line in lines)))
        for menu, command in [("Edit", "editmenu:clear-all"), ("Run", "runmenu:run-all")]:
            page.get_by_role("menuitem", name=menu, exact=True).click()
            page.locator(f'.lm-Menu [data-command="{command}"]').click()
        expect(page.locator(".jp-CodeCell .jp-InputPrompt").last).to_have_text(re.compile(r"\d"))
        expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
        return " ".join(page.locator(".jp-OutputArea").all_inner_texts())

    return upload_and_run


def test_chapter_06_on_a_daily_log(run_with):
    upload = DOWNLOADS / "daily_counts.csv", '"daily_counts.csv"'
    shown = run_with("06", {"read_experiment": upload})
    assert re.search(r"old\s+1500\s+60\s.*new\s+1500\s+75\s", shown, re.S)


def test_chapter_09_on_a_canvas_export(run_with, tmp_path):
    fit = adaptive.calibrate(adaptive.read_responses(DOWNLOADS / "form_scores.csv"))
    adaptive.save_table(fit.bank.to_frame(), tmp_path / "bank.csv")
    uploads = {
        "read_items": (tmp_path / "bank.csv", '"bank.csv"'),
        "read_responses": (DOWNLOADS / "canvas_analysis.csv", '"canvas_analysis.csv"'),
    }
    assert re.search(r"Pupil C +\S+ +\S+ +4 +4\s", run_with("09", uploads))


@pytest.mark.parametrize("name", ["msforms_points.xlsx", "moodle_grades.csv"])
def test_chapter_12_on_an_export(run_with, name):
    shown = run_with("12", {"read_responses": (DOWNLOADS / name, f'"{name}"')})
    assert "Saved 24 rows" in shown and re.search(r"24\s+0\.75\s.*24\s+0\.54\s", shown, re.S)
