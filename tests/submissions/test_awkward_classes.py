"""In classes of awkward names, in every layout, each grade belongs to its student."""

import csv
import io
import random
import re
import unicodedata
from collections import Counter
from typing import NamedTuple

import pytest
from handing_in import download, roster_of, search
from support import holds_at, write

SEEDS = 24
FIRST_NAMES = [
    "Li",
    "Na",
    "A",
    "J.",
    "Bo",
    "Wei",
    "Zoë",
    "Zoe",
    "Mary Ann",
    "Jean-Luc",
    "明",
    "Ed 2",
]
LAST_NAMES = ["Li", "Lin", "Na", "Ng", "Py", "C", "O'Day", "St. John", "Müller", "de la Cruz", "李"]
FILE_NAMES = ["pig.py", "hold_20_2026_v2.py", "li_101_9001_pig.py", "na.li.py", "a - b.py"]


class Person(NamedTuple):
    first: str
    last: str
    id: int
    user: str
    participant: int  # A course system's own number, which may well be a classmate's id.
    limit: int  # Where their strategy holds, which is nobody else's.

    @property
    def name(self):
        return f"{self.first} {self.last}"


def a_class(chance, size):
    ids = chance.sample(range(101, 101 + size), size)
    participants = chance.sample(range(101, 101 + size), size)
    people, users = [], Counter()
    for number in range(size):
        first, last = chance.choice(FIRST_NAMES), chance.choice(LAST_NAMES)
        user = chance.choice([f"{first}.{last}", f"{last}.{first}", first, f"{first}_{last}"])
        user = user.lower().replace(" ", "").replace("'", "")
        users[user] += 1
        user += str(users[user]) if users[user] > 1 else ""
        people.append(Person(first, last, ids[number], user, participants[number], number + 2))
    return people


def squashed(person):
    return re.sub(r"\W", "", person.last + person.first).lower()


# Each has a submission's path, and a roster's headings and row.
LAYOUTS = {
    "Canvas": (
        lambda p, file: f"{squashed(p)}_{p.id}_{88000 + p.limit}_{file}",
        "Student,ID,SIS Login ID",
        lambda p: [f"{p.last}, {p.first}", p.id, p.user],
    ),
    "Moodle's worksheet": (
        lambda p, file: f"{p.name}_{p.participant}_assignsubmission_file/{file}",
        "Identifier,Full name,Email address",
        lambda p: [f"Participant {p.participant}", p.name, f"{p.user}@example.edu"],
    ),
    "Moodle's worksheet, in Spanish": (
        lambda p, file: f"{p.name}_{p.participant}_assignsubmission_file_{file}",
        "Identificador,Nombre completo,Dirección de correo",
        lambda p: [f"Participante{p.participant}", p.name, f"{p.user}@example.edu"],
    ),
    "Moodle's participants": (
        lambda p, file: f"{p.name}_{p.participant}_assignsubmission_file/{file}",
        "First name,Last name,ID number,Email address",
        lambda p: [p.first, p.last, p.id, f"{p.user}@example.edu"],
    ),
    "Brightspace": (
        lambda p, file: f"{p.participant}-91 - {p.name} - Mar 1, 2026 905 PM/{file}",
        "OrgDefinedId,Username,Last Name,First Name",
        lambda p: [f"#{p.id}", f"#{p.user}", p.last, p.first],
    ),
    "Blackboard": (
        lambda p, file: f"Pig_{p.user}_attempt_2026-03-01-10-00-00_{file}",
        "Last Name,First Name,Username,Student ID",
        lambda p: [p.last, p.first, p.user, p.id],
    ),
    "GitHub Classroom": (
        lambda p, file: f"pig-submissions/pig-{p.user}/{file}",
        "identifier,github_username,github_id,name",
        lambda p: [p.id, p.user, p.participant, p.name],
    ),
    "Gradescope": (
        lambda p, file: f"assignment_5_export/submission_{p.participant}/{file}",
        "Name,SID,Email",
        lambda p: [p.name, p.id, f"{p.user}@example.edu"],
    ),
    "files named by email": (
        lambda p, file: f"{p.user}.py",
        "name,id,email",
        lambda p: [p.name, p.id, f"{p.user}@example.edu"],
    ),
    "folders named by name": (
        lambda p, file: f"{p.limit % 9}/{p.name}/{p.limit}/{file}",
        "name,id",
        lambda p: [p.name, p.id],
    ),
}
# In these nothing tells namesakes apart, or a user name from a classmate's name.
BY_NAME = {"Moodle's participants", "Brightspace", "files named by email", "folders named by name"}


def handed_in(layout, chance, size):
    """Returns the class, those of them who handed in, the download, and the roster's text."""
    path_of, headings, row_of = LAYOUTS[layout]
    people = a_class(chance, size)
    submitters = chance.sample(people, size - 2)
    files = {path_of(p, chance.choice(FILE_NAMES)): holds_at(p.limit) for p in submitters}
    if layout == "Blackboard":
        receipt = "Pig_{}_attempt_2026-03-01-10-00-00.txt"
        files |= {receipt.format(p.user): f"Name: {p.name} ({p.user})" for p in submitters}
    if layout == "Gradescope":
        files["assignment_5_export/submission_metadata.yml"] = "\n".join(
            f'submission_{p.participant}: {{":submitters": [{{":name": "{p.name}", ":sid": {p.id}}}]}}'
            for p in submitters
        )
    roster = io.StringIO()
    csv.writer(roster, lineterminator="\n").writerows([headings.split(","), *map(row_of, people)])
    return people, submitters, download(files), roster.getvalue()


def letters(text):
    """Whatever two spellings of one name have in common, in any order."""
    return sorted(filter(str.isalnum, unicodedata.normalize("NFKD", text.lower())))


def could_be_another(person, people):
    theirs = [letters(person.name), letters(person.user)]
    others = [other for other in people if other != person]
    return any(letters(other.name) in theirs or letters(other.user) in theirs for other in others)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_file_goes_to_its_own_student_or_is_reported(layout):
    for seed in range(SEEDS):
        people, submitters, path, text = handed_in(layout, random.Random(seed), 3 + seed % 18)
        roster = roster_of(text)
        sources = search(path, roster=roster).sources
        matched = roster.match(source.student for source in sources if source.student)
        by_limit = {int(re.search(r"< (\d+)", source.text)[1]): source for source in sources}
        assert len(sources) == len(submitters), seed
        for person in submitters:
            key = by_limit[person.limit].owner
            if key in matched.rows:
                assert matched.rows[key] is roster.rows[people.index(person)], (seed, person)
                assert key not in matched.problems, (seed, person)
            else:
                assert key in matched.problems, (seed, person)
                assert layout in BY_NAME and could_be_another(person, people), (seed, person)


def test_each_grade_is_that_of_the_students_own_strategy(cli):
    people, submitters, path, text = handed_in("Canvas", random.Random(1), 12)
    options = "--baseline", "optimal", "--goal", 16, "--exact", "--format", "json"
    built_ins = cli("run", *(f"hold-at-{person.limit}" for person in people), *options).json
    rates = {row["name"]: row["vs_optimal"] for row in built_ins["standings"]}
    cli("run", path, "--roster", write("r.csv", text), *options)
    grades = cli("grades", "--format", "json").json["students"]
    assert {row["id"]: row["vs_optimal"] for row in grades} == {
        str(p.id): rates[f"hold-at-{p.limit}"] if p in submitters else None for p in people
    }
