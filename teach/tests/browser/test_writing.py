"""The manual's assignment, typed into JupyterLab and marked up in nbgrader's panel."""

import manual
import nbformat
from classroom import KERNEL, grade, hand_in
from nbformat import v4
from playwright.sync_api import expect

from bayeslab._command.cli import main


def test_the_manuals_steps_make_an_assignment_that_grades(sandbox, course, lab_url, page, tmp_path):
    makers = {"Code": v4.new_code_cell, "Markdown": v4.new_markdown_cell}
    cells = [makers[kind](text) for kind, *_, text in manual.CELLS]
    hand_in(course, {"source/coins/coins.ipynb": v4.new_notebook(cells=cells, metadata=KERNEL)})
    page.goto(lab_url("lab/tree/source/coins/coins.ipynb"))
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.locator(".lm-TabBar-tab", has_text="Create Assignment").click()
    for place, (_, panel_type, key, points, _) in enumerate(manual.CELLS):
        panel = page.locator(".nbgrader-CellWidget:visible").nth(place)
        panel.locator("select").select_option(label=panel_type)
        for field, value in [("input[type=text]", key), ("input[type=number]", points)]:
            if value:
                panel.locator(field).fill(value)
                panel.locator(field).blur()
    with page.expect_response(lambda r: "coins.ipynb" in r.url and r.request.method == "PUT"):
        page.locator('.jp-NotebookPanel:visible [data-command="docmanager:save"]').click()
    main(manual.command(course))
    work = nbformat.read(course / "release/coins/coins.ipynb", 4)
    work.cells[2].source = manual.CELLS[2][-1]
    row = grade(course, hand_in(tmp_path, {"ada.ipynb": work}), name="coins")["ada"]
    assert (row["spin"], row["why"], row["max_score"]) == ("3", "0", "5")
