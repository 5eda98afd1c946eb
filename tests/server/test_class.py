"""A class's contest, through its routes."""

import csv
import io
import json
import re
import shutil
import stat
import sys
import zipfile
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from classroom import GOAL, PAUSE
from support import holds_at, needs_java, needs_sandbox, wait_until

from tournament import evaluate
from tournament.records.reuse.builds import Builds
from tournament.server.app import WAYS
from tournament.server.people import Role

pytestmark = [needs_sandbox, pytest.mark.xdist_group("server")]

BROKEN = "def should_roll(turn_total):\n    return turn_total < limit\n"
TEACHER, PROJECTOR = Role.TEACHER, Role.PROJECTOR


def vs_optimal(limit):
    return pytest.approx(evaluate(f"hold-at-{limit}", "optimal", goal=GOAL).win_rate, abs=1e-12)


def zip_of(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def grades_by_id(room, **query):
    text = room.client(TEACHER).get("/teacher/grades.csv", params=query).text
    return {row["id"]: row for row in csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))}


def test_the_latest_version_that_can_play_counts(room):
    ann = room.client("ann")
    first, second, third = ann.submit(holds_at(5)), ann.submit(holds_at(12)), ann.submit(BROKEN)

    assert ann.outcome(first) == {"status": "ranked", "vs_optimal": vs_optimal(5), "reason": None}
    assert ann.outcome(second)["vs_optimal"] == vs_optimal(12)
    rejected = ann.outcome(third)
    assert (rejected["status"], rejected["vs_optimal"]) == ("rejected", None)
    assert rejected["reason"].startswith("line 2: NameError")
    assert "version 2 still counts" in ann.get("/progress").text
    assert float(grades_by_id(room)["ann"]["vs_optimal"]) == vs_optimal(12)


def test_namesakes_are_kept_apart_whatever_their_files_are_called(room):
    room.ensure_entry("ann", 12)
    entered = room.client("twin").enter(holds_at(8), "ashann_101_9001_pig.py")

    grades = grades_by_id(room)
    assert grades["ann"]["name"] == grades["twin"]["name"] == "Ann Ash"
    assert float(grades["ann"]["vs_optimal"]) == vs_optimal(12)
    assert float(grades["twin"]["vs_optimal"]) == entered["vs_optimal"] == vs_optimal(8)


def test_the_commands_read_the_servers_one_saved_run(room, cli):
    room.ensure_entry("ann", 12)
    room.ensure_entry("twin", 8)
    results = ["--results", room.folder / "results", "--format", "json"]

    [row] = [row for row in cli("grades", *results).json["students"] if row["id"] == "ann"]
    shown = {key: row[key] for key in ("rank", "alias", "win_rate", "vs_optimal")}
    assert shown in room.client("ann").standings()
    assert row["alias"] in room.client("ann").get("/report").text
    points = grades_by_id(room, scale="0:0,100:100")["ann"]["points"]
    assert points == str(round(100 * row["vs_optimal"], 2))

    assert len(cli("final", "--top", 2, "--best-of", 1, *results).json["rounds"]) == 1
    assert len([run for run in (room.folder / "results").iterdir() if run.name != "closing"]) == 1


def test_an_entry_that_fails_only_against_a_classmate_gives_way_to_the_one_before(room):
    di, ed = room.client("di"), room.client("ed")
    timid_rivals_break_it = (
        "def should_roll(turn_total, history):\n"
        "    assert sum(turn.points == 2 for turn in history) < 2\n"
        "    return turn_total < 9\n"
    )
    room.ensure_entry("ann", 12)  # So the built-ins, of which one is timid, are out.
    good = di.submit(holds_at(7))
    fragile = di.submit(timid_rivals_break_it)
    assert di.outcome(fragile)["status"] == "ranked"
    alias = grades_by_id(room)["di"]["alias"]

    assert ed.enter(holds_at(2))["status"] == "ranked"

    assert "AssertionError" in di.status(fragile)["reason"]
    assert di.status(good)["status"] == "ranked"
    row = grades_by_id(room)["di"]
    assert (float(row["vs_optimal"]), row["alias"]) == (vs_optimal(7), alias)


