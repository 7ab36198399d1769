import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from bayeslab_teach.execution.parallel import in_parallel


class PressesCtrlC:
    """Presses it inside a finalizer, from which no exception can escape."""

    def __del__(self):
        signal.raise_signal(signal.SIGINT)


@pytest.fixture(autouse=True)
def at_a_terminal():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def finish(job):
    return job


@pytest.mark.parametrize("pressed_at", [0, 4])
def test_ctrl_c_is_never_lost_and_lets_the_step_in_hand_end(pressed_at):
    entered = []
    with pytest.raises(KeyboardInterrupt):
        for job in in_parallel(finish, range(5), "", Event()):
            if job == pressed_at:
                PressesCtrlC()
            entered.append(job)
    assert entered == list(range(pressed_at + 1))
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_job_that_ctrl_c_cuts_short_is_not_reported_as_a_fault():
    stop = Event()

    def work(job):
        if job and stop.wait(30):
            raise ValueError("Python did not start")

    with pytest.raises(KeyboardInterrupt):
        for _ in in_parallel(work, range(2), "", stop):
            PressesCtrlC()


def test_a_second_ctrl_c_does_not_wait():
    with pytest.raises(KeyboardInterrupt):
        done = in_parallel(finish, range(2), "", Event())
        next(done)
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        done.close()


def test_a_background_job_still_ignores_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    done = in_parallel(finish, range(3), "", Event())
    assert [job for job in done if PressesCtrlC()] == [0, 1, 2]
    assert signal.getsignal(signal.SIGINT) is signal.SIG_IGN


def test_any_thread_may_share_out_work():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(list, in_parallel(finish, range(3), "", Event())).result() == [0, 1, 2]
