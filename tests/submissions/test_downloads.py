"""Whose each file in a download is, going by its path."""

from pathlib import Path

import pytest
from support import write

from tournament.submissions import downloads
from tournament.submissions.courses.system import CourseSystem
from tournament.submissions.downloads import recognise
from tournament.submissions.unpacking import File
from tournament.support.errors import TournamentError

METADATA = "assignment_5_export/submission_metadata.yml"
UUID = "3f2a9c1e-7b44-4d0a-9e55-0c1d2e3f4a5b"


def handed_in(*paths, root="download.zip"):
    found = recognise([File(path, Path(path), Path()) for path in paths], root)
    return [item for download in found for item in download.work]


def whose(*paths, root="download.zip"):
    """The student's name, their id and their own name for it, for each file that is recognised."""
    items = handed_in(*paths, root=root)
    return [(item.student.name, item.student.id, item.likely_name) for item in items]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("ashann_101_9001_pig.py", ("ashann", "101", "pig.py")),
        ("ashann_101_9001_pig-2.py", ("ashann", "101", "pig.py")),
        ("ashann_101_link.html", ("ashann", "101", "link.html")),
        ("birchbo_LATE_102_9002_pig.py", ("birchbo", "102", "pig.py")),
        ("anon_101_9001_pig.py", ("anon-101", "101", "pig.py")),
        ("LATE_anon_102_9002_pig.py", ("anon-102", "102", "pig.py")),
        ("anon_k3XpQ_88001201_pig.py", ("anon-k3XpQ", "k3XpQ", "pig.py")),
        ("LATE_anon_07Xp2_88001201_pig.py", ("anon-07Xp2", "07Xp2", "pig.py")),
        ("oak_207_8010_lim-1.v2.json", ("oak", "207", "lim.v2.json")),
        ("oak_207_8010_lim.v2-7.json", ("oak", "207", "lim.v2.json")),
        ("oak_207_8010_LIMITS-1", ("oak", "207", "LIMITS")),
        (f"oak_207_8010_lim-{UUID}.v2.json", ("oak", "207", "lim.v2.json")),
        (f"oak_207_8010_hold-20-{UUID}.py", ("oak", "207", "hold-20.py")),
        ("oak_207_8010_work.zip/lim-1.py", ("oak", "207", "work.zip/lim-1.py")),
        ("Default group_assignsubmission_file/pig.py", ("Default group", None, "pig.py")),
        ("Team_2_31_assignsubmission_file/pig.py", ("Team_2", "31", "pig.py")),
        ("51-91 - Ann Ash - Mar 1, 2026 905 PM/a/pig.py", ("Ann Ash", "51", "a/pig.py")),
        ("51-91 - Ann Ash - Mar 1, 2026 905 PM - a - b.py", ("Ann Ash", "51", "a - b.py")),
        ("51-91 - Ann Ash - Fir - 1 mars 2026 2105/pig.py", ("Ann Ash - Fir", "51", "pig.py")),
        ("pig-submissions (1)/pig-aash/pig.py", ("aash", "aash", "pig.py")),
        ("pig-submissions(2).zip/pig-submissions/pig-aash/pig.py", ("aash", "aash", "pig.py")),
        ("pig-submissions 2/pig-aash/pig.py", ("aash", "aash", "pig.py")),
        ("Ann Ash_1_assignsubmission_file_/pig-2.py", ("Ann Ash", "1", "pig-2.py")),
        ("李明_2_assignsubmission_file/src/pig.py", ("李明", "2", "src/pig.py")),
        ("Zoe\u0308_3_assignsubmission_file_pig.py", ("Zoë", "3", "pig.py")),
        ("Lab_3_bbirch_attempt_2026-03-02-10-00-00_pig.py", ("bbirch", "bbirch", "pig.py")),
        ("pig-lab-submissions/pig-lab-ann-ash/src/pig.py", ("ann-ash", "ann-ash", "src/pig.py")),
    ],
)
def test_a_path_tells_the_student_and_their_name_for_the_file(path, expected):
    assert whose(path) == [expected]