def test_a_submission_is_one_entrant_that_sees_only_itself(room):
    cy = room.client("cy")
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}}
    notebook["cells"] = [
        {
            "cell_type": "code",
            "metadata": {},
            "outputs": [],
            "execution_count": 1,
            "source": holds_at(6),
        }
    ]
    looks_around = (
        "import os\nfrom limits import LIMIT\n"
        f"assert not os.path.exists({str(room.folder)!r})\n" + holds_at("LIMIT")
    )
    ids = [
        cy.submit(zip_of({"ash_1_2_a.py": holds_at(3), "strategy.py": holds_at(4)}), "two.zip"),
        cy.submit(json.dumps(notebook), "mine.ipynb"),
        cy.submit(zip_of({"pig/bot.py": looks_around, "pig/limits.py": "LIMIT = 11"}), "bot.zip"),
        cy.submit(b"%PDF-1.4", "essay.pdf"),
        cy.submit(zip_of({"pig/bot.py": BROKEN}), "broken.zip"),
    ]
    two, in_notebook, in_zip, essay, broken = map(cy.outcome, ids)
    assert broken["reason"].startswith("pig/bot.py, line 2: NameError")
    assert "several strategy files" in two["reason"]
    assert (in_notebook["vs_optimal"], in_zip["vs_optimal"]) == (vs_optimal(6), vs_optimal(11))
    assert essay["status"] == "rejected"
    listing = room.client(TEACHER).get(f"/versions/{ids[2]}").text
    assert "pig/limits.py" in listing and "LIMIT = 11" in listing


@needs_java
def test_java_can_be_submitted(room):
    code = "class Strategy { boolean shouldRoll(int turnTotal) { return turnTotal < 13; } }"
    assert room.client("gus").enter(code, "Strategy.java")["vs_optimal"] == vs_optimal(13)


def test_a_hang_fills_only_its_authors_line_and_is_in_no_update(room, monkeypatch):
    hal, quotas = room.client("hal"), room.site.settings.quotas
    ids = [hal.submit("import time\ntime.sleep(999)")]
    ids += [hal.submit("", "empty.txt") for _ in range(quotas.waiting - 1)]
    one_too_many = hal.send_file(holds_at(5))
    assert (one_too_many.status_code, one_too_many.headers["retry-after"]) == (429, "5")
    assert hal.send_file(b"#" * (quotas.upload_bytes + 1)).status_code == 413
    assert re.match("(line 2: )?timed out.*ask whoever runs", hal.outcome(ids[0])["reason"])
    hal.outcome(ids[-1])

    loads = Mock(wraps=Builds._built_afresh)
    monkeypatch.setattr(Builds, "_built_afresh", lambda *arguments: loads(*arguments))
    hal.enter("while True:\n    pass", "spins.py")
    assert [call.args[2].name for call in loads.mock_calls].count("spins") == 1
    assert grades_by_id(room)["hal"]["status"] == "rejected"
    hals = room.site.versions.of(room.person("hal").number)[-1]
    [saved] = [each for each in room.site.updater.board.run.rejections if each.name == "Hal Hazel"]
    assert (saved.reason, saved.line, saved.code) == hals.failure
    assert "timed out" in saved.reason and saved.code in ("while True:", "    pass")
    assert not re.search("--timeout|tournament check", hal.get("/report").text)


def test_a_bad_upload_is_refused_and_nothing_is_kept(room, monkeypatch):
    flo = room.client("flo")
    stored = set((room.folder / "submissions").iterdir())

    def endless():
        yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.py"\r\n\r\n'
        yield from [b"#" * 2**20] * 21

    multipart = {"content-type": "multipart/form-data; boundary=x"}
    responses = [
        flo.post("/api/submissions", content=endless(), headers=multipart),
        flo.post("/api/submissions", content=b"torn", headers=multipart),
        flo.post("/api/submissions", json={"file": "a"}),
        flo.post("/api/submissions", files={"other": ("a.py", "")}),
        flo.send_file(holds_at(5), headers={"origin": "http://other.example"}),
        flo.send_file(holds_at(5), headers={"host": "other.example"}),
    ]
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    responses.append(flo.send_file(holds_at(5)))
    assert [response.status_code for response in responses] == [413, 400, 400, 400, 403, 400, 507]
    assert "disk is full" in responses[-1].json()["error"]
    assert set((room.folder / "submissions").iterdir()) == stored


def test_an_update_that_cannot_be_saved_is_tried_again(room, monkeypatch):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("tournament.runs.contest.save", full_disk)
        patch.setattr("tournament.server.updater.RETRY_SECONDS", 0.2)
        id = room.client("twin").submit(holds_at(8))
        wait_until(lambda: room.site.updater.trouble)
        assert "No space left" in room.client(TEACHER).get("/teacher").text
        assert room.client("twin").status(id)["status"] == "waiting"
        assert room.client(TEACHER).get("/teacher/grades.csv").status_code == 503
    assert room.client("twin").outcome(id)["status"] == "ranked"


def test_what_the_server_itself_fails_on_is_kept_out_of_the_shared_update(room, monkeypatch):
    twin = room.client("twin")
    room.ensure_entry("twin", 8)
    monkeypatch.setattr("tournament.runs.contest.Contest.examine", lambda *arguments: 1 / 0)
    assert "the server failed" in twin.enter(holds_at(9))["reason"]
    assert float(grades_by_id(room)["twin"]["vs_optimal"]) == vs_optimal(8)


