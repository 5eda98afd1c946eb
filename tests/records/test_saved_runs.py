"""Saving a run, and showing it again."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from pytest import approx
from support import DATA, HOLD_AT_20, LIVE_HOLD_AT_20, posix_only, spawn, write

from tournament.records.latest import latest_run
from tournament.records.loading import load
from tournament.records.rows import LoadedWith
from tournament.records.saving import save
from tournament.submissions.sources import sha256_of


def copy_of(fixture, folder):
    # Wine lacks CopyFile2.
    return shutil.copytree(DATA / fixture, Path(folder), copy_function=shutil.copyfile)


def test_a_run_is_saved_whole_and_shown_again(cli, tmp_path):
    printed = cli("run", write("mine.py", HOLD_AT_20), "coin-flip", "--matrix", "--goal", 30)

    [folder] = Path("results").iterdir()
    files = {path.name: path for path in folder.iterdir()}
    assert set(files) == {"run.json", "standings.csv", "decisions.npz"}
    text = files["run.json"].read_text()
    saved = json.loads(text)
    assert saved["entrants"][1]["sha256"] == sha256_of(HOLD_AT_20.encode())
    assert f"seed {saved['seed']}" in printed.prose
    assert json.dumps(str(tmp_path)).strip('"') not in text
    sheet = csv.DictReader(files["standings.csv"].read_text().splitlines())
    assert [float(row["win_rate"]) for row in sheet] == [
        row["win_rate"] for row in saved["standings"]
    ]
    assert cli("show", "--matrix").out == printed.out
    assert cli("show", "--format", "json").out == text
    _, *arguments = saved["command"].split()
    assert cli(*arguments, "--format", "json").json == saved


@pytest.mark.parametrize("fixture", ["format-1", "three-players", "students"])
def test_a_run_that_is_loaded_and_saved_again_stays_the_same(fixture):
    once, twice = Path("once"), Path("twice")
    once.mkdir()
    twice.mkdir()

    save(load(DATA / fixture / "run.json"), once)
    save(load(once / "run.json"), twice)

    for file in ("run.json", "standings.csv"):
        assert (twice / file).read_bytes() == (once / file).read_bytes()


def test_a_run_keeps_how_its_entrants_were_loaded(cli):
    theirs = write("theirs.py", "def choice(points):\n    return points < 4\n")

    cli("run", theirs, "hold-at-3", "--entry", "choice(turn_total)", "--goal", 10, "--exact")

    [path] = Path("results").glob("*/run.json")
    write(path, json.dumps(json.loads(path.read_text()) | {"command": "is not read"}))
    expected = LoadedWith(entry="choice(turn_total)", sandbox=False, classpath=None)
    assert load(path).loaded_with == expected
    assert latest_run(Path("results")).loaded_with == expected


def test_a_live_entrants_mistakes_are_saved_and_agree_with_the_exact_ones(cli, run):
    entrants = write("live.py", LIVE_HOLD_AT_20), "hold-at-20"
    explained = cli("explain", "hold-at-20", "--format", "json").json["mistakes"]
    exact_cost = {(mistake["when"], mistake["habit"]): mistake["cost"] for mistake in explained}

    [saved] = run(*entrants, "--jobs", 1)["live_mistakes"]

    assert saved["name"] == "live"
    assert run(*entrants, "--jobs", 2)["live_mistakes"] == [saved]
    assert sum(mistake["cost"] for mistake in saved["mistakes"]) == approx(0.0399, abs=0.008)
    for mistake in saved["mistakes"]:
        expected = exact_cost[mistake["when"], mistake["habit"]]
        assert mistake["cost"] == approx(expected, abs=2 * mistake["margin"])
        assert (mistake["turn_total"] >= 20) == (mistake["habit"] == "holds too early")


@pytest.mark.parametrize("text", ['{"format": 1, "version": "0.1', "", "[]"])
def test_a_file_that_is_no_run_gets_one_line(refused, text):
    assert "run.json is damaged" in refused("show", write("run.json", text), status=1)


@pytest.mark.parametrize(
    ("fixture", "sound", "damaged", "cause"),
    [
        ("format-1", '"standings"', '"standing"', "missing required field `standings`"),
        ("format-1", '"win_rate": 0.', '"win_rate": 7.', "Expected `float` <= 1.0 - at `$.standings[0].win_rate`"),
        ("format-1", '"rank": 1', '"rank": null', "got `null` - at `$.standings[0].rank`"),
        ("format-1", '{"a": "', '{"a": "x', "standings, entrants and pairings do not match"),
        ("format-1", '"reason": "', '"reason": 5, "x": "', "Expected `str`, got `int`"),
        ("format-1", '"sides"', '"faces"', "'sides' is missing"),
        ("format-1", '"format": 1', '"format": 99', "from a newer version"),
        ("students", '"baseline": null', '"baseline": "Li Na"', "standings and pairings do not match"),
        ("students", '["hold-at-15"]', '["optimal"]', "names an entrant that did not play"),
        ("three-players", '"players": 3', '"players": 4', "rules and tables do not match"),
    ],
)  # fmt: skip
def test_a_damaged_run_gets_one_line(refused, fixture, sound, damaged, cause):
    text = (DATA / fixture / "run.json").read_text().replace(sound, damaged, 1)

    assert cause in refused("show", write("run.json", text), status=1)


def test_damaged_or_missing_decisions_get_one_line_and_leave_no_page(refused):
    decisions = copy_of("format-1", "results/first") / "decisions.npz"

    decisions.write_bytes(b"PK nonsense")
    assert "decisions.npz is damaged" in refused("report", "--output", "page.html", status=1)
    decisions.unlink()
    assert "decisions.npz is missing" in refused("report", "--output", "page.html", status=1)
    assert not Path("page.html").exists()


@posix_only
def test_a_full_disk_harms_no_earlier_run(cli):
    import resource

    def leave_room_for_the_plan_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    copy_of("format-1", "results/earlier")
    earlier = cli("show").out
    command = ["run", "hold-at-2", "hold-at-4", "hold-at-6", "--goal", 10, "--exact", "--seed", 2]
    cli(*command, "--no-save")  # The engine is compiled while there is room for it.

    failed = spawn(*command, preexec_fn=leave_room_for_the_plan_only)

    assert failed.status == 1
    assert failed.messages[-1].startswith("Error: Cannot write")
    assert not list(Path().rglob("*.part"))
    assert cli("show").out == earlier
    assert "seed 2" in cli("run", "--resume").prose
