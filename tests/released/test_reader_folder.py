"""Each release keeps working: its names, and a reader's folder that it wrote.

In a stored folder chapter 00 is untouched, and the others hold an answer to every exercise.
"""

import ast
import inspect
import json
import pkgutil
import runpy
import sys
import tarfile
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import utils
from bayeslab._command.cli import main

HERE = Path(__file__).parent
# The changelog tells readers of 0.1.0 to delete the cells that call these.
DELETED_CHECKS = ["choose_two_stage(", "best_item("]
NAMES = [
    name
    for listing in ["names.txt", "names_0.2.0.txt"]
    for name in (HERE / listing).read_text(encoding="utf-8").splitlines()[1:]
    if not any(deleted in name for deleted in DELETED_CHECKS)
]
FIRST = [f"{number:02}" for number in range(10)]
FOLDERS = {
    "reader_folder.tar.xz": FIRST,
    "reader_folder_0.2.0.tar.xz": [*FIRST, "10", "11", "12", "00b", "02b", "05b", "06b", "08b"],
}


@pytest.mark.parametrize("released", dict.fromkeys(NAMES))
def test_a_name_takes_the_arguments_that_it_took(released):
    name, bracket, rest = released.partition("(")
    found = pkgutil.resolve_name(name)
    if bracket:
        # The released parameters are bound by position, by keyword, and with the defaults left out.
        then = ast.parse(f"def f({rest}: pass").body[0].args
        ordered, keywords = [a.arg for a in then.args], {a.arg: a.arg for a in then.kwonlyargs}
        now = inspect.signature(found)
        by_position = now.bind(*ordered, **keywords).arguments
        assert by_position == now.bind(**{a: a for a in ordered}, **keywords).arguments
        defaults = [None] * (len(ordered) - len(then.defaults)) + then.defaults + then.kw_defaults
        given = dict(zip([*ordered, *keywords], defaults, strict=True))
        now.bind(**{a: a for a, default in given.items() if default is None})
        for parameter, default in given.items():
            assert not default or now.parameters[parameter].default == eval(ast.unparse(default))


@pytest.fixture
def folder(tmp_path, stored):
    with tarfile.open(HERE / stored) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.mark.parametrize("stored", FOLDERS)
def test_start_keeps_the_work_and_updates_the_rest(folder, stored, tmp_path_factory):
    work = {path: path.read_bytes() for path in folder.glob("*.ipynb") if path.name[:3] != "00_"}
    fresh = tmp_path_factory.mktemp("fresh")
    for one in (folder, fresh):
        main(["start", str(one), "--no-launch"])
    assert len(work) == len(FOLDERS[stored]) - 1 and work == {
        path: path.read_bytes() for path in work
    }
    for path in fresh.rglob("[!.]*.*"):
        twin = folder / path.relative_to(fresh)
        assert twin in work or twin.read_bytes() == path.read_bytes()


@pytest.mark.parametrize(("stored", "number"), [(s, n) for s in FOLDERS for n in FOLDERS[s]])
def test_a_released_chapter_runs_and_its_answers_are_still_right(
    folder, number, monkeypatch, capsys
):
    (chapter,) = folder.glob(f"{number}_*.ipynb")
    cells = [c for c in json.loads(chapter.read_bytes())["cells"] if c["cell_type"] == "code"]
    cells = [
        c for c in cells if not any(f"check.{n}" in "".join(c["source"]) for n in DELETED_CHECKS)
    ]
    # The chapter must get the utils.py that lies beside it.
    monkeypatch.delitem(sys.modules, "utils")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.chdir(folder)
    names = {}
    for cell in cells:
        exec("".join(cell["source"]), names)
        plt.close("all")
    assert Path(sys.modules["utils"].__file__).parent == folder
    checks = sum("check" in cell["metadata"].get("tags", []) for cell in cells)
    assert capsys.readouterr().out.count("✓ Right.") == checks


@pytest.mark.parametrize("stored", FOLDERS)
def test_the_newest_helpers_and_a_readers_own_work_after_an_upgrade(folder):
    with (folder / "utils.py").open("a") as helpers:
        helpers.write("\n\ndef mine():\n    return np.sqrt(9)\n")
    main(["start", str(folder), "--no-launch"])
    upgraded = runpy.run_path(str(folder / "utils.py"))
    assert upgraded["mine"]() == 3
    for name, helper in inspect.getmembers(utils, inspect.isfunction):
        assert inspect.signature(upgraded[name]) == inspect.signature(helper)
