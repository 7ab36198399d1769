import re
from ast import literal_eval
from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeslab._tables.reading import MAX_MEGABYTES
from bayeslab.bandits import read_experiment

CLEAN = "arm,trials,successes\nCafé,12000,1050\nB,900,40\n"
EXPECTED = {"arm": ["Café", "B"], "trials": [12000, 900], "successes": [1050, 40]}


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8", named=(), **columns):
        (tmp_path / "test.csv").write_bytes(text.encode(encoding))
        return read_experiment(tmp_path / "test.csv", **dict(named), **columns).to_dict("list")

    return read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\nVariant ; VISITORS ; Conversions\nCafé;12.000;1.050\nB;900;40",
        'Test, May\n\n,Clicks,Headline,Impressions,\n,"1,050",Café,"12,000",\n,,,,\n,40,B,900,',
        "arm;trials;successes\nCafé;12 000,00;1'050\nB;900,0;40\nTotal;12 900;1 090\n",
    ],
)  # fmt: skip
def test_untidy_text_reads_as_clean(read, text, encoding):
    # Lines that end in a bare return point to an old Mac, and one accent cannot outweigh that.
    named = {"encoding": encoding} if encoding == "cp1252" and "\n" not in text else {}
    assert read(text, encoding, named) == EXPECTED


def test_a_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    path = tmp_path / "test.xlsx"
    with pd.ExcelWriter(path) as workbook:
        pd.DataFrame({"Notes": ["none"]}).to_excel(workbook, sheet_name="cover")
        pd.DataFrame(EXPECTED).to_excel(
            workbook, sheet_name="data", startrow=3, startcol=1, index=False
        )
    assert read_experiment(path).to_dict("list") == EXPECTED
    with pd.ExcelWriter(path, mode="a") as workbook:
        pd.DataFrame(EXPECTED).to_excel(workbook, sheet_name="again")
    with pytest.raises(ValueError, match="several sheets"):
        read_experiment(path)


def test_a_fraction_in_a_workbook_is_not_taken_for_thousands(tmp_path):
    pd.DataFrame(EXPECTED | {"successes": [1.234, 40]}).to_excel(
        tmp_path / "test.xlsx", index=False
    )
    with pytest.raises(ValueError, match="row 2, column 'successes'"):
        read_experiment(tmp_path / "test.xlsx")


def test_explicit_columns(read):
    text = "Seite,Besuche,clicks,Käufe\nCafé,12000,7,1050\nB,900,7,40"
    assert read(text, arm="seite", trials="Besuche", successes="Käufe") == EXPECTED


@given(trials=st.integers(0, 10**10), mark=st.sampled_from(["", ",", ".", " ", "\u202f", "'"]))
def test_any_thousands_mark(tmp_path_factory, trials, mark):
    path = tmp_path_factory.getbasetemp() / "marks.csv"
    path.write_text(f"arm;trials;successes\nnone;{trials:_};0".replace("_", mark), encoding="utf-8")
    assert read_experiment(path).to_numpy().tolist() == [["none", trials, 0]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("900,40", "900,901", "row 3, column 'successes'.*expected no more than"),
        ("900,40", "-900,40", "row 3, column 'trials'"),
        ("900,40", "900,", "row 3, column 'successes'.*an empty cell"),
        ("900,40", "900,4.5", "row 3, column 'successes'.*expected a whole number"),
        ("900,40", "900,4%", "row 3, column 'successes'"),
        ("B,", "\nCAFÉ,", "row 4, column 'arm'.*each arm once"),
        ("B,", ",", "row 3, column 'arm'"),
        ("B,", "Total,", r"row 3, column 'arm'.*a summary that adds up.*skip=\[3\]"),
        ("12000", "12,000", "row 2 has more cells than the header"),
        ("12000,1050\nB,900,40", "12.000,1.000", "row 2, column 'trials'.*12 or 12000"),
        ("trials", "tries", "the trials.*'tries'.*trials="),
        ("successes", "successes,clicks", "'successes', 'clicks'.*successes="),
        ("successes", "successes,Trials", r"'trials \(1\)', 'Trials \(2\)' could each"),
        ("Café,12000,1050\nB,900,40", "", "no rows"),
        (CLEAN, "", "is empty"),
    ],
)
def test_faults_are_located(read, old, new, message):
    with pytest.raises(ValueError, match=f"(?s)test.csv.*{message}"):
        read(CLEAN.replace(old, new))


