"""A class list, and the platform's own file with the marks filled in."""

import codecs
import csv
import io
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from bayeslab._command.ledger import Ledger
from bayeslab._tables import delimited, workbooks
from bayeslab._tables.advice import quoted
from bayeslab._tables.cells import any_number, key
from bayeslab._tables.reading import read_table
from bayeslab._tables.writing import as_csv
from bayeslab_teach.record import Sender

NAMES = ["name", "full name", "student", "first name", "last name", "surname"]
IDS = ["id", "student id", "id number", "username", "login", "email", "e-mail", "email address"]
SHARED = "rosters/latest.roster"
CANVAS_COLUMN = re.compile(r"(.+) \(\d+\)")


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", key(name))


@dataclass(frozen=True)
class Person:
    """`aliases` are what a plain file could be called, and `row` is their place in the roster."""

    name: str
    id: str
    aliases: frozenset[str]
    row: int
    late: bool = False


def _person(name: str, ids: list[str], row: int, late: bool = False) -> Person:
    first, _, last = name.rpartition(" ")
    turned = "".join(name.split(",")[::-1]) if "," in name else last + first
    spellings = [name, turned, *ids, *(one.partition("@")[0] for one in ids)]
    return Person(
        name, ids[0] if ids else "", frozenset(map(_letters, spellings)) - {""}, row, late
    )


@dataclass
class Roster:
    """For a platform's file, `rows` are its cells and `columns` are those to send back."""

    people: list[Person]
    platform: str = ""
    rows: list[list[str]] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)
    grade: int = 0
    out_of: str = ""
    separator: str = ","

    def match(self, senders: dict[str, Sender]) -> dict[str, Person]:
        """The person for each folder, where exactly one fits and nobody else fits them."""
        by_alias, by_id = defaultdict(list), {person.id: person for person in self.people}
        for person in self.people:
            for alias in person.aliases:
                by_alias[alias].append(person)
        found = {}
        for folder, sender in senders.items():
            if sender.platform and sender.platform == self.platform:
                fitting = [by_id[sender.id]] if sender.id in by_id else []
                # Another assignment's worksheet gives the same numbers to other people.
                if self.platform == "moodle":
                    fitting = [one for one in fitting if _letters(sender.name) in one.aliases]
            else:
                own_id = sender.id if sender.platform == "blackboard" else ""
                spellings = (by_alias[_letters(one)] for one in (own_id, sender.label, sender.name))
                fitting = next(filter(None, spellings), [])
            if len(fitting) == 1:
                found[folder] = fitting[0]
        claims = Counter(found.values())
        return {folder: person for folder, person in found.items() if claims[person] == 1}

    def check_points(self, out_of: float) -> None:
        """Refuse a column that would take our marks on another scale."""
        if self.platform and any_number(self.out_of) != out_of:
            raise ValueError(
                f"the roster's assignment is out of {self.out_of or 'no points'}, and this one is "
                f"out of {out_of:g}. Nothing was written. Set it to {out_of:g} on "
                f"{self.platform.title()}, and export again"
            )

    def upload(self, scores: dict[Person, float]) -> bytes:
        """The platform's file, without other students' rows: a blank would erase a grade."""
        unmarked = {person.row for person in self.people if person not in scores}
        marks = {person.row: f"{score:.2f}" for person, score in scores.items()}
        mark = "," if "," in self.out_of else "."
        rows = [
            [
                marks[place].replace(".", mark) if c == self.grade and place in marks else row[c]
                for c in self.columns
            ]
            for place, row in enumerate(self.rows)
            if place not in unmarked
        ]
        # Canvas cannot read a byte-order mark before a quoted cell.
        return as_csv(rows, self.separator).removeprefix(codecs.BOM_UTF8)


