"""`bayeslab mark`: from sheets of letters to grades. Every doubt is settled before writing."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from bayeslab._command.ledger import Ledger, digest, write_whole
from bayeslab._tables.advice import Refusal, quoted
from bayeslab._tables.cells import key
from bayeslab._tables.reading import read_table
from bayeslab._tables.writing import as_csv
from bayeslab_teach.course import rosters
from bayeslab_teach.course.lock import locked, now
from bayeslab_teach.exams import decisions, sheet, summary, versions
from bayeslab_teach.exams.exam import Exam, load
from bayeslab_teach.exams.people import on_roster
from bayeslab_teach.exams.sheet import Script
from bayeslab_teach.platforms.roster import FinalScore, Person, Roster
from bayeslab_teach.platforms.roster import letters as plain
from bayeslab_teach.reports import notices
from bayeslab_teach.reports.statuses import Status

HELD = "Held back. Look at the paper, and mend the sheet, or else pass --accept STUDENT"
UNMATCHED = "These fit nobody on the roster, or not one person alone. Mend the name, or write an id"
FLAGGED = "Read these questions. To take one out, pass --drop QUESTION"
GONE = (
    "These had a score, and now have none. Unless you have only mended a name, give all the "
    "sheets at once, or else clear it on the platform"
)
EMPTY = "Handed in with no answers, which scores 0"


@dataclass(frozen=True)
class Options:
    roster: Path | None = None
    column: str | None = None
    drop: Sequence[str] = ()
    restore: Sequence[str] = ()
    accept: Sequence[str] = ()


@dataclass
class Row:
    """One line of the grades. `label` is unique, and `points` has 1 or 0 for each item."""

    label: str
    script: Script
    statuses: list[Status] = field(default_factory=list)
    points: dict[str, int] = field(default_factory=dict)
    note: str = ""
    person: Person | None = None

    @property
    def score(self) -> int | None:
        return sum(self.points.values()) if self.points else None

    @property
    def who(self) -> str:
        """Who this is from one marking to the next, however the sheet spells it."""
        return f"{self.person.name} ({self.person.id})" if self.person else self.label

    @property
    def fingerprint(self) -> str:
        return digest(repr((key(self.label), self.script.version, self.script.letters)).encode())


def _check_key(folder: Path, exam: Exam) -> None:
    """A teacher who has changed key.csv would expect it to count."""
    path, (header, *rows) = folder / "key.csv", exam.key()
    if not path.exists() or path.read_bytes() == as_csv([header, *rows]):
        return
    try:
        table = read_table(path, [["answer"]])
        theirs = set(table.labels(table.find("its columns", header[:3])))
    except Refusal:
        return
    if changed := sorted(theirs - {key(" ".join(map(str, row[:3]))) for row in rows}):
        raise ValueError(
            f"{path} has been changed, at the version, question and answer {quoted(changed, 3)}. "
            "An exam is marked only as it was set. Undo that or delete the file, and --drop a bad "
            "question"
        )


def _rows(scripts: list[Script]) -> list[Row]:
    times = Counter(key(script.label) for script in scripts)
    return [
        Row(
            f"{one.label} ({one.ids[0]})" if times[key(one.label)] > 1 and one.ids else one.label,
            one,
        )
        for one in scripts
    ]


def _accepted(rows: list[Row], names: Sequence[str]) -> list[str]:
    known = {key(one): row.fingerprint for row in rows for one in [*row.script.ids, row.label]}
    if unknown := [name for name in names if key(name) not in known]:
        near = [row.label for row in rows if key(unknown[0]) in key(row.label)]
        near = near or get_close_matches(unknown[0], [row.label for row in rows], 3, cutoff=0)
        raise ValueError(
            f"--accept names {quoted(unknown)}. Give a name from the grades' column `student`, "
            f"such as {quoted(near, 5)}"
        )
    return [known[key(name)] for name in names]


def _score(rows: list[Row], exam: Exam, decided: decisions.Decisions) -> None:
    keys = np.array([[one.problem.right for one in paper] for paper in exam.versions])
    letters = np.array([row.script.letters for row in rows])
    stated = np.array([row.script.version for row in rows]) - 1
    misfits = versions.misfits(letters, stated, keys)
    for place, (row, marks) in enumerate(
        zip(rows, (letters == keys[stated]).tolist(), strict=True)
    ):
        is_accepted, own_key = row.fingerprint in decided.accepted, keys[stated[place]]
        if not is_accepted and (other := misfits.get(place)):
            row.statuses.append(Status.CHECK_VERSION)
            row.note = (
                f"{row.script.where} says version {row.script.version}, with {sum(marks)} right, "
                f"but the letters fit version {other.version}, with {other.right}"
            )
        elif not is_accepted and (better := versions.if_slipped(letters[place], own_key)):
            row.statuses.append(Status.CHECK_LETTERS)
            row.note = (
                f"{row.script.where} has {sum(marks)} right, but would have {better} if its last "
                "blank came earlier. Was a letter skipped?"
            )
        else:
            paper = zip(exam.versions[stated[place]], marks, strict=True)
            row.points = {
                one.item: int(mark) for one, mark in paper if one.item not in decided.dropped
            }


def _match(rows: list[Row], roster: Roster) -> list[Row]:
    """Find each row's person, and return a row for each person who has none."""
    for row, person in zip(rows, on_roster([row.script for row in rows], roster), strict=True):
        row.person = person
        row.statuses += [] if person else [Status.NOT_ON_ROSTER]
    nobody, claimed = Script("", "", (), None, ()), {row.person for row in rows}
    return [
        Row(one.name or one.id, nobody, [Status.NO_SUBMISSION], person=one)
        for one in roster.people
        if one not in claimed
    ]


