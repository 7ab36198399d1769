"""A course folder: its settings, and the guards that keep its marks from being lost."""

import contextlib
import logging
import sqlite3
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import nbgrader.api
from alembic.script import ScriptDirectory
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy.exc import DBAPIError
from traitlets.config import Config, PyFileConfigLoader

from bayeslab._command.ledger import Ledger, write_whole
from bayeslab_teach.course import formgrader
from bayeslab_teach.course.lock import locked, now
from bayeslab_teach.course.sources import Source
from bayeslab_teach.execution.conditions import Limits

MOST_BACKUPS = 30
SETTINGS = "nbgrader_config.py"
NEW_SETTINGS = """\
from pathlib import Path

c = get_config()
c.CourseDirectory.root = str(Path(__file__).parent)
c.CourseDirectory.course_id = "bayeslab"
# A blank that raises nothing lets a student run the whole notebook at any time.
c.ClearSolutions.code_stub = {"python": "# Your code here."}
c.ClearSolutions.text_stub = "*Double-click here, and write your answer.*"
"""


class Course:
    """Get one from `opened`, which holds its lock."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.ledger = folder, Ledger(folder)

    @cached_property
    def settings(self) -> Config:
        try:
            return PyFileConfigLoader(SETTINGS, str(self.folder.resolve())).load_config()
        # It is the teacher's own Python, and may raise anything.
        except Exception as error:
            raise ValueError(f"{self.folder / SETTINGS} cannot be run: {error!r}") from error

    @property
    def own_limits(self) -> Limits | None:
        """The settings' time limit. The default is no choice, since earlier releases wrote it."""
        seconds = self.settings.Execute.get("timeout")
        is_chosen = isinstance(seconds, int | float) and 0 < seconds != Limits().seconds
        return Limits(seconds) if is_chosen else None

    def nbgrader_layout(self) -> CourseDirectory:
        return CourseDirectory(config=self.settings, root=str(self.folder.resolve()))

    @property
    def assignments(self) -> list[str]:
        return sorted({path.parent.name for path in self.folder.glob("source/[!.]*/*.ipynb")})

    def source(self, name: str) -> Source:
        if name not in self.assignments:
            known = ", ".join(self.assignments)
            raise ValueError(f"{self.folder} has no assignment {name!r}. It has: {known}")
        return Source.read(self.folder / "source" / name)

    def has_grades(self, name: str = "*") -> bool:
        places = [f"records/{name}/*.json", f"autograded/*/{name}/*.ipynb"]
        return any(any(self.folder.glob(place)) for place in places)

    @property
    def database(self) -> Path | None:
        """The gradebook's file, unless the teacher keeps it on a server."""
        kind, _, path = self.nbgrader_layout().db_url.partition(":///")
        return self.folder.resolve() / path if kind == "sqlite" else None

    @property
    def has_gradebook(self) -> bool:
        return self.database is None or self.database.exists()

    @property
    def db_url(self) -> str:
        return f"sqlite:///{self.database}" if self.database else self.nbgrader_layout().db_url

    def gradebook(self) -> Gradebook:
        # For a new one, nbgrader would run `alembic`, which is slow, and may not be on the PATH.
        nbgrader.api.get_alembic_version = lambda: ScriptDirectory(ALEMBIC_DIR).get_current_head()
        # It logs a traceback for each error that it goes on to raise.
        logging.getLogger("tornado.application").setLevel(logging.CRITICAL)
        return Gradebook(self.db_url, self.nbgrader_layout().course_id)

    def begin_writing(self) -> None:
        """Back up the gradebook if it has changed, and see that Formgrader can do no harm."""
        if self.database and self.database.exists() and self.has_grades():
            with contextlib.closing(sqlite3.connect(self.database)) as connection:
                content = connection.serialize()
            copies = sorted(self.folder.glob("backups/gradebook-*.db"))
            if not copies or copies[-1].read_bytes() != content:
                write_whole(self.folder / f"backups/gradebook-{now()}.db", content)
                for old in copies[: 1 - MOST_BACKUPS]:
                    old.unlink()
        formgrader.add_guard(self.ledger, SETTINGS)


@contextlib.contextmanager
def opened(folder: Path, may_create: bool = False) -> Iterator[Course]:
    """Hold the course's lock, and refuse to go on without the marks."""
    if not (may_create or (folder / SETTINGS).exists()):
        raise ValueError(f"{folder} is not a course. Make one with: bayeslab assign {folder}")
    try:
        with locked(folder):
            course = Course(folder)
            if not (folder / SETTINGS).exists():
                course.ledger.write(SETTINGS, NEW_SETTINGS.encode())
                formgrader.add_guard(course.ledger, SETTINGS)
            if course.has_grades() and not course.has_gradebook:
                raise ValueError(
                    f"{course.database} is missing, and it holds your marks. Nothing was written. "
                    f"Put it back, or copy the newest file in {folder / 'backups'} to that name"
                )
            yield course
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        raise ValueError(
            f"the gradebook cannot be used: {cause}. Mend that, and try again"
        ) from error