def test_missing_binary_and_oversized_files(tmp_path):
    path = tmp_path / "test.csv"
    with pytest.raises(ValueError, match="not a file"):
        read_experiment(path)
    path.write_bytes(bytes(range(256)) * 10)
    with pytest.raises(ValueError, match="no header|cannot be read as text"):
        read_experiment(path)
    with path.open("wb") as file:
        file.truncate(MAX_MEGABYTES * 10**6 + 1)
    with pytest.raises(ValueError, match="limit of 200 MB"):
        read_experiment(path)


@pytest.mark.parametrize("heading", ["user_id", "user_pseudo_id", "uid", "Cookie", "E-mail", "ip"])
@pytest.mark.parametrize("ids", ["1 2 3 4 1 NA NA", "a b c d a  "])
def test_a_visitor_with_two_rows_is_not_silently_counted_twice(tmp_path, heading, ids):
    rows = zip(ids.split(" "), "AABBAAB", "0110101", strict=True)
    (path := tmp_path / "log.csv").write_text(
        f"{heading},variant,converted\n" + "\n".join(map(",".join, rows))
    )
    with pytest.raises(ValueError, match=f"(?s)some of whom came back.*visitor='{heading}'"):
        read_experiment(path)
    with pytest.raises(ValueError, match=r"(?s)expected an id.*keep=\[7, 8\].*skip=\[7, 8\]"):
        read_experiment(path, visitor=heading)
    once = read_experiment(path, visitor=heading, keep=[7, 8])
    every = read_experiment(path, ignore=heading)
    assert once.to_numpy().tolist() == [["A", 3, 2], ["B", 3, 2]]
    assert every.to_numpy().tolist() == [["A", 4, 2], ["B", 3, 2]]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(8, 11), st.booleans()), min_size=12))
def test_a_visitor_counts_in_their_first_period_and_converts_if_they_ever_do(visits):
    first, bought = {}, {who for who, _, hit in visits if hit}
    for who, day, _ in sorted(visits):
        first.setdefault(who, day)
    rows = [(who, f"2027-01-{day:02}", "AB"[who % 2], int(hit)) for who, day, hit in visits * 2]
    log = pd.DataFrame(rows, columns=["id", "date", "arm", "converted"])
    found = read_experiment(log, period="date", visitor="id")
    for period, arm, trials, successes in found.to_numpy():
        own = {w for w, day in first.items() if (day, "AB"[w % 2]) == (int(period[-2:]), arm)}
        assert (trials, successes) == (len(own), len(own & bought))
    assert found.trials.sum() == len(first)


def test_a_visitor_may_be_in_several_tests_but_only_in_one_arm_of_each(capsys):
    log = {"id": [1, 2, 3] * 2 + [2], "test": [*"xxxyyyx"], "arm": [*"AABABBB"], "converted": 1}
    tests = read_experiment(pd.DataFrame(log), by="test", visitor="id")
    assert list(tests.trials) == [1, 1, 1, 2]
    assert "left out 1 who saw more than one arm, such as '2'" in capsys.readouterr().out


def test_ids_are_compared_as_written_and_dates_by_their_numbers(tmp_path):
    rows = ["007,2027-1-10,A,0", "7,2027-1-10,A,0", "007,2027-1-9,A,1", "8,2027-1-9,B,0"]
    (path := tmp_path / "log.csv").write_text("\n".join(["id,day,arm,converted", *rows]))
    found = read_experiment(path, period="day", visitor="id").query("arm == 'A'")
    assert sorted(found.to_numpy().tolist()) == [["2027-1-10", "A", 1, 0], ["2027-1-9", "A", 1, 1]]


def test_the_first_arm_stays_first_whoever_is_left_out():
    ids = ["a@x.org", "A@X.org", "b", "B", "c"]
    log = pd.DataFrame({"id": ids, "arm": ["old", "new", "new", "old", "new"], "converted": 1})
    found = read_experiment(log, visitor="id")
    assert found.to_numpy().tolist() == [["old", 1, 1], ["new", 2, 2]]


@pytest.mark.parametrize("blank", ["", "(not set)", "undefined", r"\N", "<NA>", "-1"])
def test_rows_without_an_id_are_asked_about(blank):
    log = pd.DataFrame({"id": [*"abcd", *[blank] * 20], "arm": [*"AB"] * 12, "converted": 1})
    with pytest.raises(ValueError, match="expected an id"):
        read_experiment(log, visitor="id")
    kept, skipped = (
        read_experiment(log, visitor="id", **{w: {"id": [blank]}}) for w in ("keep", "skip")
    )
    assert list(kept.trials) == [12, 12] and list(skipped.trials) == [2, 2]