def test_the_grades_say_why_one_of_two_namesakes_is_missing(room, cli):
    room.ensure_entry("twin", 8)
    page = f"/teacher/students/{room.person('twin').number}"
    note = "submitted work, but the teacher has removed it."

    room.client(TEACHER).post(f"{page}/remove")
    row = grades_by_id(room)["twin"]
    saved = cli("grades", "--results", room.folder / "results", "--format", "json").json
    room.client(TEACHER).post(f"{page}/restore")

    assert (row["status"], row["notes"]) == ("missing", note)
    assert [row["id"] for row in saved["students"] if note in row["notes"]] == ["twin"]
    assert note not in grades_by_id(room)["twin"]["notes"]


def test_every_route_as_nobody_as_another_student_and_after_the_deadline(room):
    bo, flo, teacher = room.client("bo"), room.client("flo"), room.client(TEACHER)
    bos = bo.submit(holds_at(10) + "# <script>bos_secret()</script>")
    bo.outcome(bos)
    assert teacher.post("/teacher/close").status_code == 204

    def answers(client):
        found = {}
        for way in WAYS:
            path = way.path.replace("{id:int}", str(bos)).replace(
                "{number:int}", str(room.person("bo").number)
            )
            files = {"file": ("a.txt", "")} if way.method == "POST" else None
            response = client.request(way.method, path, files=files)
            assert response.headers["referrer-policy"] == "no-referrer"
            assert not re.search("Birch|bos_secret|" + room.person("bo").token, response.text), path
            found[f"{way.method} {way.path}"] = response.status_code
        return found

    def allowed(client):
        return {route: status for route, status in answers(client).items() if status != 403}

    assert set(answers(room.client()).values()) == {401}
    for_anyone = {
        "POST /sign-out": 204,
        "GET /board": 200,
        "GET /board/places": 200,
        "GET /api/standings": 200,
    }
    for_anyone["GET /api/submissions/{id:int}"] = 404
    final = 200 if room.site.finals.page.exists() else 404
    assert allowed(room.client(PROJECTOR)) == for_anyone | {"GET /": 303, "GET /final": final}
    assert allowed(flo) == for_anyone | {
        "GET /": 200,
        "POST /try": 202,
        "GET /try": 200,
        "GET /try/game": 404,
        "GET /progress": 200,
        "GET /report": 200,
        "GET /versions/{id:int}": 404,
        "GET /versions/{id:int}/file": 404,
        "GET /versions/{id:int}/text": 404,
    }
    wait_until(lambda: "data-busy" not in flo.get("/try").text, pause=PAUSE)

    for page in ["/teacher", f"/teacher/students/{room.person('bo').number}", f"/versions/{bos}"]:
        html = teacher.get(page).text
        assert "&lt;b&gt;Bo" in html and "<b>Bo" not in html and "<script>bos" not in html


def test_more_time_is_for_one_student_and_the_closing_run_stays(room, cli):
    teacher, bo = room.client(TEACHER), room.client("bo")
    bo.submit(holds_at(9))
    teacher.post("/teacher/close")
    assert float(grades_by_id(room)["bo"]["vs_optimal"]) == vs_optimal(9)  # It waits for that.
    assert bo.send_file(holds_at(14)).status_code == 403
    teacher.post(f"/teacher/students/{room.person('bo').number}/extend?minutes=15")
    assert room.client("ann").send_file(holds_at(14)).status_code == 403
    assert bo.enter(holds_at(14))["status"] == "ranked"
    room.settle()

    def bos_figure(*run):
        rows = cli("grades", *run, "--results", room.folder / "results", "--format", "json").json
        return next(row["vs_optimal"] for row in rows["students"] if row["id"] == "bo")

    assert (bos_figure("closing"), bos_figure()) == (vs_optimal(9), vs_optimal(14))
    teacher.post(f"/teacher/students/{room.person('bo').number}/extend?minutes=0")
    assert bo.send_file(holds_at(14)).status_code == 403


def test_a_link_becomes_a_cookie_and_replacing_it_signs_it_out(room):
    browser, script, old_link = room.client(), room.client("ed"), room.link("ed")
    response = browser.get(old_link)
    assert (response.status_code, response.headers["location"]) == (303, "/")
    assert {"HttpOnly", "SameSite=lax"} < set(response.headers["set-cookie"].split("; "))
    assert "Ed Elm" in browser.get("/").text

    room.client(TEACHER).post(f"/teacher/people/{room.person('ed').number}/new-link")

    assert [
        each.status_code for each in (browser.get("/"), script.get("/"), browser.get(old_link))
    ] == [401] * 3
    links = list(csv.DictReader(io.StringIO((room.folder / "links.csv").read_text("utf-8-sig"))))
    row = {"name": "Ed Elm", "id": "ed", "token": room.person("ed").token, "link": room.link("ed")}
    assert row in links
    assert "'=Cy Cedar" in [row["name"] for row in links]
    assert grades_by_id(room)["cy"]["name"] == "'=Cy Cedar"
    if sys.platform != "win32":
        assert stat.S_IMODE(room.folder.stat().st_mode) == 0o700
