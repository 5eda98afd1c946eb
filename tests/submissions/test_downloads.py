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


def handed_in(*paths, root="download.zip"):
    return recognise([File(path, Path(path), Path()) for path in paths], root)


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


def test_a_new_system_needs_only_an_entry(monkeypatch):
    toy = CourseSystem("Toy", r"(?P<id>\d+) - (?P<name>[^/]+)/(?P<file>.*)")
    monkeypatch.setattr(downloads, "SYSTEMS", (toy, *downloads.SYSTEMS))
    assert whose("7 - Ann Ash/pig.py") == [("Ann Ash", "7", "pig.py")]
