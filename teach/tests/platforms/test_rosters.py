"""Who is who on each platform's roster, and which column an upload fills."""

import csv
import io
from datetime import datetime, timedelta

import pandas as pd
import pytest
from classroom import answered, grade, hand_in, page, set_mark, table

from bayeslab._command.cli import main
from bayeslab_teach.platforms import read_roster
from bayeslab_teach.platforms.roster import FinalScore
from bayeslab_teach.submissions.delivery import Sender

CANVAS = """Student,ID,SIS Login ID,Section,Notes,Tiny proposal (11),HW 4 (12),Current Score
    Points Possible,,,,,7.00,7.00,(read only)
"Lee, Ada",101,ada,A,shy,5.00,,90
"Li, Wei",102,wli,A,,6.00,,80
"Li, Wei",103,wli2,B,,6.00,,80
"""
WORKSHEET = "Identifier,{},Grade,Maximum Grade,Last modified (grade),Feedback comments\n"


def worksheet(heading, *cells):
    rows = [f"Participant {7 + n},{cell},,7.00,-,\n" for n, cell in enumerate(cells)]
    return WORKSHEET.format(heading) + "".join(rows)


@pytest.fixture
def roster(tmp_path):
    return lambda text: read_roster(hand_in(tmp_path, {"roster.csv": text}) / "roster.csv")


def upload_for(roster, senders, title=""):
    scores = {
        one: FinalScore(4.5) for sender in senders for one in roster.people_for(sender, "tiny")
    }
    return list(csv.reader(io.StringIO(roster.upload(roster.column(title), scores).decode())))


def on_moodle(name, number):
    return Sender(f"{name}_{number}", "moodle", str(number), name)


@pytest.mark.parametrize(
    ("title", "expected"),
    [("hw 4", "HW 4 (12)"), ("HW 4 (12)", "HW 4 (12)"), ("Old title (12)", "HW 4 (12)"), ("HW 4 (99)", "HW 4 (12)"), ("tiny", None), ("HW", None), ("Notes", None)],
)  # fmt: skip
def test_a_column_is_found_by_its_whole_title_or_its_number(roster, title, expected):
    if expected:
        assert roster(CANVAS).column(title).title == expected
    else:
        with pytest.raises(ValueError, match=r"--column: 'Tiny proposal \(11\)', 'HW 4 \(12\)'"):
            roster(CANVAS).column(title)


def test_two_columns_of_one_title(roster):
    twins = roster(CANVAS.replace("Tiny proposal", "HW 4"))
    assert twins.column("HW 4 (11)").place == 5
    with pytest.raises(ValueError, match="several columns"):
        twins.column("HW 4")


def test_canvas_with_separate_names(roster):
    text = "LastName,FirstName,ID,Section,tiny (1)\n    Points Possible,,,,7.00\nLee,Ada,101,A,\nLi,Bo,102,A,\nOz,Cy,103,A,"
    senders = [Sender("x_101", "canvas", "101", "x"), Sender("Bo Li")]
    assert upload_for(roster(text), senders, "tiny")[2:] == [
        ["Lee", "Ada", "101", "A", "4.50"],
        ["Li", "Bo", "102", "A", "4.50"],
    ]


def test_a_name_that_two_people_share_fits_neither_and_notes_are_not_sent_back(roster):
    rows = upload_for(roster(CANVAS), [Sender("Wei Li"), Sender("wli2")], "HW 4")
    assert rows[2:] == [["Li, Wei", "103", "wli2", "B", "4.50"]]


def test_an_export_that_was_saved_again(roster, tmp_path):
    expected, frame = roster(CANVAS).people, pd.read_csv(io.StringIO(CANVAS), dtype=str)
    frame.to_excel(tmp_path / "export.xlsx", index=False)
    assert read_roster(tmp_path / "export.xlsx").people == expected
    assert roster("Stats 101\n\n" + frame.to_csv(sep=";", index=False)).people == expected


@pytest.mark.parametrize(
    ("text", "senders", "numbers"),
    [
        (worksheet("Status", "Submitted", "Submitted"), [on_moodle("Participant", 8)], [8]),
        (worksheet("Full name", "Ada", "Bo"), [on_moodle("Participant", 7)], [7]),
        (worksheet("Full name", "Ada", "Bo"), [on_moodle("Bo", 7)], []),
        (worksheet("Status", "Submitted"), [on_moodle("Ada", 7)], []),
        (worksheet("Full name,Group", "Ada,Red", "Bo,Blue team", "Cy,Blue team"), [on_moodle("Blue team", 7)], [8, 9]),
        (worksheet("Full name,Group", "Ada,Red", "Bo,Blue"), [on_moodle("Blue-Bo", 8)], [8]),
    ],
    ids=["anonymous", "names revealed", "another worksheet", "another anonymous one", "a group", "a group in older versions"],
)  # fmt: skip
def test_moodles_participants(roster, text, senders, numbers):
    header, *rows = upload_for(roster(text), senders)
    assert [row[0] for row in rows] == [f"Participant {number}" for number in numbers]
    assert all(row[header.index("Grade")] == "4.50" for row in rows)


def run(course, *options):
    main(["grade", str(course), "tiny", *map(str, options)])
    return table(course / "grades/tiny-upload.csv")


