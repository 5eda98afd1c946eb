"""--fill: a teacher's export comes back with one column filled, and every other byte as it was."""

import os
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, holds_at, posix_only, write

from tournament import TournamentError
from tournament.reports.grading.filling import Filling
from tournament.reports.grading.grade import Grade
from tournament.reports.grading.scale import Scale
from tournament.submissions.sources import new_student

GRADEBOOKS = DATA / "gradebooks"
OUT_OF_TEN = Scale.parse("0:0,50:10")
SIMPLE = "Name,ID,Pig\nAnn Ash,101,\n"


def grade(name, id, points="7.50"):
    if points is None:
        return Grade("missing", new_student(name, id))
    return Grade("ranked", new_student(name, id), name, points=Decimal(points))


def filled(data, *grades, column=None):
    Path("in.csv").write_bytes(data)
    Filling(Path("in.csv"), column, Path("out.csv")).write(grades, OUT_OF_TEN)
    assert Path("in.csv").read_bytes() == data
    return Path("out.csv").read_bytes()


@pytest.mark.parametrize(
    ("file", "student", "before", "after"),
    [
        ("canvas.csv", ("cedarcy", "40103"), "ccedar,A,", "ccedar,A,7.50"),
        ("brightspace.csv", ("Bo Birch", "51002"), "bb@example.edu,,#", "bb@example.edu,7.50,#"),
        (
            "moodle.csv",
            ("Bo Birch", "7102"),
            'bb@example.edu,"Submitted for grading",',
            'bb@example.edu,"Submitted for grading",7.50',
        ),
        (
            "moodle-german.csv",
            ("Zoë Müller", "7103"),
            "zm@example.edu,x,",
            'zm@example.edu,x,"7,50"',
        ),
    ],
)
def test_each_systems_export_needs_no_column_named(file, student, before, after):
    export = (GRADEBOOKS / file).read_bytes()

    result = filled(export, grade(*student))

    assert result != export
    assert result == export.replace(before.encode(), after.encode())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('"Name","Pig"\n"Ann Ash",""', '"Name","Pig"\n"Ann Ash","7.50"'),
        ("Name,ID,Quiz,Pig\nAnn Ash,101\n", "Name,ID,Quiz,Pig\nAnn Ash,101,,7.50\n"),
        ("Name,Pig\nAnn Ash,-\r\n\x1a", "Name,Pig\nAnn Ash,7.50\r\n\x1a"),
        ("Name;Pig\nAnn Ash;", "Name;Pig\nAnn Ash;7,50"),
        ("Name;Quiz;Pig\nAnn Ash;1.5;", "Name;Quiz;Pig\nAnn Ash;1.5;7.50"),
        ("Name\tXP\tPig\nAnn Ash\t1,000\t", "Name\tXP\tPig\nAnn Ash\t1,000\t7.50"),
        (
            "Name|A|B|Pig\nAnn Ash|1.1|1.2|\nBo|||2,5",
            "Name|A|B|Pig\nAnn Ash|1.1|1.2|7,50\nBo|||2,5",
        ),
        ("ID,Pig\n101,\n102,\n101,", "ID,Pig\n101,7.50\n102,\n101,7.50"),
    ],
)
def test_a_cell_is_written_as_the_file_would_write_it(before, after):
    assert filled(before.encode(), grade("Ann Ash", "101"), column="pig") == after.encode()


@given(
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32"]),
    above=st.sampled_from([[], ["Autumn term", ""]]),
    comments=st.lists(
        st.sampled_from(["", ' "a,;\tb"', '"""x"","', '5" disk', '"two\nlines"', '"a"b', "€"]),
        min_size=3,
        max_size=3,
    ),
    order=st.permutations([0, 1, 2]),
)
def test_no_other_byte_changes(separator, ending, encoding, above, comments, order):
    students = [("Zoë Müller", "101", "1.25"), ("Wei Li", "102", "2.50"), ("Wei Li", "103", "3.75")]

    def export(has_points):
        rows = [["Comment", "Name", "Pig", "ID", "Quiz"]]
        for comment, place in zip(comments, order, strict=True):
            name, id, points = students[place]
            rows.append([comment, f'"{name}"', points if has_points else "", f" {id}", "4.5"])
        return ending.join([*above, *map(separator.join, rows)]).encode(encoding)

    grades = [grade(*student) for student in students]
    assert filled(export(False), *grades, column="Pig") == export(True)


