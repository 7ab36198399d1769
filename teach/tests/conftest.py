import os

import pytest
from classroom import make_course

from bayeslab_teach.course import releasing
from bayeslab_teach.execution.sandbox import why_unavailable


@pytest.fixture(scope="session")
def sandbox():
    if reason := why_unavailable():
        # CI sets this, so that a missing sandbox cannot pass there as a skip.
        assert "BAYESLAB_NEEDS_SANDBOX" not in os.environ, reason
        pytest.skip(f"grading needs a sandbox: {reason}")


@pytest.fixture
def one_of_ours(tmp_path, monkeypatch):
    """Let `assign` bring one quick assignment, in place of the four real ones."""
    source = make_course(tmp_path / "kit") / "source"
    (source / "tiny/tiny.ipynb").rename(source / "tiny/quick.ipynb")
    (source / "tiny").rename(source / "quick")
    monkeypatch.setattr(releasing, "ASSIGNMENTS", source)
