"""Finds the entrants that play as the starter from `tournament new` does."""

import re
from pathlib import PurePosixPath

from tournament.engine.tabulate import tabulate
from tournament.languages.calls import signature_for
from tournament.languages.language import Wanted
from tournament.languages.python.built_in import BuiltInPlayer
from tournament.languages.python.starter import starter_text
from tournament.languages.registry import language_of
from tournament.pig.arguments import FUNCTION_NAME
from tournament.pig.entry import Entry
from tournament.pig.questions import BY_NAME
from tournament.pig.rules import Rules
from tournament.records.results import Results
from tournament.records.rows import SavedEntrant
from tournament.submissions.sources import FileSource, sha256_of
from tournament.support.errors import UsageError

_NAME = "starter"


def unchanged_starters(run: Results) -> set[str]:
    """Return their names. A live entrant's decisions are not known, so it goes by its text."""
    entry = Entry.parse(run.loaded_with.entry) if run.loaded_with.entry else None
    entrants = [entrant for entrant in run.entrants if entrant.name not in run.built_in]
    files = dict(zip(run.standings.name, run.standings.file.fillna(""), strict=True))
    if not entrants:
        return set()
    # A student may have run `new` without the course's house rules.
    written_for = {run.rules, Rules()}
    # `Language.starter` requires all starters to play alike, so Python's stands for them.
    texts = {starter_text(_plain(entry) if entry else None, rules) for rules in written_for}
    digests = {_digest_of(text, run.rules) for text in texts}

    def has_its_text(entrant: SavedEntrant) -> bool:
        file = files.get(entrant.name, "")
        return any(entrant.sha256 in _hashes_of_starter(file, entry, each) for each in written_for)

    return {
        entrant.name
        for entrant in entrants
        if entrant.decisions in digests or has_its_text(entrant)
    }


def _digest_of(text: str, rules: Rules) -> str:
    source = FileSource(name=_NAME, sha256="", path=_NAME, root="", text=text)
    player = BuiltInPlayer(source, Wanted(_NAME, None, {}), rules)
    return tabulate(player, rules, player.arguments).digest


def _plain(entry: Entry) -> Entry:
    """Return an ordinary call with the same values. The entry is code, which must not run here."""
    passed = signature_for(entry).values
    return Entry.parse(f"{FUNCTION_NAME}({', '.join(name for name in BY_NAME if name in passed)})")


def _hashes_of_starter(file: str, entry: Entry | None, rules: Rules) -> set[str]:
    """Return what this file would hash to if it were a starter, from any system."""
    # Its own name, which its text may hold, comes after any prefix from the course's website.
    name = re.split(r"[_ ]", PurePosixPath(file).stem)[-1]
    try:
        text = language_of(file).starter(name, entry, rules).text
    except UsageError:  # No starter can be written with that name or that entry.
        return set()
    return {sha256_of(text.replace("\n", ending).encode()) for ending in ("\n", "\r\n")}
