"""A new language needs only its own classes, and a place in one list."""

import pytest
from pytest import approx
from support import by_name, needs_java, write
from toy_language import Hold

from tournament.languages import registry
from tournament.languages.observations import Offer


@pytest.fixture(autouse=True)
def with_the_toy(monkeypatch):
    monkeypatch.setattr(registry, "LANGUAGES", [*registry.LANGUAGES, Hold()])


def test_its_files_are_solved_played_live_and_rejected(run):
    write("class/ann.hold", "hold at 25")
    write("class/bo.hold", "hold at 25\nif score < 0 hold at 2")
    write("class/cy.hold", "hold at 20\nhold on")

    result = run("class", "--baseline", "hold-at-20", "--live", "bo")

    rows = by_name(result["standings"])
    assert (rows["ann"]["win_rate"], rows["ann"]["margin"]) == (approx(0.5117, abs=5e-5), 0)
    assert 0 < rows["bo"]["margin"] < 0.01
    assert rows["bo"]["win_rate"] == approx(0.5117, abs=rows["bo"]["margin"])
    [rejected] = result["rejected"]
    assert (rejected["name"], rejected["line"]) == ("cy", 2)
    assert "cannot read 'hold on'" in rejected["reason"]


def test_an_update_builds_only_the_file_that_has_changed(cli, monkeypatch):
    write("class/ann.hold", "hold at 5")
    write("class/bo.hold", "hold at 9")
    write("class/cy.hold", "hold on")
    cli("run", "class", "--goal", 20, "--exact")
    built, build = [], Hold.build

    def noted_build(self, source, *others):
        built.append(source.name)
        return build(self, source, *others)

    monkeypatch.setattr(Hold, "build", noted_build)
    write("class/bo.hold", "hold at 5")

    updated = cli("run", "--update", "--format", "json").json

    assert built == ["bo"]
    assert [row["win_rate"] for row in updated["standings"]] == approx([0.5, 0.5])


def test_an_offer_cannot_misspell_an_argument():
    """It would be tabulated as if it never read that value."""
    with pytest.raises(ValueError, match=r"unlike \{'opponent'\}"):
        Offer("", ("turn_total", "opponent"), {})


@needs_java
def test_the_starters_of_all_languages_play_alike(cli, run):
    files = [f"Bot{n}{language.endings[0]}" for n, language in enumerate(registry.LANGUAGES)]
    for file in files:
        cli("new", file)

    result = run("strategies", "--goal", 40, "--exact")

    assert len(result["standings"]) == len(files)
    assert len({entrant["decisions"] for entrant in result["entrants"]}) == 1


def test_explain_words_its_tips_without_code(cli):
    write("ann.hold", "hold at 5")
    [tip, *_] = cli("explain", "ann.hold", "--goal", 30, "--format", "json").json["tips"]
    assert tip["win_rate"] > 0.45
