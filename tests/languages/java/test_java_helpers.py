"""Which other files an entrant is compiled with."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from java_samples import holds_at
from support import write

from tournament.languages.java.classpath import Classpath
from tournament.languages.java.definition import definition_pattern
from tournament.languages.java.helpers import MAX_FILES, Helpers
from tournament.languages.java.messages.compiling import TooManyFiles
from tournament.messages.faults import Fault
from tournament.submissions.reading import read_file
from tournament.submissions.submission import Submission
from tournament.support.errors import UsageError

LIMIT = "class Limit { static int N = 25; }"


def helpers_of(path, classpath=(), own_folder=None, is_confined=False):
    source = replace(read_file(Path(path), path), root=str(Path("class").resolve()))
    if own_folder:
        submission = Submission(
            owner="ann",
            file=source.path,
            root=source.root,
            own_folder=str(Path(own_folder).resolve()),
        )
        source = replace(source, submission=submission)
    helpers = Helpers(Classpath(classpath), re.compile(definition_pattern(None)), is_confined)
    _, *needed = helpers.needed_by(source)
    return [file.path.relative_to(Path.cwd().resolve()).as_posix() for file in needed]


def test_helpers_bring_their_own_helpers():
    write("class/Ann.java", holds_at("Limit.N"))
    write("class/Limit.java", "class Limit { static int N = Deep.N; }")
    write("class/Deep.java", "class Deep { static int N = 25; }")
    write("class/Unused.java", "class Unused {}")
    assert helpers_of("class/Ann.java") == ["class/Limit.java", "class/Deep.java"]


def test_a_folder_of_its_own_comes_before_the_course():
    write("Limit.java", LIMIT)
    write("class/ann/Limit.java", LIMIT)
    write("class/ann/Ann.java", holds_at("Limit.N"))
    assert helpers_of("class/ann/Ann.java", classpath=["."]) == ["class/ann/Limit.java"]


def test_the_course_comes_before_a_shared_folder():
    write("Limit.java", LIMIT)
    write("class/Limit.java", LIMIT)
    write("class/Bo.java", holds_at("Limit.N"))
    write("class/Cy.java", holds_at(20))
    assert helpers_of("class/Bo.java", classpath=["."]) == ["Limit.java"]


def test_the_courses_compiled_class_comes_before_a_shared_folder():
    with zipfile.ZipFile("course.jar", "w") as jar:
        jar.writestr("Limit.class", "")
    write("class/Limit.java", LIMIT)
    write("class/Bo.java", holds_at("Limit.N"))
    write("class/Cy.java", holds_at(20))
    assert helpers_of("class/Bo.java", classpath=["course.jar"]) == []


def test_a_submission_is_searched_throughout():
    write("class/ann/bots/Ann.java", holds_at("Limit.N"))
    write("class/ann/tools/Limit-1.java", LIMIT)
    found = helpers_of("class/ann/bots/Ann.java", own_folder="class/ann")
    assert found == ["class/ann/tools/Limit-1.java"]


@pytest.mark.parametrize(
    ("limit", "other_file", "its_text"),
    [
        ("Limit.N", "class/ann/Limit.java", LIMIT),
        ("Limit.N", "class/Bo.java", holds_at(20) + LIMIT),
        ("Math.max(1, 2)", "class/Math.java", "class Math {}"),
        ("Math.max(1, 2)", "class/Math.java", holds_at(15, "Math")),
        ("Mode.Greedy.ordinal()", "class/Greedy.java", "class Greedy {}"),
        ("Limit.N", "class/Limit.java", "package other; " + LIMIT),
    ],
    ids=["classmate's folder", "classmate's strategy", "Java's name", "strategy with Java's name", "constant", "other package"],
)  # fmt: skip
def test_nobody_gets_the_wrong_helper(limit, other_file, its_text):
    write("class/Cy.java", holds_at(limit))
    write(other_file, its_text)
    assert helpers_of("class/Cy.java", classpath=["."]) == []


def test_of_two_misnamed_helpers_in_a_shared_folder_neither_is_taken():
    write("class/Cy.java", holds_at("Limit.N"))
    write("class/ann_Limit.java", LIMIT)
    write("class/bo_Limit.java", LIMIT)
    assert helpers_of("class/Cy.java") == []


@pytest.mark.parametrize(("is_confined", "found"), [(False, ["class/Ann.java"]), (True, [])])
def test_another_strategy_can_be_built_on_except_in_the_sandbox(is_confined, found):
    write("class/Ann.java", holds_at(20, "Ann"))
    write("class/Bo.java", holds_at(25, "Bo extends Ann"))
    assert helpers_of("class/Bo.java", is_confined=is_confined) == found


def test_the_number_of_helpers_is_limited():
    write("class/Ann.java", holds_at("H0.N"))
    for number in range(MAX_FILES):
        write(f"class/H{number}.java", f"class H{number} {{ static int N = H{number + 1}.N; }}")
    with pytest.raises(Fault) as raised:
        helpers_of("class/Ann.java")
    assert raised.value.reason == TooManyFiles(MAX_FILES)


def test_a_classpath_must_be_folders_and_jars():
    with pytest.raises(UsageError, match="is neither a folder nor a jar"):
        Classpath([write("notes.txt", "Hello.")])