@pytest.mark.parametrize(
    ("path", "is_late"),
    [
        ("birchbo_102_9002_pig.py", False),
        ("birchbo_LATE_102_9002_pig.py", True),
        ("LATE_anon_102_9002_pig.py", True),
    ],
)
def test_canvas_marks_late_work(path, is_late):
    [item] = handed_in(path)
    assert item.student.late is is_late


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("ann_1_9999_pig.py", "ann_1_10000_pig.py"),
        ("1-9 - A - Mar 1, 2026 1205 AM/a.py", "1-9 - A - Mar 1, 2026 105 AM/a.py"),
        ("1-9 - A - Mar 1, 2026 1105 AM/a.py", "1-9 - A - Mar 1, 2026 1205 PM/a.py"),
        ("1-9 - A - Mar 1, 2026 1205 PM/a.py", "1-9 - A - Mar 1, 2026 105 PM/a.py"),
        ("1-9 - A - Mar 9, 2026 905 PM/a.py", "1-9 - A - Mar 10, 2026 905 AM/a.py"),
        ("1-9 - A - Dec 31, 2026 905 PM/a.py", "1-9 - A - Apr 1, 2027 905 PM/a.py"),
        ("1-9 - A - 31 March 2026 21_05/a.py", "1-9 - A - 01 April, 2026 9:05 a.m./a.py"),
        ("Pig_ann_attempt_2026-03-01-23-00-00_a.py", "Pig_ann_attempt_2026-03-02-10-00-00_a.py"),
    ],
)
def test_a_newer_file_has_a_higher_order(older, newer):
    first, second = handed_in(older, newer)
    assert first.order < second.order


def test_a_key_is_the_students_alone_and_is_the_same_every_time():
    paths = ["lina_101_9001_a.py", "lina_LATE_101_9005_b.py", "lina_102_9002_a.py"]
    first, again, namesake = (item.student.key for item in handed_in(*paths))
    assert first == again != namesake
    assert first == "aa3a9ec63a8f2f67"


@pytest.mark.parametrize(
    "paths",
    [
        pytest.param(["hold_10_25_v2.py", "hold_15_25_v2.py"], id="short numbers"),
        pytest.param(["ann_1_9001_a.py", "bo_1_9002_a.py"], id="two names with one id"),
        pytest.param(["hw_3_2026_plain/ann.py", "hw_3_2026_plain/bo.py"], id="a dated folder"),
        pytest.param(["pig_1_2026_old.py", "ann.py", "bo.py"], id="one among others"),
        pytest.param(["ann_1_2_a.py", "bo_2_3_a.py", "cy.py", "di.py"], id="a few, all short"),
        pytest.param(["pig_2026_0301_v1.py", "pig_2026_0302_v2.py"], id="dates"),
        pytest.param(["pig_2026_1101_v1.py", "pig_2026_1102_v2.py"], id="dates with no zeros"),
        pytest.param(["ann_20260301_1200_a.py", "bo_20260302_1300_a.py"], id="dates and times"),
        pytest.param(["ann_1_20260301_a.py", "bo_2_20260302_a.py"], id="versions and dates"),
        pytest.param(["ann_03_01_a.py", "bo_04_02_a.py"], id="months and days"),
        pytest.param(["sim_20_1000_a.py", "sim_25_50000_a.py"], id="round numbers"),
        pytest.param(["Pig_7_1234_a.py", "Pig_7_1235_b.py"], id="capitals"),
        pytest.param(["cs_101_2026_a/ann.py", "ma_102_2026_a/bo.py"], id="two courses"),
        pytest.param(["cs_101_4410_a/ann.py", "cs_101_4410_a/bo.py"], id="a numbered folder"),
        pytest.param(["canon_final_8123_a.py"], id="not quite anonymous"),
        pytest.param(["submission_1/a.py"], id="no metadata"),
    ],
)
def test_ordinary_names_are_not_taken_for_a_download(paths):
    assert whose(*paths) == []


