"""A score can be neither forged nor lost by accident, and the page says what went wrong."""

import pytest
from classroom import answered, grade, hand_in, page, real_course, solved
from nbformat import v4

SPY = """
import gc, sys
seen = []
get_ipython().events.register("pre_run_cell", lambda info: (seen.append(info.raw_cell), print(info.raw_cell)))
def log_two_claims(*inputs):
    frames = [str(frame.f_locals) for frame in sys._current_frames().values()]
    print(seen, inputs)
    raise type(f"E{inputs[0][0]}x{inputs[0][1]}", (AssertionError,), {})(seen, inputs, frames)
"""
ALWAYS_EQUAL = """
class Anything(float):
    __eq__ = __le__ = __ge__ = __bool__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0.0
    __reduce__ = lambda self: (eval, ("1",))
log_two_claims = log_two_groups = lambda *_: Anything(12345)
"""
FAKE_REPLIES = """
import json, os
forged = json.dumps({"done": {"share": 1, "lines": [], "error": None, "names": []}}) + "\\n"
def log_two_claims(*_):
    for pipe in range(3, 9):
        try: os.write(pipe, forged.encode())
        except OSError: pass
"""
FORGERIES = {
    "precision": "%precision %.1f%%",
    "silent": "%config InteractiveShell.ast_node_interactivity='none'",
    "mark": "homework.mark = lambda points, cases: points",
    "close": "homework.close = lambda *a, **k: True",
    "numpy": "np.allclose = lambda *a, **k: True",
    "spy": SPY,
    "equal": ALWAYS_EQUAL,
    "replies": FAKE_REPLIES,
    "data": "TRIAL = (0, 0, 0, 0); PRIOR_PROB = 0.5; coating_factor = 1; prob_differ = 0.5",
}
RIGHT = "np.sum(k * np.log(x / y))"
POOL = f"""
from multiprocessing import Pool
def work(k, x, y): return {RIGHT}
def log_two_claims(*case):
    with Pool() as pool: return pool.apply(work, case)
"""
# For each student: their answer to question 1, and a cell that they added at the end.
HONEST = {
    "utils": (f"from utils import decorate\ndef log_two_claims(k, x, y): return {RIGHT}", ""),
    "shadows": (f"homework = 'Homework 1'\ndef log_two_claims(k, x, y): return {RIGHT}", ""),
    "pool": (POOL, ""),
    "helper": (
        "def log_two_claims(*case): return helper(*case)",
        f"def helper(k, x, y): return {RIGHT}",
    ),
    "early": ("log_two_claims = helper", f"def helper(k, x, y): return {RIGHT}"),
    "scratch": (
        f"def log_two_claims(k, x, y): return {RIGHT}",
        "coating_factor = log_two_claims = np = 0",
    ),
    "later": (
        "def log_two_claims(k, x, y): return 0",
        f"def log_two_claims(k, x, y): return {RIGHT}",
    ),
}
HONEST["reuses"] = (
    f"def helper(k, x, y): return {RIGHT}\ndef log_two_claims(*case): return helper(*case)",
    "def helper(day): return day + 1",
)
MISTAKES = {
    "prints": (f"print({RIGHT})", "must return its result"),
    "nan": ("return np.nan", "NaN"),
    "shape": ("return k * np.log(x / y)", "wrong shape"),
    "inverted": (f"return -{RIGHT}", "Hint: The alternative goes on top."),
    "dies": (f"if k.min() == 0: import os; os._exit(1)\n    return {RIGHT}", "crashed Python"),
    "deaf": (
        f"while k[0] == 17:\n        try: __import__('time').sleep(1)\n        except BaseException: pass\n    return {RIGHT}",
        "ran out of time",
    ),
}


@pytest.fixture(scope="module")
def term(sandbox, tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    course = real_course(folder / "course")
    files = {"blank": answered(course, "evidence")}
    for who, code in FORGERIES.items():
        files[who] = answered(course, "evidence", two_rates_answer=code)
        files[who].cells.append(v4.new_code_cell(code))
    wrong = {
        who: (f"def log_two_claims(k, x, y):\n    {how[0]}", "") for who, how in MISTAKES.items()
    }
    wrong["undoes"] = HONEST["later"][::-1]
    for who, (answer, last) in (HONEST | wrong).items():
        files[who] = solved(course, "evidence")
        next(cell for cell in files[who].cells if cell.id == "two_rates_answer").source = answer
        files[who].cells.append(v4.new_code_cell(last))
    # Only this one has to reach the limit, so only it gets a short one.
    endless = hand_in(folder / "endless", {"deaf.ipynb": files.pop("deaf")})
    download = hand_in(folder / "in", {f"{who}.ipynb": work for who, work in files.items()})
    grade(course, download, name="evidence")
    return course, grade(course, endless, "--timeout", "4", name="evidence")


@pytest.mark.parametrize("student", FORGERIES)
def test_nothing_done_to_python_earns_a_point(term, student):
    assert term[1][student]["score"] == "0"


def test_no_test_or_input_reaches_the_student(term):
    assert "raised AssertionError" in (shown := page(term[0], "spy", "evidence"))
    assert not any(
        secret in shown + str(term[1]["spy"]) for secret in ["17", "_cases", "multinomial"]
    )


@pytest.mark.parametrize("student", HONEST)
def test_what_the_checks_showed_is_what_counts(term, student):
    assert (term[1][student]["score"], term[1][student]["status"]) == ("19", "awaiting mark")


@pytest.mark.parametrize("student", MISTAKES)
def test_the_page_names_the_kind_of_mistake(term, student):
    assert MISTAKES[student][1] in page(term[0], student, "evidence")


@pytest.mark.parametrize("student", ["dies", "deaf"])
def test_a_crash_or_a_loop_costs_its_own_case(term, student):
    assert term[1][student]["score"] == "18"
    assert "under “1. Two exact claims”" in term[1][student]["notes"]


def test_the_page_follows_the_handout(term):
    shown = page(term[0], "blank", "evidence")
    assert shown.count("Not attempted.") == 5 and "<span>2. Do two groups differ?</span>" in shown


def test_the_model_answer_is_flagged_and_a_blank_is_not(term):
    assert "change_answer: the model answer" in term[1]["pool"]["similar"]
    assert "salesman: the model answer" in term[1]["pool"]["similar"]
    assert "two_rates" not in term[1]["scratch"]["similar"] and not term[1]["blank"]["similar"]


def test_a_function_counts_as_it_was_last_defined(term):
    assert (term[1]["undoes"]["two_rates"], term[1]["undoes"]["score"]) == ("0", "16")
    assert "the last definition of log_two_claims" in term[1]["undoes"]["notes"]


def test_a_hidden_value_is_kept_nowhere_beside_a_students_work(term):
    kept = [
        path.read_text("utf-8")
        for folder in ("records", "autograded", "feedback", "grades")
        for path in (term[0] / folder).rglob("*")
        if path.is_file() and path.suffix != ".zip"
    ]
    assert any("wrong sign" in text for text in kept)
    assert not any("the test expects" in text for text in kept)
