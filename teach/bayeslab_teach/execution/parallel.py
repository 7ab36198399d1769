"""Share work among the cores."""

import contextlib
import os
import signal
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Event, current_thread, main_thread
from typing import TypeVar

from bayeslab._support.progress import progress

Job = TypeVar("Job")
Done = TypeVar("Done")


@contextlib.contextmanager
def _ctrl_c_sets(stop: Event) -> Iterator[None]:
    """Put off the KeyboardInterrupt to the end. Python would drop one raised in a finalizer."""
    is_pressed = False

    def hear(*_: object) -> None:
        nonlocal is_pressed
        is_pressed = True
        signal.signal(signal.SIGINT, signal.default_int_handler)
        stop.set()

    is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if listens := is_usual and current_thread() is main_thread():
        signal.signal(signal.SIGINT, hear)
    try:
        yield
    finally:
        if listens:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if is_pressed:
            raise KeyboardInterrupt


def in_parallel(
    work: Callable[[Job], Done], jobs: Collection[Job], label: str, stop: Event
) -> Generator[Done, None, None]:
    """Do one job to a core, and yield in order. An error or Ctrl-C sets `stop`, to end the rest."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(cores)
    with _ctrl_c_sets(stop):
        try:
            for done in progress(pool.map(work, jobs), label, len(jobs)):
                if stop.is_set():
                    break
                yield done
        except BaseException:
            stop.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
