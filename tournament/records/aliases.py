"""Names for a run's entrants that give nobody away."""

import hmac
import json
import re
from itertools import count

from tournament.records.results import Results

# Saved runs do not hold their aliases. Any change here would give their students new ones.
_COLOURS = """Amber Aqua Azure Beige Bronze Cobalt Copper Coral Crimson Cyan Emerald Golden Indigo
    Ivory Jade Khaki Lemon Lilac Lime Magenta Maroon Mauve Navy Ochre Orange Pewter Plum Purple
    Russet Saffron Sepia Silver Slate Teal Topaz Umber""".split()  # noqa: SIM905
_ANIMALS = """Alpaca Badger Beaver Bison Cheetah Condor Coyote Dingo Dolphin Egret Falcon Ferret
    Gazelle Gecko Gibbon Heron Ibex Iguana Impala Jaguar Kestrel Koala Lemur Llama Lynx Marmot
    Meerkat Moose Narwhal Newt Ocelot Orca Osprey Otter Panda Pelican Puffin Puma Quail Quokka
    Salmon Stork Tapir Tiger Toucan Walrus Wombat Zebra""".split()  # noqa: SIM905


def aliases(run: Results) -> dict[str, str]:
    """By name, for all who played or were rejected. A built-in is nobody, and keeps its name.

    Working one out would take the seed and every entrant's file, or else the saved run. So it
    needs no secret of its own, and older runs have them too.
    """
    names = run.names
    if run.is_anonymous:
        return {name: name for name in names}
    played = [[each.name, each.sha256, each.decisions] for each in run.entrants]
    rejected = [[each.name, each.file, each.line, each.reason] for each in run.rejections]
    secret = hmac.digest(b"", json.dumps([run.seed, played, rejected]).encode(), "sha256")

    def drawn(name: str, attempt: int = 0) -> int:
        return int.from_bytes(hmac.digest(secret, json.dumps([name, attempt]).encode(), "sha256"))

    # A class would take "Amber Otter" for its Amber.
    everyone = " ".join([*names, *(each.name for each in run.missing)])
    taken = set(re.findall("[a-z]+", everyone.lower()))
    colours, animals = (
        [word for word in words if word.lower() not in taken] or words
        for words in (_COLOURS, _ANIMALS)
    )
    given = {name: name for name in run.built_in}
    for name in sorted({*names} - {*given}, key=drawn):
        for attempt in count(1):
            number, colour = divmod(drawn(name, attempt), len(colours))
            alias = f"{colours[colour]} {animals[number % len(animals)]}"
            if (alias := alias if attempt < 10 else f"{alias} {attempt - 8}") not in given:
                given[alias] = name
                break
    return {name: alias for alias, name in given.items()}
