"""--anonymous: the same figures, and nothing that tells who is who."""

import json
import re
from dataclasses import replace

import msgspec
import pytest
from made_up import crowd_of, holding_at, saved, solved_run
from pytest import approx
from secrets_of_a_class import prose, secrets_in, source_of
from support import DATA, by_name, pairing, write

from tournament.records.aliases import aliases
from tournament.records.rows import SavedEntrant

pytestmark = pytest.mark.xdist_group("reports")


@pytest.fixture
def named(cli, course):
    return cli("show", course, "--format", "json").json


@pytest.fixture
def hidden(cli, course):
    return cli("show", course, "--anonymous", "--format", "json").json


@pytest.fixture
def known_as(named, alias_of):
    """The aliases of the course's ranked entrants, by name."""
    return {
        row["name"]: alias_of[row["student"]["id"]] if row["student"] else row["name"]
        for row in named["standings"]
    }


@pytest.mark.parametrize("form", ["table", "markdown", "csv", "json"])
def test_output_tells_nobody(cli, course, alias_of, form):
    _, out, err = cli("show", course, "--format", form)
    assert secrets_in(out + err) > {"czerny", "86420975"}

    _, out, err = cli("show", course, "--anonymous", "--matrix", "--format", form)

    assert secrets_in(out + err) == set()
    assert '"late"' not in out
    assert [name for name in [*alias_of.values(), "hold-at-15"] if name not in out + err] == []


def test_no_students_key_is_left(named, hidden):
    keys = {entrant["owner"] for entrant in named["entrants"] if "owner" in entrant}

    assert len(keys) == 7
    assert [key for key in keys if key in json.dumps(hidden)] == []


def test_a_page_tells_nobody(cli, course, alias_of):
    cli("report", course, "--output", "named.html")
    assert secrets_in(source_of("named.html")) > {"marzipan", "bagpipe", "ingleby"}

    cli("report", course, "--anonymous", "--rank-by", "won", "--output", "page.html")

    assert secrets_in(source_of("page.html")) == set()
    assert ">late<" not in source_of("page.html")
    assert [alias for alias in alias_of.values() if alias not in prose("page.html")] == []


@pytest.mark.parametrize("figure", ["rank", "win_rate", "vs_optimal", "margin"])
def test_the_standings_are_the_same(named, hidden, known_as, figure):
    expected = {known_as[row["name"]]: row[figure] for row in named["standings"]}

    assert {row["name"]: row[figure] for row in hidden["standings"]} == expected


def test_the_pairings_are_the_same_from_either_side(named, hidden, known_as):
    for row in named["pairings"]:
        a, b = known_as[row["a"]], known_as[row["b"]]
        shown = pairing(hidden, a, b)
        if shown["a"] == a:
            assert shown == approx(row | {"a": a, "b": b})
        else:  # Of 1,000 games from each seat.
            kind = "live" if row["margin"] else "exact"
            assert shown["wins"] == 2000 - row["wins"]
            assert shown["wins_first"] == 1000 - (row["wins"] - row["wins_first"])
            assert shown["win_rate"] == approx(1 - row["win_rate"])
            assert shown[f"{kind}_first"] == approx(1 - row[f"{kind}_second"])


def test_nothing_is_in_the_order_of_the_real_names(hidden, alias_of):
    standings = by_name(hidden["standings"])
    order = sorted(standings, key=lambda name: (standings[name]["rank"], name))

    assert list(standings) == order
    assert [entrant["name"] for entrant in hidden["entrants"]] == order
    assert [(row["a"], row["b"]) for row in hidden["pairings"]] == [
        (a, b) for place, a in enumerate(order) for b in order[place + 1 :]
    ]
    assert list(by_name(hidden["rejected"])) == sorted([alias_of["70106"], alias_of["70107"]])


def test_the_anonymous_json_is_a_run_too(cli, course, hidden):
    published = write("published.json", json.dumps(hidden))

    assert cli("show", published).out == cli("show", course, "--anonymous").out
    cli("report", published, "--output", "page.html")


def test_a_baseline_that_is_no_built_in_has_an_alias_too(cli):
    strategies = {"czerny": holding_at(4), "fenwick": holding_at(4)}
    saved(solved_run(strategies, goal=10, baseline="fenwick"))

    cli("report", "--each", "pages")

    assert secrets_in(cli("show", "--anonymous", "--format", "json").out) == set()
    assert secrets_in(source_of("pages/czerny.html")) == {"czerny"}


def test_aliases_do_not_depend_on_the_ranking(cli):
    def alias_by_name(*options):
        students = cli("grades", DATA / "format-1", *options, "--format", "json").json["students"]
        return {student["name"]: student["alias"] for student in students}

    assert alias_by_name("--rank-by", "won") == alias_by_name()
    assert alias_by_name()["dicey"] == "Umber Orca"


def test_one_changed_file_gives_everyone_a_new_alias():
    run = crowd_of(3)
    first, *others = run.entrants
    changed = replace(run, entrants=[msgspec.structs.replace(first, sha256="changed"), *others])

    assert set(aliases(run).items()) & set(aliases(changed).items()) == set()


def test_a_huge_class_has_distinct_aliases_with_no_word_of_a_real_name():
    entrants = [SavedEntrant(f"Amber Jade Otter {n}", "", None, None) for n in range(1600)]

    given = set(aliases(replace(crowd_of(2), entrants=entrants)).values())

    assert len(given) == 1600
    assert not re.search("Amber|Jade|Otter", " ".join(given))