@pytest.mark.parametrize(
    "paths",
    [
        pytest.param(["ann_1_2_a.py", "bo_2_3_a.py"], id="short numbers"),
        pytest.param(["ann_1_9001_a.py", "bo_2_9002_a.py", "x.py", "y.py"], id="among others"),
    ],
)
def test_several_names_need_only_one_more_sign_of_canvas(paths):
    assert whose(*paths) == [("ann", "1", "a.py"), ("bo", "2", "a.py")]


@pytest.mark.parametrize("folder", ["pig-submissions", "cs_101_2026_pig", "pig_2026_03_01"])
@pytest.mark.parametrize(
    "paths",
    [
        ["ann_102_9002_pig.py", "bo_103_9003_pig.py"],
        ["pig-submissions/pig-ann/pig.py", "pig-submissions/pig-bo/pig.py"],
    ],
)
def test_the_name_of_the_teachers_own_folder_is_no_student(folder, paths):
    within = [f"{folder}/{path}" for path in ["", *paths]]
    assert [name for name, _, _ in whose(*within, root=f"{folder}.zip")] == ["ann", "bo"]


def test_the_teachers_file_beside_a_class_is_no_students():
    paths = "ann_1_9001_a.py", "bo_2_9002_a.py", "hold_20_25_v2.py"
    assert [name for name, _, _ in whose(*paths)] == ["ann", "bo"]


LAYOUTS = [
    "{name}_10{n}_900{n}_{file}",
    "{name}_10{n}_900{n}_work.zip/{file}",
    "{name}_10{n}_assignsubmission_file/{file}",
    "{name}_10{n}_assignsubmission_file_{file}",
    "10{n}-91 - {name} - Mar 1, 2026 905 PM/{file}",
    "10{n}-91 - {name} - Mar 1, 2026 905 PM - {file}",
    "Pig_{name}_attempt_2026-03-01-10-00-00_{file}",
    "pig-submissions/pig-{name}/{file}",
]


@pytest.mark.parametrize("outer", LAYOUTS)
def test_the_outermost_pattern_decides(outer):
    for layout in LAYOUTS:
        inner = layout.format(name="cy", n=3, file="pig.py")
        if "/" in inner and "/{file}" not in outer:
            inner = f"all.zip/{inner}"
        paths = outer.format(name="ann", n=1, file=inner), outer.format(name="bo", n=2, file="a.py")
        found = [(name, file.removeprefix("work.zip/")) for name, _, file in whose(*paths)]
        assert found == [("ann", inner), ("bo", "a.py")]


@pytest.mark.parametrize(
    "prefix",
    [
        "birchbo_LATE_102_9002_",
        "Ann Ash_7101_assignsubmission_file/",
        "Ann Ash_7101_assignsubmission_file_",
        "51-91 - Ann Ash - Mar 1, 2026 905 PM/",
        "51-91 - Ann Ash - Mar 1, 2026 905 PM - ",
    ],
)
def test_feedback_starts_as_the_submission_did(prefix):
    [item] = handed_in(f"week 3/{prefix}pig.py")
    assert item.student.feedback_prefix == prefix


@pytest.mark.parametrize(
    ("when", "time"),
    [
        ("1 févr. 2026 21h05", "2026-02-01-21-05"),
        ("14 juil. 2026 905", "2026-07-14-09-05"),
        ("2 de dez de 2026 2105", "2026-12-02-21-05"),
        ("3 ene. 2026 905 p. m.", "2026-01-03-21-05"),
        ("1. März 2026 2105", "2026-03-01-21-05"),
        ("Sept 9, 2026 1205\u202fAM", "2026-09-09-00-05"),
    ],
)
def test_brightspaces_times_in_other_languages(when, time):
    [item] = handed_in(f"1-9 - A - {when}/a.py")
    assert item.order == time