def _canvas(rows: list[list[str]], assignment: str, column: str | None) -> Roster:
    header = list(map(key, rows[0]))
    titles = {c: m[1] for c, name in enumerate(header) if (m := CANVAS_COLUMN.fullmatch(name))}
    wanted = key(column or assignment)
    exact = [c for c in titles if wanted in (titles[c], header[c])]
    fitting = exact or [c for c in titles if wanted in titles[c]]
    if len(fitting) != 1:
        listed = ", ".join(repr(rows[0][c]) for c in titles) or "none"
        raise ValueError(f"which column is for {assignment}? Name one with --column: {listed}")
    # Other assignments' columns stay out, since their marks may be stale by now.
    who = list(range(min(titles)))
    ids = [c for c in who if header[c].endswith("id")]
    people = [
        _person(row[0], [row[c] for c in ids], place)
        for place, row in enumerate(rows)
        if row[header.index("id")].strip().isdigit()
    ]
    possible = next((row[fitting[0]] for row in rows if key(row[0]) == "points possible"), "")
    return Roster(people, "canvas", rows, who + fitting, fitting[0], possible)


def _moodle(rows: list[list[str]]) -> Roster:
    header, people = list(map(key, rows[0])), []
    for place, row in enumerate(rows[1:], 1):
        cell = dict(zip(header, row, strict=False))
        number = re.sub(r"\D", "", cell["identifier"])
        ids = [number, *(cell[name] for name in IDS if name in cell)]
        people.append(
            _person(
                cell.get("full name", ""),
                ids,
                place,
                bool(re.search(r"\blate\b", cell.get("status", ""))),
            )
        )
    # A blank comment would erase one that has been written since the export.
    columns = [place for place, name in enumerate(header) if name != "feedback comments"]
    out_of = rows[-1][header.index("maximum grade")]
    return Roster(people, "moodle", rows, columns, header.index("grade"), out_of)


def _class_list(path: Path) -> Roster:
    table = read_table(path, [NAMES + IDS])
    cells = {key(column): table.read(column) for column in table.cells}
    names, ids = ([name for name in usual if name in cells] for usual in (NAMES, IDS))
    if not (names or ids):
        raise ValueError(f"no column has a heading such as {quoted(NAMES[:2] + IDS[:2])}")
    names = names[:1] if names[:1] != ["first name"] else names
    return Roster(
        [
            _person(
                " ".join(cells[name][place] for name in names).strip(),
                [cells[name][place] for name in ids],
                int(row),
            )
            for place, row in enumerate(table.rows)
        ]
    )


def read_roster(path: Path, assignment: str, column: str | None) -> Roster:
    """Read Canvas's gradebook export, Moodle's grading worksheet, or a plain class list."""
    try:
        raw = workbooks.opened(path.read_bytes())
        content = delimited.decode(raw, None) if isinstance(raw, bytes) else ""
        for separator in delimited.SEPARATORS:
            found = [
                row
                for row in csv.reader(io.StringIO(content, newline=None), delimiter=separator)
                if any(row)
            ]
            header = list(map(key, found[0])) if found else []
            rows = [row + [""] * (len(header) - len(row)) for row in found]
            if header[:2] == ["student", "id"] and "section" in header:
                return replace(_canvas(rows, assignment, column), separator=separator)
            if {"identifier", "grade", "maximum grade"} <= set(header):
                return replace(_moodle(rows), separator=separator)
        return _class_list(path)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from error


class RosterChoice:
    """The roster that was given, or else the one that the course remembers.

    Moodle's worksheet belongs to one assignment. Any other serves later assignments too.
    """

    def __init__(
        self, course: Path, assignment: str, given: Path | None, column: str | None
    ) -> None:
        self._own, self._given = f"rosters/{assignment}.roster", given
        self._column_file = f"rosters/{assignment}.column"
        if column is None and not given and (course / self._column_file).exists():
            column = (course / self._column_file).read_text("utf-8") or None
        self._column = column
        remembered = [course / name for name in (self._own, SHARED) if (course / name).exists()]
        self._path = given or next(iter(remembered), None)
        self.roster = read_roster(self._path, assignment, column) if self._path else None

    def remember(self, ledger: Ledger) -> None:
        if self._path and self.roster:
            content = self._path.read_bytes()
            ledger.write(self._column_file, (self._column or "").encode())
            for name in (
                [self._own, SHARED][: 1 + (self.roster.platform != "moodle")] if self._given else []
            ):
                ledger.write(name, content)
