"""A roster names the students, however it was saved, and never by a guess."""

from pathlib import Path

import pytest
from handing_in import roster_of, search
from support import write

from tournament.messages.finding import (
    IdWithOtherName,
    MatchesNobody,
    MatchesSeveral,
    OneOfSeveralMatches,
)
from tournament.submissions import roster_file
from tournament.submissions.roster_file import read_roster
from tournament.submissions.sources import new_student
from tournament.support.errors import UsageError

CLEAN = "name,id\nZoë Ash,101\nBo Birch,102\n"
SAVED_AS = {
    "clean": CLEAN.encode(),
    "semicolons": "name;id\nZoë Ash;101\nBo Birch;102\n".encode("cp1252"),
    "tabs": "name\tid\r\nZoë Ash\t101\r\nBo Birch\t102\r\n".encode("utf-16"),
    "a title and empty rows": f"CS1, spring\n\n{CLEAN},\n\n".encode("utf-8-sig"),
    "capitals and spaces": "NAME, Id\nZoë Ash, 101\nBo Birch, 102\n".encode(),
    "two columns of names": "ID,Last name,First name\n101,Ash,Zoë\n102,Birch,Bo".encode(),
    "a surname and a total": "Name,Surname,ID\nZoë,Ash,101\nBo,Birch,102\nTotal,,".encode(),
    "pasted twice": (CLEAN + CLEAN).encode(),
}

ZOE = new_student("ashzoe", "101")
BO = new_student("birchbo", "102")


def read(content):
    Path("roster.csv").write_bytes(content)
    return read_roster("roster.csv")


def match(text, *submitters):
    """Each submitter's name on the roster, and the problem with it. None stands for neither."""
    matched = roster_of(text).match(submitters)
    names = {key: row.name for key, row in matched.rows.items()}
    return [(names.get(s.key), matched.problems.get(s.key)) for s in submitters]


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_gives_the_same_rows(form):
    rows = read(SAVED_AS[form])
    assert [(row.name, row.id) for row in rows] == [("Zoë Ash", "101"), ("Bo Birch", "102")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Zoe Ash,101\n", "no row of headings"),
        (b"Zoe Ash,101\nBo Birch,102\n", "no row of headings"),
        (b"Ash, Zoe\nBirch, Bo\n", "no row of headings"),
        (b"name,id\nAsh, Zoe,101\n", "line 2 has more cells"),
        (b'name,id\n"Zoe,1\nBo,2\nCy,3\n', "is never closed"),
        (b"name,id\n", "no students"),
        (b"name,id,ID\na,1,2", "2 columns"),
        (b"name\nBo Birch\nBo Birch", "listed twice"),
        (b"PK\x03\x04", "Save it as CSV"),
    ],
)
def test_an_unclear_roster_is_refused(content, cause):
    with pytest.raises(UsageError, match=cause):
        read(content)


@pytest.mark.parametrize(("encoding", "is_warned_of"), [("gbk", True), ("utf-16", False)])
def test_a_local_code_page_is_pointed_out(monkeypatch, encoding, is_warned_of):
    warnings = []
    monkeypatch.setattr(roster_file.log, "warning", lambda text, file: warnings.append(text))
    read("name,id\n李明,101".encode(encoding))
    assert ("CSV UTF-8" in "".join(warnings)) is is_warned_of


@pytest.mark.parametrize(
    ("text", "names"),
    [
        pytest.param(CLEAN, ["Zoë Ash", "Bo Birch"], id="by both"),
        pytest.param("name\nZøe Ash\nBo Birch", ["Zøe Ash", "Bo Birch"], id="by name"),
        pytest.param("name,id\nZoe Smith,0101\nB Birch,102.0", ["Zoe Smith", "B Birch"], id="by id"),
        pytest.param("name,id\nZoe Ash,7\nBo Birch,8", ["Zoe Ash", "Bo Birch"], id="other ids"),
        pytest.param("name,id\n李明,101\n王芳,102", ["李明", "王芳"], id="another alphabet"),
        pytest.param("Etunimi;Sukunimi;ID\nZoe;Ash;101\nBo;Birch;102", ["Zoe Ash", "Bo Birch"], id="in Finnish"),
    ],
)  # fmt: skip
def test_both_are_matched(text, names):
    assert match(text, ZOE, BO) == [(names[0], None), (names[1], None)]
    assert roster_of(text).match([ZOE, BO]).missing == []


