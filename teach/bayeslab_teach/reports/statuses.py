"""What can be said of a submission. docs/grading.md explains each status."""

from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    OK = "ok"
    AWAITING = "awaiting mark"
    ERRORS = "errors"
    TIMED_OUT = "timed out"
    OUT_OF_MEMORY = "out of memory"
    CRASHED = "crashed"
    OUTPUT_CUT = "output cut"
    CUT_SHORT = "cut short"
    RESTORED = "cells restored"
    SEVERAL_FILES = "several files"
    UNREADABLE = "unreadable"
    TOO_LARGE = "too large"
    WRONG_ASSIGNMENT = "wrong assignment"
    NO_NOTEBOOK = "no notebook"
    EARLIER_KEPT = "earlier work kept"
    CHECK_MARKS = "check marks"
    CHECK_VERSION = "check version"
    CHECK_LETTERS = "check letters"
    NO_SUBMISSION = "no submission"
    NOT_ON_ROSTER = "not on roster"
    NOTHING_PASSED = "nothing passed"
    # A note that raises no status.
    REMARK = ""


class Problem(NamedTuple):
    """A status, and a sentence that explains it."""

    status: Status
    note: str
