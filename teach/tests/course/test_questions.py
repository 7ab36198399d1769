import gc
import time
from concurrent.futures import ThreadPoolExecutor

from bayeslab_teach.course.questions import parse


def test_cells_can_be_parsed_in_several_threads():
    def let_another_thread_in(*_):
        pauses.append(time.sleep(0.001))

    def statements(depth):
        return statements(depth - 1) if depth else len(parse("x = [[1, 2], f(3)]\n" * 300).body)

    pauses, usual = [], gc.get_threshold()
    gc.set_threshold(700)
    gc.callbacks.append(let_another_thread_in)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(statements, range(12))) == {300}
    finally:
        gc.callbacks.remove(let_another_thread_in)
        gc.set_threshold(*usual)
    assert len(pauses) > 12