@pytest.mark.parametrize(
    ("text", "name", "ids"),
    [
        ("Tunniste;Koko nimi;Tila\nOsallistuja71;Zoë Ash;x\nOsallistuja72;Bo Birch;x", "Zoë Ash", {"71"}),
        ("識別子,名前,メール\n参加者71,山田 花子,h@example.jp\n参加者72,鈴木 太郎,t@example.jp", "山田 花子", {"71", "h"}),
        ("Курс 1\n\nИмя,Фамилия,Почта\nЗоя,Ясень,z@example.ru\nБо,Берёза,b@example.ru", "Зоя Ясень", {"z"}),  # noqa: RUF001
        ("Rol,Voornaam,Achternaam,Nummer\nLid,Zoë,van Ash,S9001\nLid,Bo,Birch,S9002", "Zoë van Ash", {"s9001"}),
        ("Usuario,Nombre,Apellidos,NIA\nzash,Zoë,Ash Fir,9001\nbb,Bo,Birch Elm,9002", "Zoë Ash Fir", {"zash", "9001"}),
        ('Étudiant,ID,Pig\n   Points possibles,,"10,00"\n"Ash, Zoë",101,\n"Birch, Bo",102,', "Ash, Zoë", {"101"}),
        ("Name;Vorname;Matrikelnummer\nAsh;Zoë;9001\nBirch;Bo;9002", "Zoë Ash", {"9001"}),
    ],
)  # fmt: skip
def test_columns_are_told_by_what_they_hold(text, name, ids, caplog):
    first, _ = read(text.encode())
    assert first.name == name and ids <= first.ids
    assert caplog.messages == []


def test_one_odd_name_does_not_hide_its_column():
    text = "Nom de famille,Prénom,Courriel\nAsh,Zoë,a@x\nBirch,Bo ✅,b@x\nElm,Di,c@x\nFir,Ed,d@x"
    assert [row.name for row in read(text.encode())][:2] == ["Zoë Ash", "Bo ✅ Birch"]


def test_names_that_are_unsure_are_pointed_out(caplog):
    text = "Nombre,Equipo,Correo\nZoe Ash,Los Osos,z@example.es\nBo Birch,Lobos,b@example.es"
    read(text.encode())
    assert "names are taken from 'Nombre' and 'Equipo', as in 'Zoe Ash Los Osos'" in caplog.text
    assert [problem for _, problem in match(text, ZOE, BO)] == [None, None]


def test_a_tutors_email_is_no_students():
    [row] = read(b"name,email,tutor\nZoe Ash,z@example.org,t@example.org")
    assert row.ids == {"z@example.org", "z"}


def test_an_id_tells_namesakes_apart():
    namesakes = new_student("lina", "101"), new_student("lina", "102")
    text = 'name,id\n"Li, Na",101\n"Lin, A",102'
    assert match(text, *namesakes) == [("Li, Na", None), ("Lin, A", None)]


def test_a_namesake_with_another_id_is_somebody_else():
    text = "name,id\nZoe Ash,101\nBo Birch,999"
    assert match(text, ZOE, BO) == [("Zoe Ash", None), (None, MatchesNobody())]


def test_a_submission_that_matches_nobody_or_two_is_given_to_none():
    text = "name,email\nZoe Ash,a@example.org\nAsh Zoe,b@example.org"
    both = MatchesSeveral(("Ash Zoe (b@example.org)", "Zoe Ash (a@example.org)"))
    assert match(text, ZOE, BO) == [(None, both), (None, MatchesNobody())]
    assert "given to none" in both.text() and both.others() == both.students


def test_an_id_that_contradicts_a_name_is_not_trusted():
    either = MatchesSeveral(("Bo Birch (101)", "Zoe Ash (102)"))
    assert match("name,id\nZoe Ash,102\nBo Birch,101", ZOE, BO) == [(None, either)] * 2