def test_no_attempt_is_the_latest_if_a_time_cannot_be_read():
    """The second is Finnish for November."""
    paths = "1-9 - A - 1 mars 2026 2105/a.py", "1-9 - A - 2 marrask. 2026 2105/a.py"
    assert [item.order for item in handed_in(*paths)] == ["", ""]


def test_blackboards_assignment_is_what_everyone_has_in_common():
    paths = [f"Lab_3_{user}_attempt_2026-03-01-10-00-00_pig.py" for user in ("a_ash", "bbirch")]
    assert whose(*paths) == [("a_ash", "a_ash", "pig.py"), ("bbirch", "bbirch", "pig.py")]


def test_blackboards_receipt_keeps_a_prefix_that_all_user_names_share():
    receipt = write("Pig_s_10_attempt_2026-03-01-10-00-00.txt", "Name: Ann Ash (s_10)\nPig")
    work = "Pig_s_15_attempt_2026-03-01-10-00-00_pig.py"
    assert whose(receipt, work) == [("s_10", "s_10", ""), ("s_15", "s_15", "pig.py")]


def test_gradescope_names_each_member_of_a_group_and_whoever_has_no_files():
    write(
        METADATA,
        """
        submission_71:
          :submitters:
          - :name: Ann Ash
            :sid: '007'
          - {":name": Bo Birch, ":sid": 8}
        submission_72:
          :submitters:
          - :name: Cy Cedar
        """,
    )
    assert whose(METADATA, "assignment_5_export/submission_71/pig.py") == [
        ("Ann Ash", "007", "pig.py"),
        ("Bo Birch", "8", "pig.py"),
        ("Cy Cedar", None, ""),
    ]


def test_gradescope_namesakes_without_ids_stay_two():
    write(
        METADATA,
        """
        submission_1: {':submitters': [{':name': Wei, ':sid': ~, ':email': w@example.org}]}
        submission_2: {':submitters': [{':name': Wei, ':sid': ~}]}
        """,
    )
    paths = [f"assignment_5_export/submission_{number}/pig.py" for number in (1, 2)]
    assert whose(METADATA, *paths) == [
        ("Wei", "w@example.org", "pig.py"),
        ("Wei", "submission_2", "pig.py"),
    ]


def test_a_gradescope_export_needs_its_names():
    work = "assignment_5_export/submission_71/pig.py"
    with pytest.raises(TournamentError, match=r"lacks submission_metadata\.yml"):
        whose(work)
    with pytest.raises(TournamentError, match="should list its :submitters:"):
        whose(write(METADATA, "submission_71: {}"), work)


def test_a_few_aliases_are_read():
    write(METADATA, "submission_1: {':submitters': [{':name': &1 Wei}], ':history': [*1, *1]}")
    assert whose(METADATA, "assignment_5_export/submission_1/a.py") == [("Wei", None, "a.py")]


TENFOLD = [f"x{n}: &a{n} [{', '.join(10 * [f'*a{n - 1}'])}]" for n in range(1, 30)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param("\n".join(["x0: &a0 x", *TENFOLD]), "its aliases would", id="nested aliases"),
        pytest.param("x: &a [*a]", "nested too deeply", id="an alias of itself"),
        pytest.param("x: " + 100_000 * "- ", "cannot be read", id="no YAML"),
        pytest.param(100_000 * "- ", "nested too deeply", id="deep"),
        pytest.param("", "it is empty", id="empty"),
    ],
)
def test_metadata_that_is_no_export_is_refused(text, cause):
    with pytest.raises(TournamentError, match=cause):
        whose(write(METADATA, text), "assignment_5_export/submission_1/a.py")


def test_a_new_system_needs_only_an_entry(monkeypatch):
    toy = CourseSystem("Toy", r"(?P<id>\d+) - (?P<name>[^/]+)/(?P<file>.*)")
    monkeypatch.setattr(downloads, "SYSTEMS", (toy, *downloads.SYSTEMS))
    assert whose("7 - Ann Ash/pig.py") == [("Ann Ash", "7", "pig.py")]
