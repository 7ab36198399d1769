"""What the teacher has decided in marking an exam, kept so that she need say it only once."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bayeslab._command.ledger import write_whole
from bayeslab._tables.advice import quoted
from bayeslab._tables.cells import key
from bayeslab_teach.exams.exam import FORMAT, Exam

FILE_NAME = "marking.json"


@dataclass
class Decisions:
    """The `dropped` items; the scripts `accepted` despite a doubt; and the last `scores`.

    A script is known by its student, version and letters. A score has its time of correction.
    """

    dropped: list[str] = field(default_factory=list)
    accepted: list[str] = field(default_factory=list)
    scores: dict[str, tuple[float, str]] = field(default_factory=dict)

    def save(self, folder: Path) -> None:
        write_whole(
            folder / FILE_NAME, json.dumps({"format": FORMAT} | vars(self), indent=1).encode()
        )


def load(folder: Path) -> Decisions:
    if not (path := folder / FILE_NAME).exists():
        return Decisions()
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") == FORMAT:
            return Decisions(**stored)
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged. Delete it, and give any --drop again") from error
    raise ValueError(f"{path} was made by a newer Bayes Lab. Upgrade to mark it")


def items_named(option: str, names: Sequence[str], exam: Exam) -> list[str]:
    """The items that are meant. A number will do only if it is the same question on every paper."""
    known, found = {key(item): item for item in exam.items}, []
    for name in names:
        if key(name) in known:
            found.append(known[key(name)])
        elif name.isdecimal() and 1 <= int(name) <= len(exam.items):
            there = [paper[int(name) - 1].item for paper in exam.versions]
            if len(set(there)) > 1:
                some = ", ".join(f"{item} in version {n}" for n, item in enumerate(there[:4], 1))
                raise ValueError(f"{option} needs a name, since question {name} is {some}")
            found.append(there[0])
        else:
            raise ValueError(
                f"{option} names no question: {name!r:.60}. They are {quoted(exam.items, 100)}"
            )
    return found
