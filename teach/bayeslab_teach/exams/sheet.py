"""Read the sheet of letters, typed or from a scanner. Whatever is in doubt stops it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bayeslab._tables.advice import Refusal, quoted
from bayeslab._tables.cells import key, text
from bayeslab._tables.reading import Names, read_table
from bayeslab._tables.table import Table
from bayeslab_teach.exams.exam import LETTERS, VERSION_LETTERS, Exam
from bayeslab_teach.platforms.class_list import IDS, NAME_PARTS, WHOLE_NAMES
from bayeslab_teach.reports.notices import printable

BLANK = -1
MOST_SCRIPTS, MOST_NAMED = 100_000, 20
PLACES = {letter.lower(): place for place, letter in enumerate(LETTERS)}
PLACES |= dict.fromkeys(["", "-", "–", ".", "blank"], BLANK)
VERSIONS = ["version", "key version", "test version", "exam version", "form", "test form", "paper"]
IN_ONE_CELL = ["answers", "responses", "letters"]
SCANNERS_IDS = ["student number", "zipgrade id", "custom id", "external id", "sis user id"]
QUESTION = re.compile(
    r"(?:q|question|item|answer|response|stu|#)? ?0*(\d+)(?:\.| student response\(s\))?"
)
KEY_ROW = re.compile(r"(answer )?key( (version )?(\d+|[a-h]))?")


@dataclass(frozen=True)
class Script:
    """`letters` has the place of each answer, or BLANK. No `version` means absent."""

    where: str
    name: str
    ids: tuple[str, ...]
    version: int | None
    letters: tuple[int, ...]

    @property
    def label(self) -> str:
        return self.name or self.ids[0]


def refuse(faults: Sequence[str]) -> None:
    """Stop if there are any, and list them so that all can be mended at once."""
    if faults:
        more = [f"and {len(faults) - MOST_NAMED:,} more"] if faults[MOST_NAMED:] else []
        lines = map(printable, [*faults[:MOST_NAMED], *more])
        raise ValueError("\n  ".join(["nothing was marked. Mend these, and run it again:", *lines]))


def _called(table: Table, names: list[str]) -> list[str]:
    """The columns with these headings, in that order. Scanners leave out the spaces."""
    plain = {column: key(heading).replace(" ", "") for column, heading in table.headings.items()}
    wanted = dict.fromkeys(name.replace(" ", "") for name in names)
    return [column for name in wanted for column in table.cells if plain[column] == name]


def _answer_cells(table: Table, count: int) -> list[Sequence[str]]:
    """Each row's answers as they were written, from numbered columns or from one cell."""
    numbered: dict[int, str] = {}
    for column in table.cells:
        if found := QUESTION.fullmatch(key(table.headings[column])):
            if (number := int(found[1])) in numbered:
                raise Refusal(
                    f"columns {quoted([numbered[number], column])} are both question {number}"
                )
            numbered[number] = column
    filled = {
        number
        for number, column in numbered.items()
        if any(PLACES.get(one) != BLANK for one in table.read(column, key))
    }
    together = _called(table, IN_ONE_CELL)
    if len(together) == 1 and not filled:
        return [re.sub(r"[\s,;]", "", cell).replace("_", "-") for cell in table.read(together[0])]
    if extra := sorted(filled - set(range(1, count + 1))):
        raise Refusal(
            f"column {numbered[extra[0]]!r} has answers, but the questions are 1 to {count}"
        )
    if missing := [number for number in range(1, count + 1) if number not in numbered]:
        raise Refusal(
            f"it has no column for question {missing[0]}. It needs columns 1 to {count}, or one "
            f"called answers with all the letters. Its columns are {quoted(table.cells)}"
        )
    return list(zip(*(table.read(numbered[number]) for number in range(1, count + 1)), strict=True))


def _version(cell: str, count: int) -> int:
    written = re.sub(r"^(version|v) ?|\.0$| ?\([a-h]\)$", "", key(cell)).upper()
    number = int(written) if written.isdecimal() else 0
    if count <= len(VERSION_LETTERS) and written in list(VERSION_LETTERS):
        number = VERSION_LETTERS.index(written) + 1
    if not (1 <= number <= count or (count == 1 and not written)):
        found = f"the version is {cell!r:.40}" if cell else "it has no version"
        raise Refusal(f"{found}, and the exam has versions 1 to {count}")
    return number or 1


