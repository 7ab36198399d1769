import os
import shutil
from functools import cache

import pytest
from classroom import make_course

from bayeslab._command.ledger import digest
from bayeslab_teach.course import editions, releasing
from bayeslab_teach.execution import sandbox as sandboxing
from bayeslab_teach.execution.sandbox import why_unavailable


@pytest.fixture(scope="session")
def sandbox():
    if reason := why_unavailable():
        # CI sets this, so that a missing sandbox cannot pass there as a skip.
        assert "BAYESLAB_NEEDS_SANDBOX" not in os.environ, reason
        pytest.skip(f"grading needs a sandbox: {reason}")


@pytest.fixture(scope="session", autouse=True)
def prepare_once(tmp_path_factory, worker_id):
    """Many tests grade the same sound source, in other folders or with more time.

    So each source is rehearsed once, the sandbox is tried once, and git is read once.
    """
    rehearse, own = editions.rehearse, tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent

    def unless_sound(assignment, conditions):
        beside = [path for top in conditions.handed_out for path in [top, *top.rglob("*")]]
        files = sorted((path.name, digest(path.read_bytes())) for path in beside if path.is_file())
        state = assignment, files, conditions.sandboxed, min(int(conditions.limits.seconds), 60)
        sound = shared / f"sound-{digest(str(state).encode())}"
        if not (faults := [] if sound.exists() else rehearse(assignment, conditions)):
            sound.touch()
        return faults

    obstacle = cache(lambda _: why_unavailable())

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(editions, "rehearse", unless_sound)
        patch.setattr(editions, "materials", cache(editions.materials))
        patch.setattr(sandboxing, "why_unavailable", lambda: obstacle(shutil.which("bwrap")))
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