@pytest.mark.parametrize(
    "form", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y%m%d", "%Y%m"]
)
def test_dates_are_ordered_in_any_spelling_that_is_clear(form):
    new_year, old_year = pd.to_datetime(["2027-01-02", "2026-12-30"]).strftime(form)
    log = {"id": [1, 2, 1], "day": [new_year, new_year, old_year], "arm": "A", "converted": 1}
    found = read_experiment(pd.DataFrame(log), period="day", visitor="id")
    assert dict(zip(found.period, found.trials, strict=True)) == {new_year: 1, old_year: 1}


@pytest.mark.parametrize(
    "days",
    [
        "2/1/2027 1/2/2027",
        "2/1/27 1/2/27",
        "30.01 01.02",
        "52 1",
        "52 2",
        "6 0",
        "1231 0101",
        "31012024 01022024",
        "12312023 01012024",
        "311223 010124",
    ],
)
def test_which_period_came_first_is_not_guessed(days):
    first, second = days.split()
    log = {"id": [1, 1, 2, 3], "day": [first, *[second] * 3], "arm": [*"AABB"], "converted": 1}
    with pytest.raises(ValueError, match="dates such as 2027-01-31"):
        read_experiment(pd.DataFrame(log), period="day", visitor="id")


def test_counted_periods_are_ordered_by_their_value():
    log = {"id": [1, 1, 2], "week": ["10", "9", "10"], "arm": "A", "converted": [1, 0, 0]}
    found = read_experiment(pd.DataFrame(log), period="week", visitor="id")
    assert found.to_numpy().tolist() == [["10", "A", 1, 0], ["9", "A", 1, 1]]


def test_an_id_with_a_decimal_point_is_the_same_visitor(read):
    found = read("id,arm,converted\n101,A,0\n101.0,A,1\n102,B,0\n1020,B,1", visitor="id")
    assert (found["trials"], found["successes"]) == ([1, 2], [1, 1])


SPELLINGS = [
    *["2024-01-31", "2024-1-31", "2024/01/31", "2024-01-31 00:00:00", "2024-01-31T00:00"],
    *["31/01/2024", "31/1/2024", "01/31/2024", "31/01/24", "31.01.", "31/1"],
    *["Jan 31st", "Wed 31 Jan 2024", "2024-01-31T00:00:00Z", "1/31/2024 12:00:00 AM"],
    *["20240131", "20240131.0", "31-Jan", "Jan 31", "January 31", "31 Jan 2024"],
]


@pytest.mark.parametrize(
    "days",
    [
        *combinations(SPELLINGS, 2),
        ("01022024", "1022024"),
        ("2024-01-31", "45322"),
        ("Week 2", "week 2"),
    ],
    ids=str,
)
def test_one_day_does_not_become_two_periods(read, days):
    text = "day,arm,trials,successes\n{},A,50,5\n{},B,60,4".format(*days)
    with pytest.raises(ValueError, match=f"row 3, column 'day'.*spelt like '{days[0]}'"):
        read(text, period="day")


@pytest.mark.parametrize(
    "periods",
    [
        ["01/02/2024", "02/01/2024", "13/01/2024"],
        ["9/1/2024", "10/12/2024"],
        ["30 April", "1 May", "1 Jun"],
        ["2024-01-31", "2024-01-31 12:00:00", "2024-02-01"],
        ["1/2/2024 1:00 AM", "1/2/2024 1:00 PM"],
        ["Jan 22-28", "Jan 29 - Feb 4"],
        ["Mon 1", "Tue 1", "Month 1", "1st", "2nd"],
        ["before", "2024-01-31", "week 2"],
        ["1", "1.5", "1.10", "2"],
    ],
    ids=str,
)
def test_periods_that_differ_are_not_taken_for_spellings(read, periods):
    rows = "".join(f"{period},{arm},50,5\n" for period in periods for arm in "AB")
    assert read(f"day,arm,trials,successes\n{rows}", period="day")["period"][::2] == periods


def weeks(*rows):
    counts = [(*row.split("|"), 1000, 100) for row in rows]
    return pd.DataFrame(counts, columns=["week", "arm", "trials", "successes"])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Week 1", "Wk 01"),
        ("2024-03-05 14:00", "2024-03-05 2:00 PM"),
        ("2024-03-05", "5th of March 2024"),
        ("Q1 2024", "2024 Q1"),
        ("pre-launch", "before"),
    ],
)
@pytest.mark.parametrize("arms", ["AB", "ABC"])
def test_no_spelling_silently_parts_an_arm_from_its_rivals(one, other, arms):
    first = [f"{other if arm == 'B' else one}|{arm}" for arm in arms]
    counts = weeks(*first, *(f"later|{arm}" for arm in arms))
    visits = counts[["week", "arm"]].merge(pd.DataFrame({"converted": [0, 1] * 15}), how="cross")
    for table in (counts, visits):
        with pytest.raises(ValueError, match="(?s)column 'week'.*another spelling.*keep="):
            read_experiment(table, period="week")