@pytest.mark.parametrize(
    ("rows", "students", "said"),
    [
        ("Wei Li,\nWei Li,2", [("Wei Li", "7")], "line 3 (Wei Li) or line 4 (Wei Li)"),
        ("Wei Li,", [("Wei Li", "7"), ("Li, Wei", "8")], "Li, Wei (8, 7.50 points) is not filled"),
        ("Wei Li,", [("Wei Li", "7"), ("Wei Li", "8", None)], "Wei Li (7, 7.50 points) is not"),
        ("Wei Li,7\nBo Birch,8", [("birchbo", "7")], "line 3 (Wei Li) or line 4 (Bo Birch)"),
        ("Wei Li,7", [("birchbo", "7")], "line 3 (Wei Li) may be theirs"),
        ("Wei Li,7", [("Wei Li", "8"), ("Cy Cedar", "9"), ("Di Elm", "10")], "line 3 (Wei Li)"),
        ("Wei Li,7", [("Bo Birch", "8")], "has no row for: Bo Birch (8, 7.50 points)"),
    ],
)
def test_a_row_that_is_in_doubt_is_left_empty(caplog, rows, students, said):
    export = f"Name,ID,Pig\nAnn Ash,101,\n{rows}\n"

    result = filled(export.encode(), grade("Ann Ash", "101"), *(grade(*each) for each in students))

    assert result.decode() == export.replace("101,", "101,7.50")
    assert said in caplog.text


def test_a_grade_that_is_there_is_kept_and_listed_if_it_differs(caplog):
    export = b'Name,Pig\nAnn Ash,0\nBo Birch,"7,5"\nCy Cedar,EX\n'
    grades = [grade(name, None) for name in ("Ann Ash", "Bo Birch", "Cy Cedar")]

    assert filled(export, *grades) == export
    assert caplog.messages == [
        "Ann Ash already has 0, which is kept. This run gives 7.50.",
        "Cy Cedar already has EX, which is kept. This run gives 7.50.",
    ]


def test_what_an_earlier_output_held_is_kept(caplog):
    by_hand = b"Name,ID,Pig\nAnn Ash,101,9\n"
    Path("out.csv").write_bytes(by_hand)

    first = filled(SIMPLE.encode(), grade("Ann Ash", "101"))
    filled(SIMPLE.encode(), grade("Ann Ash", "101"))
    filled(SIMPLE.encode(), grade("Ann Ash", "101", "8.00"))

    kept = {path.name: path.read_bytes() for path in Path().glob("out-*")}
    assert kept == {"out-earlier-1.csv": by_hand, "out-earlier-2.csv": first}
    assert "kept in out-earlier-1.csv" in caplog.text


def test_a_match_by_name_alone_is_pointed_out(caplog):
    caplog.set_level("INFO", "tournament")

    assert filled(SIMPLE.encode(), grade("ashann", "555")).endswith(b"101,7.50\n")
    assert "Matched by name alone" in caplog.text


def test_a_column_with_another_maximum_gets_a_warning(caplog):
    filled((GRADEBOOKS / "moodle.csv").read_bytes(), grade("Bo Birch", "7102"))

    assert caplog.messages == ["'Grade' is out of 100.00, but --scale goes up to 10."]