def test_a_named_column_is_printed_and_outlasts_a_new_export(course, tmp_path, capsys):
    download = hand_in(tmp_path / "in", {"leeada_101_9_a.ipynb": answered(course)})
    hand_in(tmp_path, {"one.csv": CANVAS, "two.csv": CANVAS.replace("Tiny proposal", "tiny")})
    with pytest.raises(SystemExit, match="no column is called 'tiny'"):
        run(course, download, "--roster", tmp_path / "one.csv")
    for options in [
        ["--roster", tmp_path / "one.csv", "--column", "hw 4"],
        ["--roster", tmp_path / "two.csv"],
        [],
    ]:
        assert run(course, download, *options)["Lee, Ada"]["HW 4 (12)"] == "4.00"
        assert "for the column 'HW 4 (12)'" in capsys.readouterr().out


def test_marks_by_hand_make_a_pdf_final(course, tmp_path):
    files = {"leeada_LATE_101_1_a.pdf": "", "liwei_102_2_b.pdf": "", "liwei_103_3_c.pdf": ""}
    hand_in(tmp_path, {"roster.csv": CANVAS.replace("HW 4", "tiny")})

    def scores(*options):
        return {row["ID"]: row["tiny (12)"] for row in run(course, *options).values() if row["ID"]}

    assert scores(hand_in(tmp_path / "in", files), "--roster", tmp_path / "roster.csv") == {}
    set_mark(course, "tiny", "leeada_101", double=2, square=1, essay=3)
    set_mark(course, "tiny", "liwei_102", essay=2)
    assert scores(tmp_path / "in") == {"101": "6.00"}
    assert table(course / "grades/tiny.csv")["leeada_101"]["late"] == "yes"
    assert "6 out of 7" in page(course, "leeada_101") and "tests gave" not in page(
        course, "leeada_101"
    )
    main(["confirm", str(course), "tiny", "liwei_102"])
    assert scores() == {"101": "6.00", "102": "2.00"}
    with pytest.raises(SystemExit, match="such as 'leeada_101'"):
        main(["confirm", str(course), "tiny", "Lee, Ada"])
    assert scores(hand_in(tmp_path / "later", {"leeada_101_4_a.pdf": ""})) == {"102": "2.00"}
    assert table(course / "grades/tiny.csv")["leeada_101"]["status"] == "no notebook; check marks"
    scores(hand_in(tmp_path / "last", {"liwei_102_5_b.ipynb": answered(course)}))
    main(["confirm", str(course), "tiny", "liwei_102"])
    assert scores() == {"102": "6.00"}


def test_only_a_corrected_score_is_dated_for_moodle(course, tmp_path):
    files = {f"{who}_assignsubmission_file/a.ipynb": answered(course) for who in ["Ada_7", "Bo_8"]}
    hand_in(tmp_path, {"sheet.csv": worksheet("Full name", "Ada", "Bo")})
    run(course, hand_in(tmp_path / "in", files), "--roster", tmp_path / "sheet.csv")
    set_mark(course, "tiny", "Ada_7", double=1)
    ada, bo = (row["Last modified (grade)"] for row in run(course).values())
    age = datetime.now().astimezone() - datetime.fromisoformat(ada)
    assert bo == "-" and abs(age) < timedelta(minutes=5)
    assert run(course)["Participant 7"]["Last modified (grade)"] == ada


def test_a_moodle_group_has_one_row_and_everyone_in_the_upload(course, tmp_path):
    hand_in(tmp_path, {"sheet.csv": worksheet("Full name,Group", "Ada,Red", "Bo,Blue", "Cy,Blue")})
    download = hand_in(tmp_path / "in", {"Blue_7_assignsubmission_file/a.ipynb": answered(course)})
    rows = grade(course, download, "--roster", str(tmp_path / "sheet.csv"))
    assert {who: row["name"] for who, row in rows.items()} == {"Ada": "Ada", "Blue_7": "Bo; Cy"}
    assert list(table(course / "grades/tiny-upload.csv")) == ["Participant 8", "Participant 9"]


@pytest.mark.parametrize("label", ["Lee_Ada_HW2", "tiny - Ada Lee", "Adá Lée", "ada", "101"])
def test_the_names_that_a_file_may_have(roster, label):
    assert [person.id for person in roster(CANVAS).people_for(Sender(label), "tiny")] == ["101"]


def test_the_excused_and_those_with_two_submissions_are_left_out(course, tmp_path, capsys):
    hand_in(
        tmp_path, {"roster.csv": CANVAS.replace("HW 4", "tiny").replace("A,,6.00,", "A,,6.00,EX")}
    )
    files = {
        name: answered(course) for name in ["a_101_1_a.ipynb", "w_102_2_a.ipynb", "w_103_3_a.ipynb"]
    }
    run(course, hand_in(tmp_path / "in", files), "--roster", tmp_path / "roster.csv")
    upload = run(course, hand_in(tmp_path / "mail", {"Ada Lee.ipynb": answered(course)}))
    assert [row["ID"] for row in upload.values()] == ["", "103"]
    said = capsys.readouterr().out
    assert (
        "a_101: fits Lee, Ada, as other work does. Withdraw one" in said
        and "w_102: excused" in said
    )