def _letters(cells: Sequence[str], count: int) -> tuple[int, ...]:
    places = [PLACES.get(key(cell)) for cell in cells]
    if odd := [
        f"question {n} has {cell!r:.20}" for n, cell in enumerate(cells, 1) if places[n - 1] is None
    ]:
        # When most are odd, the whole sheet is of another kind.
        advice = (
            "To count one as wrong, write a dash"
            if len(odd) <= max(1, count / 2)
            else "The sheet must have the letters that were chosen"
        )
        raise Refusal(f"{', '.join(odd[:5])}, and not a letter from A to D. {advice}")
    if places and len(places) != count:
        raise Refusal(
            f"it has {len(places)} answers, and not {count}. Put a dash where each blank is"
        )
    return tuple(place for place in places if place is not None) or (BLANK,) * count


def _tables(path: Path) -> dict[str, Table]:
    """The file's table, or each of a workbook's that has students, by where it is."""
    people = WHOLE_NAMES + NAME_PARTS + IDS + SCANNERS_IDS
    needed: Names = [people + [name.replace(" ", "") for name in people]]
    try:
        return {path.name: read_table(path, needed)}
    except Refusal as refusal:
        if not (tabs := [way["sheet"] for way in refusal.ways.values() if "sheet" in way]):
            raise
    return {f"{path.name}, {tab}": read_table(path, needed, sheet=tab) for tab in tabs}


def _scripts(source: str, table: Table, exam: Exam, faults: list[str]) -> list[Script]:
    if len(table.rows) > MOST_SCRIPTS:
        raise Refusal(f"it has over {MOST_SCRIPTS:,} rows")
    # Beside a column of names, `student` holds the ids.
    whole, parts = (
        _called(table, sorted(WHOLE_NAMES, key="student".__eq__)),
        _called(table, NAME_PARTS),
    )
    names = parts if len(parts) > 1 else whole[:1] or parts
    ids = _called(table, IDS + SCANNERS_IDS) + [
        one for one in whole if one not in names and key(one) == "student"
    ]
    versions = _called(table, VERSIONS)
    if not (names or ids) or len(versions) > 1 or not (versions or len(exam.versions) == 1):
        raise Refusal(
            "it needs a column called student, and one called version. Its columns are "
            f"{quoted(table.cells)}"
        )
    columns: list[Any] = [
        table.rows,
        table.labels(names, text),
        table.labels(versions, text),
        _answer_cells(table, len(exam.items)),
    ]
    scripts = []
    id_cells = [table.read(column) for column in ids]
    for place, (row, name, version, cells) in enumerate(zip(*columns, strict=True)):
        where = f"{source}, row {row}"
        if KEY_ROW.fullmatch(key(name)):
            print(printable(f"Left out {where}, as the scanner's key."))
            continue
        # A scanner writes zeros where no number was filled in.
        numbers = [one[place] for one in id_cells if one[place].strip("0")]
        try:
            letters = _letters(cells, len(exam.items))
            is_absent = not version and set(letters) == {BLANK}
            if not (name or numbers or is_absent):
                raise Refusal("it has no student")
            if name or numbers:
                number = None if is_absent else _version(version, len(exam.versions))
                scripts.append(Script(where, name, tuple(numbers), number, letters))
        except Refusal as refusal:
            who = name or next(iter(numbers), "")
            faults.append(f"{where}{f' ({who:.60})' if who else ''}: {refusal}")
    return scripts


def _repeats(scripts: list[Script]) -> list[str]:
    """A number is one person's. So is a name, unless each of its rows has a number."""
    faults, seen = [], dict[tuple[str, str], Script]()
    for script in scripts:
        marks = [("id", key(one)) for one in script.ids] + [
            ("name", " ".join(sorted(re.findall(r"[^\s,]+", key(script.name)))))
        ]
        for mark in (one for one in marks if one[1]):
            first = seen.setdefault(mark, script)
            if first is not script and (mark[0] == "id" or not (first.ids and script.ids)):
                faults.append(
                    f"{script.where}: {script.label:.60} appears twice, here and at {first.where}. "
                    "Delete one; or, for two people, add a column called id"
                )
                break
    return faults


def read(paths: Sequence[Path], exam: Exam) -> list[Script]:
    """The scripts in all these sheets."""
    scripts, faults = list[Script](), list[str]()
    for path in paths:
        try:
            for source, table in _tables(path).items():
                scripts += _scripts(source, table, exam, faults)
        except Refusal as refusal:
            raise ValueError(f"{path}: {refusal}") from None
    # Someone who was absent, and sat it later, has a row for each.
    sat = {(key(one.name), one.ids) for one in scripts if one.version}
    scripts = [one for one in scripts if one.version or (key(one.name), one.ids) not in sat]
    refuse(faults + _repeats(scripts))
    return scripts
