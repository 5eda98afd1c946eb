"""Names for a run's entrants that give nobody away, such as "Teal Otter".

A first run does not hold its aliases: they are worked out from it each time. Students have been
told theirs, so nothing here may change, down to the order of the words. An update holds all that
have been given out so far.
"""

import hmac
import json
import re
from collections.abc import Iterator
from itertools import count

from tournament.records.results import Results

_COLOURS = """Amber Aqua Azure Beige Bronze Cobalt Copper Coral Crimson Cyan Emerald Golden Indigo
    Ivory Jade Khaki Lemon Lilac Lime Magenta Maroon Mauve Navy Ochre Orange Pewter Plum Purple
    Russet Saffron Sepia Silver Slate Teal Topaz Umber"""
_ANIMALS = """Alpaca Badger Beaver Bison Cheetah Condor Coyote Dingo Dolphin Egret Falcon Ferret
    Gazelle Gecko Gibbon Heron Ibex Iguana Impala Jaguar Kestrel Koala Lemur Llama Lynx Marmot
    Meerkat Moose Narwhal Newt Ocelot Orca Osprey Otter Panda Pelican Puffin Puma Quail Quokka
    Salmon Stork Tapir Tiger Toucan Walrus Wombat Zebra"""
_ATTEMPTS_WITHOUT_A_NUMBER = 9


def aliases(run: Results) -> dict[str, str]:
    """Return the alias of all who played or were rejected, by name. A built-in keeps its name."""
    if run.is_anonymous:
        return {name: name for name in run.names}
    hat = _Hat(run)
    alias_of = {row.name: row.alias for row in run.aliases if not row.has_left}
    alias_of |= {name: name for name in run.built_in}
    taken = {*run.built_in, *(row.alias for row in run.aliases)}
    for name in sorted(set(run.names) - alias_of.keys(), key=hat.number_for):
        alias = next(alias for alias in hat.aliases_for(name) if alias not in taken)
        alias_of[name] = alias
        taken.add(alias)
    return alias_of


class _Hat:
    """Draws aliases at random, but always the same ones for one run."""

    def __init__(self, run: Results) -> None:
        self._secret = _secret_of(run)
        everyone = " ".join([*run.names, *(student.name for student in run.missing)])
        real_words = set(re.findall("[a-z]+", everyone.lower()))
        self._colours = _without(real_words, _COLOURS.split())
        self._animals = _without(real_words, _ANIMALS.split())

    def number_for(self, name: str, attempt: int = 0) -> int:
        """Return a number that looks random, but is always the same for this name and attempt."""
        question = json.dumps([name, attempt]).encode()
        return int.from_bytes(hmac.digest(self._secret, question, "sha256"))

    def aliases_for(self, name: str) -> Iterator[str]:
        """Yield aliases without end. The later ones have numbers, for a very large class."""
        for attempt in count(1):
            rest, colour = divmod(self.number_for(name, attempt), len(self._colours))
            animal = rest % len(self._animals)
            alias = f"{self._colours[colour]} {self._animals[animal]}"
            if attempt > _ATTEMPTS_WITHOUT_A_NUMBER:
                alias += f" {attempt - _ATTEMPTS_WITHOUT_A_NUMBER + 1}"
            yield alias


def _secret_of(run: Results) -> bytes:
    """Return a key that takes the seed and every entrant's file, or the saved run, to work out."""
    played = [[entrant.name, entrant.sha256, entrant.decisions] for entrant in run.entrants]
    rejected = [
        [rejection.name, rejection.file, rejection.line, rejection.reason]
        for rejection in run.rejections
    ]
    return hmac.digest(b"", json.dumps([run.seed, played, rejected]).encode(), "sha256")


def _without(real_words: set[str], words: list[str]) -> list[str]:
    """Leave out the words of real names: a class would take "Amber Otter" for its Amber."""
    unused = [word for word in words if word.lower() not in real_words]
    return unused or words
