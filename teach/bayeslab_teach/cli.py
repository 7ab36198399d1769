"""The teacher's commands, and their options. The work is imported only once one of them runs."""

import argparse
import secrets
from pathlib import Path
from typing import Any

LAYOUTS = ["files", "folders", "exchange", "canvas", "moodle", "blackboard"]
MOST_QUESTIONS, MOST_VERSIONS = 100, 500


def _limits(options: argparse.Namespace) -> Any:
    from bayeslab_teach.execution.conditions import LimitOptions

    seconds, gigabytes = options.timeout, options.memory
    if not (seconds is None or 0 < seconds <= 86_400):
        raise ValueError(f"--timeout must be above 0 and at most 86400; got {seconds:g}")
    if not (gigabytes is None or 1 <= gigabytes <= 1000):
        raise ValueError(f"--memory must be from 1 to 1000; got {gigabytes:g}")
    return LimitOptions(seconds, gigabytes and int(gigabytes * 2**30))


def _assign(options: argparse.Namespace) -> None:
    from bayeslab_teach.course import folder, releasing

    if options.seed is not None and options.seed < 0:
        raise ValueError(f"--seed must be 0 or more; got {options.seed}")
    limits = _limits(options)
    with folder.opened(options.course, may_create=True) as course:
        releasing.assign(course, options.seed, options.colab, limits)


def _grade(options: argparse.Namespace) -> None:
    from bayeslab_teach.course import folder
    from bayeslab_teach.grade import Options, grade

    chosen = Options(
        _limits(options),
        not options.no_sandbox,
        options.layout,
        options.same_person,
        options.roster,
        options.column,
    )
    with folder.opened(options.course) as course:
        grade(course, options.assignment, options.submissions, chosen).show()


def _confirm(options: argparse.Namespace) -> None:
    from bayeslab_teach.course import corrections, folder
    from bayeslab_teach.grade import Options, grade

    with folder.opened(options.course) as course:
        corrections.confirm(course, course.source(options.assignment).name, options.students)
        grade(course, options.assignment, None, Options()).show()


def _withdraw(options: argparse.Namespace) -> None:
    from bayeslab_teach.course import corrections, folder
    from bayeslab_teach.grade import Options, grade

    with folder.opened(options.course) as course:
        names = [options.assignment] if options.assignment else course.assignments
        for name in corrections.withdraw(course, options.student, names):
            grade(course, name, None, Options())


def _exam(options: argparse.Namespace) -> None:
    from bayeslab._support.arguments import whole
    from bayeslab_teach.exams import kinds, setting

    questions = whole("--questions", options.questions, 1, MOST_QUESTIONS)
    versions = whole("--versions", options.versions, 1, MOST_VERSIONS)
    # A default seed would be public, and so would its answers.
    seed = secrets.randbits(63) if options.seed is None else whole("--seed", options.seed, 0)
    title = " ".join((options.title or options.name).split())
    if not (0 < len(title) <= 120 and title.isprintable()):
        raise ValueError(f"--title must be 1 to 120 printable characters; got {title!r:.60}")
    entries = kinds.chosen(options.course, options.chapters, options.leave_out)
    if options.list:
        return setting.show_kinds(entries, seed)
    setting.check_free(options.course, options.name)
    exam = setting.draw(options.name, title, entries, questions, versions, seed)
    setting.store(options.course, exam, options.paper)


def _mark(options: argparse.Namespace) -> None:
    from bayeslab_teach.exams.marking import Options, mark

    chosen = Options(options.roster, options.column, options.drop, options.restore, options.accept)
    mark(options.course, options.name, options.answers, chosen)


def _add_exam_options(exam: argparse.ArgumentParser, mark: argparse.ArgumentParser) -> None:
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    for one in (exam, mark):
        one.add_argument("name", metavar="NAME", help="a folder in COURSE/exams")
    exam.add_argument(
        "--chapters", required=True, help="such as 01-06, or 1,4,7, or all", **several
    )
    exam.add_argument("--questions", type=int, default=20, metavar="N", help="2 minutes each (20)")
    exam.add_argument("--versions", type=int, default=4, metavar="N", help="1 to 500 (4)")
    exam.add_argument("--seed", type=int, metavar="N", help="by default a secret one is drawn")
    exam.add_argument("--title", help="for the paper, if not NAME")
    exam.add_argument("--paper", type=str.lower, choices=["a4", "letter"], default="a4")
    exam.add_argument("--leave-out", metavar="KIND", help="kinds not to ask", **several)
    exam.add_argument("--list", action="store_true", help="only print a sample of each kind")
    mark.add_argument("answers", metavar="ANSWERS", type=Path, nargs="+", help="sheets of letters")
    mark.add_argument("--drop", metavar="QUESTION", help="as named in the summary", **several)
    mark.add_argument("--restore", metavar="QUESTION", help="count a dropped one again", **several)
    mark.add_argument("--accept", metavar="STUDENT", help="let a held script stand", **several)


def add_commands(commands: Any) -> None:
    """Add the kit's commands to those of `bayeslab`."""

    def command(name: str, run: Any, words: str, has_assignment: bool = True) -> Any:
        parser = commands.add_parser(name, help=words, description=f"{words.capitalize()}.")
        parser.set_defaults(run=run, assignment=None)
        parser.add_argument("course", metavar="COURSE", type=Path)
        if has_assignment:
            parser.add_argument(
                "assignment", metavar="ASSIGNMENT", help="a folder in COURSE/source"
            )
        return parser

    assign = command(
        "assign", _assign, "make a course, check its sources, and write the handouts", False
    )
    assign.add_argument("--seed", type=int, metavar="N", help="sets the problems' data (default 0)")
    assign.add_argument(
        "--colab", metavar="SOURCE", help="write copies that install from this git URL or wheel"
    )

    grade = command("grade", _grade, "grade a folder or zip of submissions")
    grade.add_argument(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        nargs="?",
        help="a folder or a zip; omit to refresh marks",
    )
    grade.add_argument("--layout", choices=LAYOUTS, help="how the files are named, if unclear")
    grade.add_argument(
        "--same-person", action="store_true", help="files with one name are from one person"
    )
    grade.add_argument(
        "--no-sandbox", action="store_true", help="run submissions with all of your own access"
    )
    for one in (assign, grade):
        one.add_argument(
            "--timeout", type=float, help="seconds a cell or a case (60, or as before)"
        )
        one.add_argument("--memory", type=float, help="GB a student (2, or as before)")

    confirm = command("confirm", _confirm, "let marks by hand stand, and make those scores final")
    confirm.add_argument("students", metavar="STUDENT", nargs="*", help="by default everyone")
    withdraw = command("withdraw", _withdraw, "take one submission out of the grades")
    remove = command("remove", _withdraw, "take all of a student's work out of the course", False)
    for one in (withdraw, remove):
        one.add_argument("student", metavar="STUDENT")

    exam = command("exam", _exam, "set an exam from the bank of problems", False)
    mark = command("mark", _mark, "mark an exam's sheet of letters", False)
    _add_exam_options(exam, mark)
    for one in (grade, mark):
        one.add_argument(
            "--roster", type=Path, metavar="FILE", help="a platform's export, or a list"
        )
        one.add_argument("--column", metavar="TITLE", help="the one to fill, in a Canvas roster")
