"""Awkward files are read rightly, or refused with their cause."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeslab.adaptive import ItemBank, read_items, read_responses, save_table
from bayeslab.bandits import read_experiment

SAMPLES = Path(__file__).with_name("samples")
BANK = ItemBank(1, [0, 0], 0, names=["Q1", "Q2"])
TWO_ARMS = [["A", 2400, 107], ["B", 2350, 122]]
ARMS = "variant,visitors,conversions\n"


def read(kind, source, **options):
    if kind == "experiment":
        return read_experiment(source, **options).to_numpy().tolist()
    if kind == "items":
        bank = read_items(source, **options)
        return [list(item) for item in zip(bank.names, bank.a, bank.b, bank.c, strict=True)]
    answers = read_responses(source, options.pop("bank", BANK), **options)
    return answers.fillna(-1).reset_index().to_numpy().tolist()


def check(kind, source, options, expected):
    if isinstance(expected, str):
        with pytest.raises(ValueError, match=f"(?s){expected}"):
            read(kind, source, **options)
    else:
        assert read(kind, source, **options) == expected


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("items_slope_name.csv", {}, "a= could be 'disc'.*c= could be 'chance'"),
        ("items_slope_name.csv", {"a": "disc"}, "c= could be 'chance'"),
        ("items_slope_name.csv", {"a": "disc", "c": "chance"}, [["Q1", 1.7, 0.5, 0.2]]),
        ("items_slope_name.csv", {"ignore": ["disc", "Chance"]}, [["Q1", 1, 0.5, 0]]),
        ("items_id_name.csv", {}, "item= could be 'Item No'"),
        ("items_id_name.csv", {"item": "item no"}, [["3", 1, 2, 0], ["1", 1, -2, 0], ["2", 1, 0, 0]]),
        ("items_graded.csv", {}, "'b2' is not of right-or-wrong items"),
        ("items_summary_rows.csv", {}, [["Q1", 1, 0.5, 0], ["Q2", 2, 1.5, 0]]),
        ("items_from_r.txt", {}, [["Q1", 2.5, 0.5, 0], ["Q2", 1, 0, 0]]),
        ("items_description.csv", {}, [["Q1", 1, 0.5, 0]]),
        ("items_stray_cell.xlsx", {}, "row 100,000 and column 702"),
        ("items_stray_cell.ods", {}, "row 100,000 and column 702"),
        ("experiment_exponent.csv", {}, TWO_ARMS),
        ("experiment_open_quote.csv", {}, "quotation mark in row 2"),
        ("experiment_total.csv", {}, TWO_ARMS),
        ("experiment_footnote.csv", {}, TWO_ARMS),
        ("experiment_by_day.csv", {}, "period='day'.*by='day'"),
        ("experiment_by_day.csv", {"by": "day"},
         [["Mon", "A", 500, 20], ["Mon", "B", 500, 20], ["Tue", "A", 900, 72], ["Tue", "B", 100, 8]]),
        ("experiment_by_visitor.csv", {}, [["A", 2, 1], ["B", 2, 2]]),
        ("experiment_old_excel.xls", {}, [["A", 100, 5]]),
        ("responses_form.csv", {}, [["Ada Lee", 1, 0], ["Ada Ng", 1, 0]]),
        ("responses_from_r.csv", {}, [["1", 1, -1], ["2", 0, 1]]),
        ("responses_same_name.csv", {}, [["Wei Wang 1", 1, 0], ["Wei Wang 2", 0, 1]]),
        ("responses_same_name.csv", {"person": "id"}, [["1", 1, 0], ["2", 0, 1]]),
        ("responses_extra_rows.csv", {}, r"row 2.*Points Possible.*skip=\[2\]"),
        ("responses_extra_rows.csv", {"skip": 2}, [["Ada", 1, 0], ["Sum", 0, 1]]),
        ("responses_no_header.csv", {"bank": ItemBank(1, [0, 0, 0], 0)}, "no header"),
        ("responses_error_cells.xlsx", {}, "row 2, column 'Q1'.*#REF!"),
        ("responses_error_cells.ods", {}, "row 2, column 'Q1'.*#DIV/0!"),
        ("responses_error_cells.xls", {}, "row 2, column 'Q1'.*#DIV/0!"),
    ],
)  # fmt: skip
def test_a_sample_is_read_rightly_or_refused(name, options, expected):
    check(name.split("_")[0], SAMPLES / name, options, expected)


@pytest.mark.parametrize(
    ("kind", "text", "options", "expected"),
    [
        ("experiment", ARMS + "A,2,400,107\nB,2,350,122", {}, "row 2 has more cells than the header"),
        ("experiment", ARMS + "A,100,5\nB,100,5\nC,200,10", {}, r"row 4.*keep=\[4\]"),
        ("experiment", ARMS + "A,9,5\nB,9,5\nC,18,10", {"keep": 4}, [["A", 9, 5], ["B", 9, 5], ["C", 18, 10]]),
        ("experiment", ARMS + "Total,4750,229\nA,2400,107\nB,2350,122\n\nSource: us, May", {}, TWO_ARMS),
        ("experiment", ARMS + "A,2400,107\nB,2350,122\nC,,", {}, "row 4.*empty"),
        ("experiment", 'arm,trials,wins,note\nA,9,5,"old\nB,9,5,"new"\nC,9,1,x', {}, "quotation mark in row 2"),
        ("experiment", 'arm,trials,wins,note\nA,2400,107,"one\ntwo"\nB,2350,122,', {}, TWO_ARMS),
        ("experiment", "test,headline,views,clicks\n1,a,9,1\n1,b,9,2\n2,c,9,1\n2,d,9,3", {}, "by= could be 'test'"),
        ("experiment", "arm,n,wins\nA,50,1\nB,40,0", {}, "'n'.*trials="),
        ("experiment", "arm,n,wins\nA,50,1\nB,40,0\nA,45,0\nB,38,1", {}, "'n'.*trials="),
        ("experiment", "day,arm,converted\nMon,A,1\nMon,B,0\nTue,A,0\nTue,A,1", {}, "'day'.*by="),
        ("experiment", "day,arm,converted\nMon,A,TRUE\nMon,B,FALSE\nTue,A,0\nTue,a ,1", {"by": "day"},
         [["Mon", "A", 1, 1], ["Mon", "B", 1, 0], ["Tue", "A", 2, 1]]),
        ("experiment", "version,converted\n" + "1.1,0\n1.10,1\n" * 3, {}, [["1.1", 3, 0], ["1.10", 3, 3]]),
        ("experiment", ARMS + "A,2400,107\n" + ARMS + "B,2350,122", {}, TWO_ARMS),
        ("experiment", "treatment,patients,deaths\nA,2400,2293\nB,2350,2228", {}, TWO_ARMS),
        ("experiment", "treatment,died\nA,1\nA,0\nB,0", {}, [["A", 2, 1], ["B", 1, 1]]),
        ("items", '"","Gussng","Dffclt","Dscrmn"\n"Q1",0.2,1,2', {}, [["Q1", 2, 1, 0.2]]),
        ("items", ",items.a1,items.d,items.g,items.u\nQ1,2,1,0,1", {}, [["Q1", 2, -0.5, 0]]),
        ("responses", "Question,An,Bo\nQ1,1,0\nQ2,1,1", {"bank": None}, "a row for each item"),
        ("responses", "id,item,resp\nAn,Q10,1\nAn,Q1,0\nBo,Q2,1", {"bank": None}, [["An", 0, -1, 1], ["Bo", -1, 1, -1]]),
        ("responses", "id,item,correct,secs\nAn,Q1,1,5\nAn,Q2,0,9", {"ignore": "secs"}, [["An", 1, 0]]),
        ("experiment", "day,arm,cumulative views,wins\nTue,A,22,3\nMon,A,10,1", {"period": "day", "trials": "cumulative views"},
         [["Tue", "A", 12, 2], ["Mon", "A", 10, 1]]),
        ("experiment", "day,arm,views,wins\nMon,A,10,3\nTue,A,22,1", {"period": "day", "cumulative": True}, "cannot be running"),
        ("items", "item,b,c\nQ1,-1.5E-01,25%", {}, [["Q1", 1, -0.15, 0.25]]),
        ("items", "item,b\nQ1,1\nQ2,2\nMean,7", {}, r"row 4.*keep=\[4\]"),
        ("items", "item,b\nQ1,1", {"ignore": "se"}, "ignore= names 'se'"),
        ("responses", "Wer,E-Mail,Q1,Q2,Punkte\nAn,a@x,1,1,2\nBo,b@x,0,1,1", {}, [["An", 1, 1], ["Bo", 0, 1]]),
        ("responses", "name,Q1,Q2,passed\nAn,1,1,1\nBo,0,1,0", {}, "'passed' could be an item"),
        ("responses", "name,Q1,Q2\nAn,1,1\nMin,0,0\nBo Li,,", {}, [["An", 1, 1], ["Min", 0, 0], ["Bo Li", -1, -1]]),
        ("responses", "name,Q1,Q2\nAn,1,1\nBo,0,1\nAverage,50%,100%\n```", {}, [["An", 1, 1], ["Bo", 0, 1]]),
        ("responses", "id,Q1,Q2\n007,1,1\n7,0,1", {}, [["007", 1, 1], ["7", 0, 1]]),
        ("responses", "name,Q1,Q2\nAn,1,1\nAn,0,1", {"keep": 3}, [["An", 1, 1], ["An (row 3)", 0, 1]]),
    ],
)  # fmt: skip
def test_nothing_is_dropped_pooled_or_defaulted_in_silence(tmp_path, kind, text, options, expected):
    (tmp_path / "file.csv").write_text(text, encoding="utf-8")
    check(kind, tmp_path / "file.csv", options, expected)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1250", "Łukasz Żółć"), ("cp1252", "Muñoz 20 €"), ("cp1253", "Γιώργος Μαρία"), ("cp1251", "Контроль"),
     ("cp1254", "Yeni kayıt sayfası"), ("gbk", "对照组新页面"), ("cp932", "新しいフォーム"), ("utf-16-le", "Zoë")],
)  # fmt: skip
def test_legacy_encodings(tmp_path, encoding, name):
    (tmp_path / "file.csv").write_text(f"{ARMS}{name},9,1\nB,9,2\n", encoding=encoding)
    for options in [{}, {"encoding": encoding}]:
        assert read("experiment", tmp_path / "file.csv", **options)[0][0] == name
    with pytest.raises(ValueError, match="encoding="):
        read_experiment(tmp_path / "file.csv", encoding="ascii")


@given(st.text(st.characters(categories=["Lu", "Ll", "Lo"], min_codepoint=128), min_size=1))
def test_valid_utf8_is_utf8_however_late_it_shows(tmp_path_factory, name):
    path = tmp_path_factory.getbasetemp() / "late.csv"
    path.write_text("arm,converted\n" + "plain,0\n" * 30_000 + f"x{name},1", "utf-8")
    assert read_experiment(path).arm[1] == pd.Series(f"x{name}").str.normalize("NFC")[0]


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_sheet_can_be_named(tmp_path, suffix):
    with pd.ExcelWriter(path := tmp_path / f"book.{suffix}") as book:
        for sheet, b in {"May": 1.5, "June": 2}.items():
            pd.DataFrame({"item": [7], "b": b}).to_excel(book, sheet_name=sheet, index=False)
    check("items", path, {}, "sheet='May'.*sheet='June'")
    check("items", path, {"sheet": "june"}, [["7", 1, 2, 0]])
    check("items", path, {"sheet": "July"}, "no sheet 'July'")


def test_each_reader_takes_a_dataframe():
    visitors = pd.DataFrame({"variant": list("ABAB"), "converted": [True, False, True, True]})
    check("experiment", visitors, {}, [["A", 2, 2], ["B", 2, 1]])
    check("items", pd.DataFrame({"b": [1.234]}, ["Q1"]), {}, [["Q1", 1, 1.234, 0]])
    check("items", pd.DataFrame({"b": [1.0, 2.0]}, [5, 3]), {}, "item= could be 'index'")
    answers = pd.DataFrame({"Q2": pd.array([1, None]), "Q1": [0, np.nan]}, ["An", "Bo"])
    check("responses", answers, {}, [["An", 0, 1], ["Bo", -1, -1]])


def test_explain_accounts_for_every_column_and_row(capsys):
    frame = pd.DataFrame([*TWO_ARMS, ["Total", 4750, 229]], columns=ARMS.strip().split(","))
    read_experiment(frame.assign(owner=list("xyz")), explain=True)
    said = capsys.readouterr().out
    for phrase in [
        "trials from column 'visitors'",
        "as summaries: row 2 (Total",
        "not used: 'owner'",
    ]:
        assert phrase in said


def test_a_saved_table_stays_text_and_replaces_nothing(tmp_path):
    scores = pd.DataFrame({"mean": [-0.5, np.nan]}, pd.Index(["=1+1", "Zoë"], name="person"))
    (tmp_path / "scores.csv").write_text("mine")
    for _ in range(2):
        save_table(scores, tmp_path / "scores.csv")
    assert (tmp_path / "scores.csv").read_text() == "mine" and len(list(tmp_path.iterdir())) == 2
    saved = pd.read_csv(tmp_path / "scores-2.csv")
    assert list(saved.person) == ["'=1+1", "Zoë"] and saved["mean"][0] == -0.5


@pytest.mark.parametrize("words", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1+1"])
def test_no_saved_cell_can_begin_a_formula(tmp_path, words):
    save_table(pd.DataFrame({words: [words], "n": [-1.5]}, [words]), tmp_path / "out.csv")
    cells = pd.read_csv(tmp_path / "out.csv", header=None, dtype=str).to_numpy()
    assert [cells[0, 1], *cells[1]] == [f"'{words}"] * 3 + ["-1.5"]
