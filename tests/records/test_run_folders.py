"""Making a folder for a run, and finding the one that a user means."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import write

from tournament import TournamentError
from tournament.records.folders import finished_run, new_run_folder, unfinished_run

RESULTS = Path("results")


def test_runs_that_begin_together_never_share_a_folder():
    with ThreadPoolExecutor(4) as threads:
        folders = list(threads.map(new_run_folder, [RESULTS] * 24))

    assert sorted(folders) == sorted(RESULTS.iterdir())


def test_the_last_of_many_runs_in_one_second_is_the_latest():
    paths = [Path(write(new_run_folder(RESULTS) / "run.json", "")) for _ in range(11)]

    assert finished_run(RESULTS, None) == paths[-1]


def test_the_latest_run_is_dated_and_finished():
    write("results/reference/run.json", "")
    write("results/2025-01-01-090000/run.json", "")
    write("results/2025-01-02-090000/run.json", "")
    write("results/2025-01-03-090000/unfinished.json", "")

    assert finished_run(RESULTS, None) == RESULTS / "2025-01-02-090000/run.json"
    assert unfinished_run(RESULTS, None) == RESULTS / "2025-01-03-090000"


@pytest.mark.parametrize("wanted", ["first", "results/first", "results/first/run.json"])
def test_a_run_is_found_by_name_by_folder_or_by_file(wanted):
    write("results/first/run.json", "")
    write("results/second/run.json", "")

    assert finished_run(RESULTS, wanted) == RESULTS / "first/run.json"


def test_results_that_cannot_be_a_folder_are_refused():
    write(RESULTS, "")

    with pytest.raises(TournamentError, match="Cannot save runs in results: it is a file"):
        new_run_folder(RESULTS)


@pytest.mark.parametrize(
    ("file", "command", "expected"),
    [
        ("notes.txt", "show", "no saved run"),
        ("notes.txt", "run --resume", "no unfinished run"),
        ("unfinished.json", "show", "is unfinished"),
        ("run.json", "report frist --output page.html", "Did you mean 'first'?"),
        ("run.json", "run --resume first", "is finished"),
    ],
)
def test_a_run_that_is_not_there_gets_one_line(refused, file, command, expected):
    write(f"results/first/{file}", "")

    assert expected in refused(*command.split(), status=1)
