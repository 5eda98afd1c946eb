"""A class whose work is handed over piece by piece, as a server does."""

import zipfile

import pytest
from support import holds_at

from tournament.entrants.entrant import Verdict
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.records.aliases import aliases
from tournament.records.reuse import builds
from tournament.runs import workers
from tournament.runs.contest import Contest
from tournament.submissions.own_work import OwnWork
from tournament.submissions.roster_file import read_roster

NAMES = ["Ann Ash", "Bo Birch", "Cy Cedar", "Di Dale", "Ed Elm", "Flo Fir"]


def zip_of(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


@pytest.fixture
def students(tmp_path):
    (tmp_path / "roster.csv").write_text("\n".join(["name", *NAMES]))
    return [row.student for row in read_roster(str(tmp_path / "roster.csv"))]


@pytest.fixture
def contest(tmp_path, students):
    roster = str(tmp_path / "roster.csv")
    return Contest(tmp_path, Options(rules=Rules(goal=12), seed=1, exact=True, roster=roster))


def test_each_piece_is_one_entrant_of_its_owner(tmp_path, contest, students):
    (tmp_path / "limits.py").write_text(holds_at(4))
    download = {"birchbo_12_34_pig.py": "from limits import N\n" + holds_at("N")}
    zip_of(tmp_path / "download.zip", download | {"limits.py": "N = 6"})
    zip_of(tmp_path / "two.zip", {"strategy.py": holds_at(3), "old.py": holds_at(5)})
    (tmp_path / "torn.zip").write_bytes(b"PK\3\4 and no more")
    (tmp_path / "peeks.py").write_text("import limits\n" + holds_at(7))
    files = ["limits.py", "download.zip", "two.zip", "torn.zip", "peeks.py"]

    run = contest.update(None, list(map(OwnWork, students, files)))

    assert dict(zip(run.standings.name, run.standings.file, strict=True)) == {
        "Ann Ash": "limits.py",
        "Bo Birch": "download.zip/birchbo_12_34_pig.py",
    }
    reasons = {rejection.name: rejection.reason for rejection in run.rejections}
    assert reasons["Cy Cedar"].endswith("several strategy files: old.py and strategy.py. Keep one.")
    assert "zip" in reasons["Di Dale"]
    assert "limits" in reasons["Ed Elm"]
    assert [student.name for student in run.missing] == ["Flo Fir"]


def test_the_built_ins_play_until_two_others_can(tmp_path, contest, students):
    (tmp_path / "a.py").write_text(holds_at(4))
    (tmp_path / "b.py").write_text(holds_at(6))
    work = [OwnWork(students[0], "a.py"), OwnWork(students[1], "b.py")]
    assert contest.latest() is None
    assert isinstance(contest.examine(work[0]), Verdict)

    nobody = contest.update(None, [])
    assert sorted(nobody.standings.name) == sorted(nobody.built_in)
    assert len(nobody.missing) == len(NAMES)
    one = contest.update(nobody, work[:1])
    assert set(one.standings.name) == {"Ann Ash", *nobody.built_in}
    contest.save(contest.update(one, work))
    assert set(contest.latest().standings.name) == {"Ann Ash", "Bo Birch"}


def test_a_piece_is_examined_once_and_keeps_its_alias(
    tmp_path, contest, students, cli, monkeypatch
):
    work = []
    for number, student in enumerate(students[:3]):
        files = {
            "pig.py": "from limits import N\n" + holds_at("N"),
            "limits.py": f"N = {number + 3}",
        }
        zip_of(tmp_path / f"{number}.zip", files)
        work.append(OwnWork(student, f"{number}.zip"))
    first = contest.update(None, work[:2])
    contest.save(first)

    restarted = Contest(tmp_path, contest._options)
    previous = restarted.latest()
    restarted.examine(work[2])
    with monkeypatch.context() as patch:
        patch.setattr(builds, "build", None)
        patch.setattr(workers, "examine", None)
        second = restarted.update(previous, work)
    assert aliases(first).items() < aliases(second).items()
    assert second.standings.previous_rank.tolist() == [None, 1, 2]
    restarted.save(second)
    final = cli("final", "--results", tmp_path / "results", "--top", 2, "--format", "json").json
    assert final["champion"] in NAMES