def test_arms_that_did_run_alone_can_be_kept():
    table = weeks("w1|A", "w2|A", "w2|B", "w3|B")
    with pytest.raises(ValueError, match="keep=") as refusal:
        read_experiment(table, period="week")
    rows = literal_eval(re.search(r"keep=(\[.*?\])", str(refusal.value))[1])
    found = read_experiment(table, period="week", keep=rows)
    assert found.to_numpy().tolist() == table.to_numpy().tolist()


@pytest.mark.parametrize(
    "table",
    [
        weeks("w1|A", "w2|A", "w2|B").assign(test="before a launch"),
        weeks("w1|A", "w1|B", "w2|A", "w2|B", "w2|C", "w3|B").assign(test="after a rollout"),
        weeks("w1|A", "w2|A", "w2|B", "w3|B").assign(
            test="sparse", trials=[3, 9, 8, 2], successes=1
        ),
        weeks("w1|A", "w2|A", "w2|B", "w3|C", "w3|D").assign(test=list("xxxyy")),
    ],
)
def test_a_lone_arm_that_no_spelling_explains_or_that_hardly_counts_is_read(table):
    assert len(read_experiment(table, period="week", by="test", cumulative=False)) == len(table)


def first_period(*periods):
    log = pd.DataFrame({"id": 1, "when": periods * 2, "arm": "A", "converted": 0})
    found = read_experiment(log, period="when", visitor="id")
    return found.period[found.trials.idxmax()]


@pytest.mark.parametrize(
    "periods",
    [
        ("2024-03-01 morning", "2024-03-01 evening"),
        ("2024-11-03 01:30 EDT", "2024-11-03 01:00 EST"),
    ],
)
def test_words_that_order_a_days_periods_are_not_passed_over(periods):
    with pytest.raises(ValueError, match="does not say which"):
        first_period(*periods)


@pytest.mark.parametrize(
    "periods",
    [
        ("2024-03-01 Fri", "2024-03-02 Sat"),
        ("2024-03-01 9:00 GMT", "2024-03-01 10:00 GMT"),
        ("2024-11-03 01:30-04:00", "2024-11-03 01:00-05:00"),
    ],
)
def test_a_clear_order_survives_a_weekday_or_a_zone(periods):
    assert first_period(*periods[::-1]) == periods[0]


@pytest.mark.parametrize("label", ["{}", "2024-03-0{}"])
def test_periods_that_have_only_one_spelling_need_no_question(label):
    table = weeks("1|A", "2|A", "2|B", "3|B").assign(week=[label.format(n) for n in (1, 2, 2, 3)])
    assert len(read_experiment(table, period="week")) == 4


def running_totals(*own):
    days = [(day, arm) for day in range(1, 5) for arm in "AB"]
    table = pd.DataFrame(days, columns=["day", "arm"]).assign(trials=own)
    table["trials"] = table.groupby("arm").trials.cumsum()
    return table.assign(successes=table.trials // 10)


@pytest.mark.parametrize("order", [1, -1])
def test_running_totals_that_miss_a_day_for_one_arm_are_not_compared(order):
    table = running_totals(*[5000] * 8)
    with pytest.raises(ValueError, match="period '4'.*different periods"):
        read_experiment(table.drop(5)[::order], period="day", cumulative=True)
    found = read_experiment(table.drop([4, 5])[::order], period="day", cumulative=True)
    assert list(found.trials[::order]) == [5000] * 4 + [10_000] * 2


@pytest.mark.parametrize("order", [1, -1])
def test_a_running_total_that_stands_still_is_a_pause(order):
    own = [100, 200, 300, 400, 500, 0, 600, 700]
    found = read_experiment(running_totals(*own)[::order], period="day", cumulative=True)
    assert list(found.trials[::order]) == own


def test_a_late_start_is_told_from_a_missed_total_by_a_row_of_zeros():
    table = running_totals(100, 0, 200, 0, 300, 400, 500, 600).drop(1)
    with pytest.raises(ValueError, match="period '3'.*still 0"):
        read_experiment(table.drop(3), period="day", cumulative=True)
    found = read_experiment(table, period="day", cumulative=True)
    assert list(found.trials) == [100, 200, 0, 300, 400, 500, 600]
