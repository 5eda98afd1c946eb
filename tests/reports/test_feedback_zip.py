"""`report --each pages.zip`."""

import zipfile
from pathlib import Path

import pytest
from support import DATA, holds_at, write

SHORT = ["--goal", 20, "--exact", "--baseline", "hold-at-20"]
ROSTER = "name,id\nAnn Ash,101\nBo Birch,102\nCy Cedar,103"


def pages_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize(
    ("anns", "bos"),
    [
        ("ashann_LATE_101_9001_", "birchbo_102_9002_"),
        ("Ann Ash_7101_assignsubmission_file/", "Bo Birch_7102_assignsubmission_file/"),
    ],
)
def test_each_page_is_named_as_its_submission_was(cli, anns, bos):
    write(f"submissions/{anns}strategy.py", holds_at(5))
    write(f"submissions/{bos}strategy.py", "def should_roll(my_score): ...")
    cli("run", "submissions", "--roster", write("r.csv", ROSTER), *SHORT)

    result = cli("report", "--each", "pages.zip")

    pages = pages_in("pages.zip")
    assert list(pages) == [f"{anns}Ann Ash.html", f"{bos}Bo Birch.html"]
    assert "How your strategy did" in pages[f"{anns}Ann Ash.html"]
    assert "my_score" in pages[f"{bos}Bo Birch.html"]
    assert result.messages == ["Wrote 2 private pages in pages.zip"]


def test_a_zip_is_replaced_only_if_no_result_is_lost(cli, refused):
    write("submissions/ashann_101_9001_strategy.py", holds_at(5))
    write("late/birchbo_LATE_102_9002_strategy.py", holds_at(6))
    options = ["--roster", write("r.csv", ROSTER), *SHORT]
    cli("run", "submissions", *options)
    cli("report", "--each", "pages.zip")
    before = pages_in("pages.zip")
    cli("run", "late", *options)

    assert "such as Ann Ash.html" in refused("report", "--each", "pages.zip", status=1)
    assert pages_in("pages.zip") == before

    write("late/ashann_LATE_101_9003_strategy.py", holds_at(7))
    cli("run", "late", *options)
    cli("report", "--each", "pages.zip")
    assert "ashann_LATE_101_9003_Ann Ash.html" in pages_in("pages.zip")


@pytest.mark.parametrize(
    "content", [(DATA / "classes/canvas.zip").read_bytes(), b""], ids=["download", "empty"]
)
def test_another_file_is_never_replaced(refused, content):
    Path("a.zip").write_bytes(content)

    assert "not a zip that --each wrote" in refused(
        "report", DATA / "students", "--each", "a.zip", status=1
    )
    assert Path("a.zip").read_bytes() == content


def test_an_older_run_has_plain_names_and_says_so(cli):
    assert "one by one" in cli("report", DATA / "format-1", "--each", "pages.ZIP").err
    assert set(pages_in("pages.ZIP")) == {"bold.html", "dicey.html", "zoë.html"}