def test_another_classs_gradebook_is_refused():
    with pytest.raises(TournamentError, match="nothing is written"):
        filled(SIMPLE.encode(), grade("Bo Birch", "102"))
    assert not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("export", "options", "expected"),
    [
        (SIMPLE, "--column Pog", "no column 'Pog'. Did you mean 'Pig'?"),
        (SIMPLE, "--column id", "holds names or ids"),
        ("Name,Pig 2 (55)\nAnn Ash,", "--column Pig", "no column 'Pig'"),
        ("Name,Pig (55),Pig (56)\nAnn Ash,,", "--column Pig", "'Pig (55)' and 'Pig (56)'"),
        ("Name,Pig,Quiz\nAnn Ash,8,", "", "--column: 'Pig' or 'Quiz'"),
        ("Name,Pig,Total,Saved\nAnn Ash,-,-,1767", "", "say which column"),
        ("Name,ID\nAnn Ash,101", "", "no column seems"),
        ('Name,Comment,Pig\nAnn Ash,"oh,\nBo Birch,,\n', "", "on line 2 is never closed"),
        ("PK\x03\x04", "", "workbook"),
        ("", "", "no row of headings"),
        (SIMPLE, "--fill gone.csv", "cannot read gone.csv"),
        (SIMPLE, "--output ./in.csv", "is the file that --fill reads"),
    ],
)
def test_bad_input_is_refused_before_any_run_is_read(refused, export, options, expected):
    write("in.csv", export)
    usual = ["--scale", "0:0,50:10", "--fill", "in.csv", "--output", "out.csv"]

    assert expected in refused("grades", *usual, *options.split())
    assert os.listdir() == ["in.csv"]
    assert Path("in.csv").read_bytes() == export.encode()


@posix_only
@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(("fill", "output"), [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_the_input_is_known_through_a_link(refused, link, fill, output):
    link(write("a.csv", SIMPLE), "b.csv")

    error = refused("grades", "--scale", "0:0,50:10", "--fill", fill, "--output", output)

    assert "is the file that --fill reads" in error


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--fill in.csv --output out.csv", "Add --scale"),
        ("--fill in.csv --scale 0:0,50:10", "with --output"),
        ("--output out.csv", "go with --fill"),
        ("--scale 0:0,50:10 --output out.csv", "--format csv > grades.csv"),
        ("--column Pig", "go with --fill"),
    ],
)
def test_options_that_need_another(refused, options, expected):
    assert expected in refused("grades", *options.split())


def test_files_named_after_students_fill_a_gradebook_without_a_roster(cli):
    write("class/ann_ash.py", holds_at(20))
    write("class/bb_7.py", "def should_roll(my_score): ...")
    write("in.csv", "Name,Username,Pig\nBo Birch,bb_7,\nAnn Ash,aa1,\nDi Elm,de2,\n")
    write("tournament.toml", 'scale = "0:0,50:10"\noutput = "for-report.html"')
    cli("run", "class", "--baseline", "hold-at-20", "--exact")

    result = cli("grades", "--fill", "in.csv", "--output", "out.csv")

    lines = Path("out.csv").read_text().splitlines()
    assert lines[1:] == ["Bo Birch,bb_7,0.00", "Ann Ash,aa1,9.20", "Di Elm,de2,"]  # 46.01%
    assert "Left empty: Di Elm" in result.err
    assert cli("grades").out == result.out


@pytest.mark.parametrize("code", [holds_at(5), "1/0"], ids=["ranked", "rejected"])
def test_moodles_number_does_not_choose_between_namesakes_in_a_gradebook(cli, code):
    write("class/Wei Li_102_assignsubmission_file/pig.py", code)
    write("class/Bo Birch_7_assignsubmission_file/pig.py", holds_at(6))
    write("in.csv", "Name,ID number,Pig\nWei Li,101,\nWei Li,102,\nBo Birch,103,\n")
    cli("run", "class", "--goal", 12, "--exact")

    result = cli("grades", "--scale", "0:1", "--fill", "in.csv", "--output", "out.csv")

    assert Path("out.csv").read_text().endswith("Wei Li,101,\nWei Li,102,\nBo Birch,103,1.00\n")
    assert "line 2 (Wei Li) or line 3 (Wei Li) may be theirs" in result.err