def test_two_submissions_that_match_one_row_both_go_without():
    problem = OneOfSeveralMatches(2, "Zoe Ash")
    assert match("name\nZoe Ash", ZOE, new_student("Zoe Ash", "7")) == [(None, problem)] * 2


def test_an_id_with_quite_another_name_is_reported_and_not_believed_of_a_full_name():
    text = "name,id\nZoe Smith,101\nCyrus Cedar,102\nEd Fir,103"
    assert match(text, ZOE, BO, new_student("Di Elm", "103")) == [
        ("Zoe Smith", None),
        ("Cyrus Cedar", IdWithOtherName("birchbo", "Cyrus Cedar")),
        (None, IdWithOtherName("Di Elm", "Ed Fir")),
    ]


def from_moodle(name, number):
    return new_student(name, number)._replace(id_is_internal=True)


def test_a_systems_own_number_is_not_believed_without_proof():
    text = "name,id\nWei Li,101\nWei Li,102\nBo Birch,103"
    either = MatchesSeveral(("Wei Li (101)", "Wei Li (102)"))
    assert match(text, from_moodle("Wei Li", "102")) == [(None, either)]
    assert match(text, from_moodle("Bo Chen", "103")) == [(None, MatchesNobody())]
    with_proof = match(text, from_moodle("Wei Li", "102"), from_moodle("Bo Birch", "103"))
    assert with_proof == [("Wei Li", None), ("Bo Birch", None)]


def test_on_a_worksheet_moodles_number_is_the_participants():
    text = "Identifier,Full name,ID number\nParticipant 101,Wei Li,102\nParticipant 102,Wei Li,101"
    roster = roster_of(text)
    [row] = roster.match([from_moodle("Wei Li", "102")]).rows.values()
    assert row is roster.rows[1]


def test_the_missing_have_the_worksheets_identifier_as_it_is_written():
    text = "Identifier,Full name,ID number\nParticipant 71,Ann Ash,501\nParticipant 72,Di Elm,502"
    [missing] = roster_of(text).match([from_moodle("Ann Ash", "71")]).missing
    assert missing.id == "Participant 72"


def test_a_user_name_matches_though_most_do_not():
    users = [new_student(user, user) for user in ("aash", "nobody", "other")]
    assert match("name,email\nAnn Ash,aash@example.org", *users)[0] == ("Ann Ash", None)


def test_github_classrooms_roster():
    text = "identifier,github_username,github_id,name\nAnn Ash,Octo-Cat,5,\nBo Birch,,,"
    octocat = new_student("octo-cat", "octo-cat")
    assert match(text, octocat) == [("Ann Ash", None)]
    assert [student.name for student in roster_of(text).match([octocat]).missing] == ["Bo Birch"]


def test_the_missing_have_the_downloads_kind_of_id_and_keys_of_their_own():
    roster = roster_of("name,id,login\nAnn Ash,1,aash\nWei Li,2,wli\nWei Li,3,wli2")
    first, second = roster.match([new_student("aash", "aash")]).missing
    assert (first.name, first.id, first.late) == ("Wei Li", "wli", False)
    assert first.key != second.key


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("ann_ash/bot.py", "Ann Ash"),
        ("Ash, Ann.pdf", "Ann Ash"),
        ("102.py", "Bo Birch"),
        ("1/bo-birch/pig.py", "Bo Birch"),  # The 1 is a section, not Ann's id.
        ("shared/limits.csv", None),
        ("li.py.txt", "Bo Li"),
        ("li.tar.gz", "Bo Li"),
        ("Li.ZIP", "Bo Li"),
        ("li.na.py", None),
        ("li.na", None),
        ("li.c.py", None),
        ("li.na/pig.py", None),
        ("ann_ash/li.py", "Ann Ash"),
    ],
)
def test_a_path_in_a_plain_folder_may_name_a_student(path, name):
    write(f"class/{path}", "")
    roster = roster_of("name,id,email\nAnn Ash,1,\nBo Birch,102,\nBo Li,103,li@example.org")
    students = [source.student for source in search("class", roster=roster).sources]
    assert [student.name for student in students if student] == ([name] if name else [])