def _grades(rows: list[Row], items: list[str]) -> bytes:
    table: list[list[object]] = [
        ["student", "score", "max_score", "status", "version", *items, "notes", "name", "id"]
    ]
    for row in sorted(rows, key=lambda one: (one.label.casefold(), one.label)):
        name, ids = (
            (row.person.name, row.person.ids) if row.person else (row.script.name, row.script.ids)
        )
        head = [
            row.label,
            row.score,
            len(items),
            "; ".join(row.statuses) or Status.OK,
            row.script.version,
        ]
        table.append([*head, *map(row.points.get, items), row.note, name, next(iter(ids), "")])
    return as_csv(table)


def _final_scores(rows: list[Row], before: dict[str, tuple[float, str]]) -> dict[str, FinalScore]:
    """Each score, and the time when it changed, if it has since the first marking."""
    scores, time = {}, datetime.now().astimezone().isoformat(timespec="seconds") if before else ""
    for row in rows:
        if row.score is not None:
            points, corrected = before.get(row.who) or before.get(row.label) or (None, "")
            scores[row.who] = FinalScore(row.score, corrected if points == row.score else time)
    return scores


def _gone(rows: list[Row], before: Collection[str]) -> list[str]:
    """Those who had a score, and have none now."""
    scored = [row for row in rows if row.points]
    gone = set(before) - {name for row in scored for name in (row.who, row.label)}
    # Another roster gives the same people other numbers, and may turn their names round.
    listed = {row.who for row in rows}
    names = {alias for row in scored if row.person for alias in row.person.aliases}
    renumbered = {who for who in gone - listed if plain(who.rpartition(" (")[0]) in names}
    return sorted(gone - renumbered)


def _notices(rows: list[Row], absent: list[Row]) -> dict[str, list[str]]:
    """Whatever needs the teacher's eye, among those who sat."""
    free = {alias: row.label for row in absent if row.person for alias in row.person.aliases}

    def likeliest(row: Row) -> str:
        near = get_close_matches(plain(row.label), free, 1)
        return f". Is it {free[near[0]]}?" if near else ""

    return {
        HELD: [f"{row.label}: {row.note}" for row in rows if not row.points],
        UNMATCHED: [
            f"{row.label} ({row.script.where}){likeliest(row)}"
            for row in rows
            if Status.NOT_ON_ROSTER in row.statuses
        ],
        EMPTY: [row.label for row in rows if set(row.script.letters) == {sheet.BLANK}],
    }


def _write(ledger: Ledger, name: str, files: dict[str, bytes]) -> list[str]:
    """Write these files in grades/, and remove any that would now be stale."""
    for ending in {"-summary.csv", "-upload.csv"} - set(files):
        ledger.remove(f"grades/{name}{ending}")
    for ending, content in files.items():
        ledger.write(f"grades/{name}{ending}", content)
    return [str(ledger.folder / f"grades/{name}{ending}") for ending in files]


def _mark(ledger: Ledger, exam: Exam, sheets: Sequence[Path], options: Options) -> None:
    name, folder = exam.name, ledger.folder / "exams" / exam.name
    _check_key(folder, exam)
    decided = decisions.load(folder)
    dropped = {*decided.dropped, *decisions.items_named("--drop", options.drop, exam)}
    decided.dropped = sorted(dropped - {*decisions.items_named("--restore", options.restore, exam)})
    if not (items := [item for item in exam.items if item not in decided.dropped]):
        raise ValueError("--drop would leave no question")
    rows = _rows(sheet.read(sheets, exam))
    if not (sat := [row for row in rows if row.script.version]):
        raise ValueError(f"{sheets[0]} has no answers in it")
    decided.accepted += _accepted(sat, options.accept)
    _score(sat, exam, decided)
    for row in rows:
        row.statuses += [] if row.script.version else [Status.NO_SUBMISSION]
    to = rosters.destination(ledger, name, len(items), options.roster, options.column)
    rows += (absent := _match(rows, to.roster) if to.roster else [])

    lists = {GONE: _gone(rows, decided.scores)} | _notices(sat, absent)
    scores = _final_scores(sat, decided.scores)
    files, lines = {".csv": _grades(rows, items)}, []
    if scores:
        found = summary.summarize(exam, [row.script for row in sat if row.points], decided.dropped)
        files["-summary.csv"] = as_csv([list(found.table), *found.table.itertuples(index=False)])
        average = np.mean([score.points for score in scores.values()])
        lines = [f"Average: {average:.1f} out of {len(items)}", "", *found.lines()]
        lists[FLAGGED] = found.flags()
    upload = to.upload(
        rosters.Claim(
            row.label, [row.person] if row.person else [], scores.get(row.who), row.statuses
        )
        for row in sat
    )
    if upload.content:
        files["-upload.csv"] = upload.content

    if lists[GONE] and (earlier := ledger.folder / f"grades/{name}.csv").exists():
        write_whole(copy := ledger.folder / f"backups/{name}-{now()}.csv", earlier.read_bytes())
        lists[GONE].append(f"The earlier grades are kept as {copy}")
    written = _write(ledger, name, files)
    rosters.remember(ledger, name, options.roster, to)
    replace(decided, scores=dict(scores)).save(folder)

    notices.show_statuses([row.statuses or [Status.OK] for row in rows])
    print(*map(notices.printable, lines), sep="\n")
    notices.show(lists | upload.lists, [*upload.closing, *written])


def mark(course: Path, name: str, sheets: Sequence[Path], options: Options) -> None:
    """Mark everyone in these sheets, and write the files in grades/."""
    exam = load(course, name)
    with locked(course):
        _mark(Ledger(course), exam, sheets, options)
