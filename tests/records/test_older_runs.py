"""Runs that earlier versions saved open whole, and are brought up to date."""

import json
from pathlib import Path

import pytest
from pinned import without_new_keys
from support import DATA, write

from tournament.records.aliases import aliases
from tournament.records.loading import load
from tournament.records.older_runs import loaded_with
from tournament.records.rows import FORMAT, LoadedWith

FIXTURES = [*(f"format-{number}" for number in range(1, FORMAT + 1)), "three-players", "students"]
# Students have been told theirs, so no later version may give a saved run others.
ALIASES = {
    "format-1": {
        "bold": "Lilac Puffin",
        "coin-flip": "coin-flip",
        "dicey": "Umber Orca",
        "optimal": "optimal",
        "roll-3-times": "roll-3-times",
        "zoë": "Sepia Pelican",
    },
    "three-players": {
        "auditor": "Ochre Tiger",
        "hold-at-5": "hold-at-5",
        "optimal": "optimal",
        "wary": "Russet Gazelle",
    },
    "students": {
        "Ann Ash": "Ochre Walrus",
        "Bo Birch": "Navy Lynx",
        "Cy Cedar": "Russet Pelican",
        "Di Daly": "Silver Gecko",
        "Ed Elm": "Plum Quail",
        "Li Na": "Magenta Kestrel",
        "Na Li": "Slate Narwhal",
        "hold-at-15": "hold-at-15",
        "stranger": "Topaz Ocelot",
    },
}


def as_saved(fixture):
    return json.loads((DATA / fixture / "run.json").read_text())


def loaded(saved):
    return load(Path(write("run.json", json.dumps(saved))))


@pytest.mark.parametrize("fixture", FIXTURES)
def test_it_is_shown_with_all_that_it_saved(cli, fixture):
    saved = as_saved(fixture)

    shown = cli("show", DATA / fixture, "--format", "json").json

    assert without_new_keys(shown, saved) == saved


@pytest.mark.parametrize("fixture", FIXTURES)
def test_its_decisions_and_its_pages_open(cli, fixture):
    decisions = load(DATA / fixture / "run.json").decisions

    assert [decisions[digest].digest for digest in decisions] == list(decisions) != []
    cli("report", DATA / fixture, "--output", "page.html", "--anonymous", "--each", "pages")


@pytest.mark.parametrize("fixture", ALIASES)
def test_its_aliases_never_change(fixture):
    assert aliases(load(DATA / fixture / "run.json")) == ALIASES[fixture]


def test_the_earliest_runs_gain_what_they_lack():
    run = load(DATA / "format-1/run.json")

    assert run.built_in == ["optimal", "roll-3-times", "coin-flip"]
    assert run.standings.vs_optimal_margin.fillna(-1).tolist() == [0, 0, -1, 0, 0]
    assert run.rejected[0]["student"] is None


def test_the_earliest_runs_do_not_claim_that_luck_was_taken_out(cli):
    assert "luck taken out" not in cli("show", DATA / "format-1").prose
    assert "luck taken out" in cli("show", DATA / "students").prose


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("tournament run class --seed 1", LoadedWith()),
        ("tournament run 'my --sandbox class' --seed 1", LoadedWith()),
        ("tournament run class --classpath lib --sandbox", LoadedWith(None, True, "lib")),
        ("tournament run class --entry 'f(score, 2)'", LoadedWith(entry="f(score, 2)")),
        ("""tournament run class --entry 'f('"'"'a'"'"')'""", LoadedWith(entry="f('a')")),
        (r'tournament run class --classpath "C:\My lib"', LoadedWith(classpath=r"C:\My lib")),
    ],
)
def test_how_entrants_were_loaded_comes_from_the_command(command, expected):
    assert loaded_with(command) == expected
    assert loaded(as_saved("format-1") | {"command": command}).loaded_with == expected


@pytest.mark.parametrize(
    ("message", "kind", "names_others"),
    [
        ("played live, not solved exactly: it uses chance (line 3).", "live", False),
        ("returned None at turn_total=9, which counts as holding.", "", False),
        ("'t' is taken to be short for 'turnTotal'. Spell it out.", "", False),
        ("names limit.txt, which it will not find.", "lacks", False),
        ("matches nobody on the roster.", "unmatched", False),
        ("matches Li Na and Na Li on the roster, so it is given to none.", "unmatched", True),
        ("plays identically to Li Na, so they share a rank.", "", True),
        ("has the same code as Ed Elm.", "copies", True),
        ("not entered: it only imports the strategy in class/bo.py.", "imports", True),
        ("names bo.txt, which the sandbox hides from it.", "", True),
        ("sat beside Ed Elm.", "seating", True),
    ],
)
def test_a_warning_is_taken_to_name_others_unless_it_is_known_not_to(message, kind, names_others):
    warning = {"name": "dicey", "file": "class/dicey.py", "message": message, "kind": kind}

    [row] = loaded(as_saved("format-1") | {"warnings": [warning]}).warnings

    assert bool(row["others"]) == names_others


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("plays identically to bo, so they share a rank.", "twins"),
        (
            "against bo, 2 of 8 games were stopped at the limit of 9 turns, and count half.",
            "endless",
        ),
    ],
)
def test_the_warnings_that_a_page_retells_gain_their_kinds(message, kind):
    warning = {"name": "dicey", "file": "class/dicey.py", "message": message}

    [row] = loaded(as_saved("format-1") | {"warnings": [warning]}).warnings

    assert row["kind"] == kind


def test_a_rejection_for_importing_names_the_file():
    saved = as_saved("format-1")
    saved["rejected"][0]["reason"] = "it only imports the strategy in class/bo/draft.py."

    assert loaded(saved).rejected[0]["others"] == ["class/bo/draft.py"]


@pytest.mark.parametrize(
    ("name", "file", "owner"),
    [
        ("Li Na", "course/lina_102_9002_pig.py", "Li Na"),
        ("Li Na", "course/lina_101_9005_NaLi_v2.py", "Na Li"),  # It is the file that plays.
        ("Li Na", "course/lina_101_9001_draft.py", "Na Li"),  # It has her id.
        ("Cy Cedar", "course/essay.pdf", "Cy Cedar"),
        ("essay", "course/essay.pdf", None),
        ("hold-at-15", None, None),
    ],
)
def test_a_warnings_file_tells_whose_it_is_before_its_name_does(name, file, owner):
    warning = {"name": name, "file": file, "message": "not entered: it is empty."}

    [row] = loaded(as_saved("students") | {"warnings": [warning]}).warnings

    assert row["owner"] == owner


@pytest.mark.parametrize(("file", "owner"), [("Jo_2/essay.pdf", "zoë"), ("essay.pdf", None)])
def test_of_namesakes_the_one_with_the_nearer_file_owns_a_warning(file, owner):
    saved = as_saved("format-1")
    jo = {"name": "Jo", "id": None, "late": False}
    saved["standings"][2] |= {"file": "Jo_1/pig.py", "student": jo}
    saved["standings"][3] |= {"file": "Jo_2/pig.py", "student": jo}
    saved["warnings"] = [{"name": "Jo", "file": file, "message": "not entered: it is a PDF."}]

    assert loaded(saved).warnings[0]["owner"] == owner
