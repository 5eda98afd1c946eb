"""What a search makes of a folder or a zip, before any code is run."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest
from handing_in import (
    download,
    from_canvas,
    from_moodle,
    new_search,
    notebook,
    roster_of,
    search,
    zipped,
)
from support import CLASSES, HOLD_AT_20, write

from tournament.languages.registry import file_types
from tournament.submissions import zips
from tournament.submissions.file_types import FileType, FileTypes
from tournament.submissions.not_code import why_not_entered
from tournament.submissions.search import Search
from tournament.support.errors import TournamentError, UsageError

pytestmark = pytest.mark.usefixtures("with_two_languages")

JAVA = "class Bot { boolean shouldRoll(int turnTotal) { return true; } }"


def names_in(contents):
    return sorted(source.name for source in contents.sources)


def problems_in(contents):
    return {source.student.name: str(source.problem or "") for source in contents.sources}


def files_beside(source):
    return {path.name: path.read_text() for path in Path(source.path).parent.iterdir()}


def test_a_download_is_the_same_zipped_or_unpacked():
    def summary(contents):
        return [(s.student, s.name, s.sha256, s.order, s.problem) for s in contents.sources]

    shutil.unpack_archive(CLASSES / "canvas.zip", "submissions")
    assert summary(search("submissions")) == summary(search(CLASSES / "canvas.zip")) != []


@pytest.mark.parametrize("system", [from_canvas, from_moodle])
def test_each_student_has_their_own_files_under_their_own_names(system):
    ann, bo = {"pig.py": "a", "n.txt": "10"}, {"pig.py": "b", "n.txt": "25"}
    contents = search(download(system(ann=ann, bo=bo)))
    assert [files_beside(source) for source in contents.sources] == [ann, bo]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("open('n.txt')", {"n.txt": "new", "n-1.txt": "new", "n (2).txt": "old"}),
        ("open('n.txt'), open('n-1.txt')", {"n.txt": "old", "n-1.txt": "new"}),
    ],
)
def test_data_that_canvas_numbered_replaces_the_older_unless_the_code_names_both(code, expected):
    [source] = search(download(from_canvas(ann={"pig.py": code, "n.txt": "old", "n-1.txt": "new"}))).sources  # fmt: skip
    assert files_beside(source) == {"pig.py": code, **expected}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"pig.pdf": "%PDF"}, "it is a PDF. Hand in the .py or .java file itself."),
        ({"README.md": "Soon."}, "the submission has no Python or Java file. It has README.md."),
        ({"": ""}, "It has nothing."),
        ({f"{n}.txt": "" for n in range(7)}, "It has 0.txt, 1.txt, 2.txt, 3.txt, 4.txt and others."),
        ({"pig.zip": "no zip"}, "it cannot be unpacked"),
        ({"pig.ipynb": "{"}, "not a whole notebook"),
    ],
)  # fmt: skip
def test_a_student_with_no_code_has_a_source_that_says_why(files, cause):
    assert cause in problems_in(search(download(from_moodle(ann=files))))["ann"]


def test_other_things_beside_a_students_code_are_skipped_as_theirs():
    files = {"a.py": HOLD_AT_20, "essay.pdf": "%PDF", "README.md": "Hello"}
    contents = search(download(from_moodle(ann=files)))
    [source], [skipped] = contents.sources, contents.skipped
    assert skipped.file.endswith("essay.pdf") and skipped.owner == source.student.key


def test_only_files_of_the_wanted_name_count():
    path = download(from_moodle(ann={"pig.py": ""}, bo={"a.py": "", "b.py": ""}))
    contents = search(path, only="A.*")
    assert names_in(contents) == ["a", "ann"]
    assert problems_in(contents)["ann"].endswith("file wants A.*, but the submission has pig.py.")


def test_a_plain_folder_without_the_wanted_file_is_named():
    contents = search(download({"ann/pig.py": "", "bo/other.py": ""}), only="pig")
    assert [(file.file, str(file.why)) for file in contents.skipped] == [
        ("download.zip/bo", "it has no file named pig.")
    ]


def test_a_roster_makes_students_of_a_plain_folder():
    for path in ("1/ann_ash.py", "1/Ann Ash.pdf", "2/bo-birch/pig.py", "emailed.py"):
        write(f"class/{path}", "")
    contents = search("class", roster=roster_of("name,id\nBo Birch,1\nAnn Ash,2"))
    ann, bo, emailed = contents.sources
    assert (ann.student.name, bo.student.name, emailed.student) == ("Ann Ash", "Bo Birch", None)
    assert [file.owner for file in contents.skipped] == [ann.student.key]


def test_a_named_file_enters_whatever_its_ending_and_may_be_a_students():
    path = Path(write("ann_ash/pig.txt", HOLD_AT_20))
    source = new_search(roster=roster_of("name\nAnn Ash")).one_file(path, str(path))
    assert (source.name, source.text, source.student.name) == ("pig.txt", HOLD_AT_20, "Ann Ash")


def test_no_submission_vanishes_and_no_tools_folder_is_searched():
    missed = ["no ending", "wrong.txt", "_shy.py", "essay.docx", "inner.zip"]
    junk = ["__pycache__/x.py", "__MACOSX/a.py", ".git/x.py", "env/lib/x.py", "._a.py", "README.md"]
    for name in ["a.py", "damaged.ipynb", *missed, *junk]:
        write(f"class/{name}", HOLD_AT_20)
    write("class/env/pyvenv.cfg", "")
    write("class/driver.ipynb", notebook("import tournament"))
    contents = search("class")
    assert names_in(contents) == ["a", "damaged"]
    assert {Path(file.file).name for file in contents.skipped} == {*missed, "driver.ipynb"}


def test_a_virtual_environment_hides_only_itself():
    files = {"pig.py": "", "pyvenv.cfg": "", "bin/activate_this.py": ""}
    assert names_in(search(download(from_moodle(ann=files)))) == ["pig"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("pig.docx", "PK", "it is a document. Hand in the .py or .java file itself."),
        ("pig.pyc", "", "it is compiled Python. Hand in the .py or .java file itself."),
        ("Bot.class", "", "it is compiled Java. Hand in the .py or .java file itself."),
        ("link.html", "", "it is a link. Hand in the .py or .java file itself."),
        ("onlinetext.html", "<a href", "it is a link. Hand in the .py or .java file itself."),
        ("onlinetext.html", "<p>", "it is a web page, or text typed into one. Copy the code into a .py file."),
        ("pig.7z", "", "it is an archive, but not a .zip. Unpack it, or make it a .zip."),
        ("bot.js", "let a", "it is JavaScript, which is not supported. Write the strategy in Python or Java."),
        ("pig.ipynb.json", notebook("x"), "it is a notebook with the wrong ending. Rename it to end in .ipynb."),
        ("pig.txt", HOLD_AT_20, "it is Python, but its name does not end in .py. Rename it."),
        ("bot.txt", JAVA, "it is Java, but its name does not end in .java. Rename it."),
        ("mail.txt", f"Here it is:\n{HOLD_AT_20}", "it has code among other text. Copy the code into a .py file."),
        ("_pig.py", HOLD_AT_20, "its name starts with '_'. Rename it."),
        ("_limits.py", "N = 20", None),
        ("README.md", HOLD_AT_20, None),
        ("table.csv", "1,2", None),
    ],
)  # fmt: skip
def test_a_file_that_is_not_code_is_called_what_it_is(name, text, expected):
    why = why_not_entered(name, Path(write(name, text)), file_types())
    assert (why.text() if why else None) == expected


def test_what_the_compiler_left_is_not_mentioned():
    write("Bot.java", JAVA)
    assert why_not_entered("Bot.class", Path(write("Bot.class", "")), file_types()) is None


def test_a_new_language_needs_no_change_to_the_search():
    lua = FileType("Lua", (".lua",), "strategy.lua", re.compile("function should_roll"))
    for name in ("ann.LUA.txt", "bo.txt", "cy.js"):
        write(f"class/{name}", "function should_roll() end")
    with_lua = Search(file_types=FileTypes([*file_types().all, lua]), scratch_folder=Path)
    contents = with_lua.all_in(Path("class"), "class")
    assert names_in(contents) == ["ann"]
    assert [str(file.why) for file in contents.skipped] == [
        "it is Lua, but its name does not end in .lua. Rename it.",
        "it is JavaScript, which is not supported. Write the strategy in Python, Java or Lua.",
    ]


def nested(depth):
    return {"in.zip": zipped(nested(depth - 1))} if depth else {"pig.py": HOLD_AT_20}


def test_zips_within_zips_share_the_limits(monkeypatch):
    monkeypatch.setattr(zips, "MAX_ZIP_BYTES", 2**20)
    heavy = {"in.zip": zipped({"pig.py": HOLD_AT_20, "data": "0" * 600_000})}
    path = download(from_moodle(ann=nested(4), bo=nested(5), cy=heavy, di=heavy))
    problems = problems_in(search(path))
    assert problems["ann"] == problems["cy"] == ""
    assert "too deep" in problems["bo"] and "too large" in problems["di"]


def test_deep_folders_in_zips_within_zips_fail_only_their_own_student():
    folders = 90 * "a/"
    files = {f"{folders}pig.py": HOLD_AT_20}
    deeper = files
    for _ in range(4):
        deeper = {f"{folders}in.zip": zipped(deeper)}
    problems = problems_in(search(download(from_moodle(ann=files, bo=deeper))))
    assert problems == {"ann": "", "bo": "it lies more than 100 folders deep."}


def test_names_that_windows_forbids_lose_nobody():
    names = ["con", "final?", "final*", "Case", "case"]
    contents = search(download({f"{name}.py": name for name in names}))
    assert {source.name: source.text for source in contents.sources} == {n: n for n in names}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_zip_stays_in_its_scratch_folder_and_loses_nothing():
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name in ("../../up.py", "windows\\path.py", "twice.py", "twice.py", "__MACOSX/._up.py"):
            archive.writestr(name, HOLD_AT_20)
    contents = search("class.zip")
    assert names_in(contents) == ["path", "twice", "twice (2)", "up"]
    [scratch] = Path.cwd().resolve().glob(".scratch*")
    assert all(Path(source.path).is_relative_to(scratch) for source in contents.sources)


def test_a_member_in_an_unknown_compression_is_named_and_the_rest_are_read():
    data = bytearray(zipped({"big.py": HOLD_AT_20, "ann.py": HOLD_AT_20}))
    deflate64 = 9
    data[8] = data[data.index(b"PK\x01\x02") + 10] = deflate64  # In its header, and in the index.
    Path("class.zip").write_bytes(data)
    ann, big = search("class.zip").sources
    assert ann.text == HOLD_AT_20 and "compressed with deflate64" in str(big.problem)


def test_a_damaged_zip_is_refused():
    with pytest.raises(TournamentError, match=r"text\.zip cannot be unpacked") as refusal:
        search(write("text.zip", "not a zip"))
    assert not isinstance(refusal.value, UsageError)


def test_a_zip_that_is_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(zips, "MAX_ZIP_BYTES", 2**20)
    with pytest.raises(UsageError, match="1 MB once unpacked"):
        search(download({"a.py": "#" * 2**21}))
