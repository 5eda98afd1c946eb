"""Saving a run, and showing it again."""

import csv
import json
import shutil

import pytest
from pytest import approx
from support import (
    DATA,
    HOLD_AT_20,
    LIVE_HOLD_AT_20,
    posix_only,
    spawn,
    start,
    write,
)

from tournament.records.loading import load
from tournament.records.rows import FORMAT
from tournament.submissions.sources import sha256_of


def copy_folder(source, target):
    return shutil.copytree(source, target, copy_function=shutil.copyfile)  # Wine lacks CopyFile2.


def test_a_run_is_saved_whole_and_shown_again(cli, tmp_path):
    write("mine.py", HOLD_AT_20)
    printed = cli("run", "mine.py", "coin-flip", "--matrix")
    [folder] = (tmp_path / "results").iterdir()
    assert {path.name for path in folder.iterdir()} == {
        "run.json",
        "standings.csv",
        "decisions.npz",
    }
    saved = json.loads((folder / "run.json").read_text())
    assert saved["entrants"][1]["sha256"] == sha256_of(HOLD_AT_20.encode())
    assert f"seed {saved['seed']}" in printed.prose and str(tmp_path) not in json.dumps(saved)
    rows = list(csv.DictReader((folder / "standings.csv").read_text().splitlines()))
    assert [float(row["win_rate"]) for row in rows] == [r["win_rate"] for r in saved["standings"]]
    for run in ([], [folder], [folder.name], [folder / "run.json"]):
        assert cli("show", *run, "--matrix").out == printed.out
    assert cli("show", "--format", "json").out == (folder / "run.json").read_text()
    assert cli(*saved["command"].split()[1:], "--format", "json").json == saved


def test_a_live_entrants_mistakes_are_saved_and_agree_with_the_exact_ones(cli, run):
    entrants = write("live.py", LIVE_HOLD_AT_20), "hold-at-20"
    [saved] = run(*entrants, "--jobs", 1)["live_mistakes"]
    assert saved["name"] == "live" and [saved] == run(*entrants, "--jobs", 2)["live_mistakes"]
    exact = cli("explain", "hold-at-20", "--format", "json").json["mistakes"]
    costs = {(each["when"], each["habit"]): each["cost"] for each in exact}
    assert sum(each["cost"] for each in saved["mistakes"]) == approx(0.0399, abs=0.008)
    for each in saved["mistakes"]:
        assert each["cost"] == approx(costs[each["when"], each["habit"]], abs=2 * each["margin"])
        assert (each["turn_total"] >= 20) == (each["habit"] == "holds too early")


def test_runs_never_share_a_folder_and_the_latest_is_shown(cli, tmp_path):
    copy_folder(DATA / "format-1", "results/reference")
    command = ["run", "hold-at-2", "hold-at-3", "--goal", 5, "--exact"]
    rivals = [start(*command) for _ in range(2)]
    assert [rival.communicate() and rival.returncode for rival in rivals] == [0, 0]
    for seed in range(11):
        cli(*command, "--seed", seed)
    assert len(list(tmp_path.glob("results/*/run.json"))) == 14
    assert cli("show", "--format", "json").json["seed"] == 10


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_released_format_opens_whole(cli, version):
    folder = DATA / f"format-{version}"
    saved, shown = (
        json.loads((folder / "run.json").read_text()),
        cli("show", folder, "--format", "json").json,
    )
    assert saved["format"] == version and saved["rejected"] and saved["warnings"]
    assert {key: shown[key] for key in saved if key != "format"} == {
        k: v for k, v in saved.items() if k != "format"
    }
    assert all(
        table.digest == digest for digest, table in load(folder / "run.json").decisions.items()
    )
    cli("report", folder, "--output", "page.html", "--anonymous", "--each", "pages")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:900], "is damaged"),
        (lambda text: "", "is damaged"),
        (lambda text: "[]", "is damaged"),
        (
            lambda text: text.replace('"standings"', '"standing"'),
            "missing required field `standings`",
        ),
        (
            lambda text: text.replace('"win_rate": 0.', '"win_rate": 7.'),
            "Expected `float` <= 1.0 - at `$.standings[0].win_rate`",
        ),
        (
            lambda text: text.replace('"rank": 1', '"rank": null'),
            "got `null` - at `$.standings[0].rank`",
        ),
        (lambda text: text.replace('{"a": "', '{"a": "x', 1), "do not match"),
        (
            lambda text: text.replace('"reason": "', '"reason": 5, "x": "'),
            "Expected `str`, got `int`",
        ),
        (lambda text: text.replace('"format": 1', '"format": 99'), "from a newer version"),
    ],
)
def test_a_damaged_run_gets_one_line(refused, tmp_path, damage, cause):
    path = copy_folder(DATA / "format-1", tmp_path / "results/a") / "run.json"
    path.write_text(damage(path.read_text()))
    assert cause in refused("show", status=1)


def test_missing_things_get_one_line(refused, tmp_path):
    assert "no saved run" in refused("show", status=1)
    assert "no unfinished run" in refused("run", "--resume", status=1)
    folder = copy_folder(DATA / "format-1", tmp_path / "results/first")
    assert "Did you mean 'first'?" in refused("report", "frist", "--output", "page.html", status=1)
    assert "is finished" in refused("run", "--resume", "first", status=1)
    (folder / "decisions.npz").write_bytes(b"PK nonsense")
    assert "decisions.npz is damaged" in refused("report", "--output", "page.html", status=1)
    assert not (tmp_path / "page.html").exists()


@posix_only
def test_a_full_disk_harms_no_earlier_run(cli, tmp_path):
    import resource

    earlier = cli("run", "--exact", "--seed", 1).out

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    failed = spawn("run", "--exact", "--seed", 2, preexec_fn=little_room)
    assert failed.status == 1 and failed.messages[-1].startswith("Error: Cannot write")
    assert not list(tmp_path.rglob("*.part")) and cli("show").out == earlier
    assert "seed 2" in cli("run", "--resume").prose
