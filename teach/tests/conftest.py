import os

import pytest
from classroom import make_course

from bayeslab_teach.course import editions, releasing
from bayeslab_teach.execution.sandbox import why_unavailable


@pytest.fixture(scope="session")
def sandbox():
    if reason := why_unavailable():
        # CI sets this, so that a missing sandbox cannot pass there as a skip.
        assert "BAYESLAB_NEEDS_SANDBOX" not in os.environ, reason
        pytest.skip(f"grading needs a sandbox: {reason}")


@pytest.fixture(scope="session", autouse=True)
def rehearse_each_source_once():
    """Many tests grade the same sound source, in other folders or with more time."""
    rehearse, sound = editions.rehearse, set()

    def unless_sound(assignment, conditions):
        beside = [path for top in conditions.handed_out for path in [top, *top.rglob("*")]]
        files = frozenset((path.name, path.read_bytes()) for path in beside if path.is_file())
        key = hash(
            (str(assignment), files, conditions.sandboxed, min(conditions.limits.seconds, 60))
        )
        if not (faults := [] if key in sound else rehearse(assignment, conditions)):
            sound.add(key)
        return faults

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(editions, "rehearse", unless_sound)
        yield


@pytest.fixture
def course(sandbox, tmp_path):
    return make_course(tmp_path / "course")


@pytest.fixture
def one_of_ours(tmp_path, monkeypatch):
    """Let `assign` bring one quick assignment, in place of the four real ones."""
    source = make_course(tmp_path / "kit") / "source"
    (source / "tiny/tiny.ipynb").rename(source / "tiny/quick.ipynb")
    (source / "tiny").rename(source / "quick")
    monkeypatch.setattr(releasing, "ASSIGNMENTS", source)
