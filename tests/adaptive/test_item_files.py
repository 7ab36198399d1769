import numpy as np
import pandas as pd
import pytest

from bayeslab.adaptive import ItemBank, read_items, read_responses

ITEMS = "item,a,b,c\nQ1,1.25,-0.5,0.2\nQ2,0.8,1.125,0\n"
BANK = ItemBank(1, [0, 0, 0], 0, names=["Q1", "Q2", "Q3"])


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "test.csv").write_text(text, encoding="utf-8")
        return tmp_path / "test.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        ITEMS,
        ITEMS + "Total,2.05,0.625,0.2",
        ITEMS.replace(",", ";").replace(".", ","),
        "Difficulty\n\nGuessing\tItem ID\tDifficulty (b)\tDISCRIMINATION\n"
        ",2\tQ1\t−0,500\t1,250\n\n0\tQ2\t1,125\t0,800",
        '"","a","b","g","u"\n"Q1",1.25,-5e-1,0.2,1\n"Q2",0.8,1.125,0,1\n',
    ],
)
def test_untidy_items_read_as_clean(saved, text):
    bank = read_items(saved(text), D=1.7)
    assert [list(bank.a), list(bank.b), list(bank.c)] == [[1.25, 0.8], [-0.5, 1.125], [0.2, 0]]
    assert (bank.names, bank.D) == (("Q1", "Q2"), 1.7)


@pytest.mark.parametrize(
    "text", ["b\n1.250\n-2.125", "b\n1,250\n-2,125", "item;b\n1;1,250\n2;-2,125"]
)
def test_a_and_c_have_defaults(saved, text):
    bank = read_items(saved(text))
    assert [list(bank.a), list(bank.b), list(bank.c)] == [[1, 1], [1.25, -2.125], [0, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ITEMS.replace("0.8", "0"), "row 3, column 'a'"),
        (ITEMS.replace("0.2", "1"), "row 2, column 'c'"),
        (ITEMS.replace("-0.5", ""), "row 2, column 'b'.*empty"),
        (ITEMS.replace("Q2", "q1"), "row 3, column 'item'"),
        ("a,b,c,d\n1,0,0,0.95", "column 'd'.*fourth parameter"),
        ("b,slip\n0,0.05", "column 'slip'.*fourth parameter"),
        ("discrim,b\n2,0", "a= could be 'discrim'"),
        ("item;b\n1;1,200\n2;500", "1.2 or 1200"),
        ("item,a\nQ1,1", "b, the difficulty"),
    ],
)
def test_faults_in_items_are_located(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_items(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "student,Q1,Q2,Q3\nAn,1,0,\nBo,,1,",
        "id,Q1,Q2,Total\nAn,1E+00,0,1\nBo,,1,1\nTotal,1,1,2",
        "Results\nq2;;Name;q1\n0,0;;An;1\n\n1;;Bo",
    ],
)
def test_responses_are_matched_by_name(saved, text):
    responses = read_responses(saved(text), BANK)
    assert list(responses.index) == ["An", "Bo"] and list(responses) == ["Q1", "Q2", "Q3"]
    np.testing.assert_equal(responses.to_numpy(), [[1, 0, np.nan], [np.nan, 1, np.nan]])


def test_numbered_items_in_a_workbook(tmp_path):
    pd.DataFrame({2: [1, None], 1: [0, 1]}).to_excel(tmp_path / "test.xlsx", index=False)
    responses = read_responses(tmp_path / "test.xlsx", ItemBank(1, [0, 0], 0))
    np.testing.assert_equal(responses.to_numpy(), [[0, 1], [1, np.nan]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,Q1,Q9\nAn,1,0", "column 'Q9'.*no item"),
        ("id,Q1\nAn,1\nBo,2", "row 3, column 'Q1'.*1, 0 or a blank"),
        ("id,Q1\nAn,#N/A", "row 2, column 'Q1'"),
        ("id,Q1\nAn,1\nAn,0", "row 3, column 'id'"),
        ("id,X\nAn,1", "such as 'Q1'.*'id', 'X'"),
    ],
)
def test_faults_in_responses_are_located(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_responses(saved(text), BANK)
