"""Names for a run's entrants that give nobody away."""

import hmac
from itertools import count

from tournament.runs.results import Run

_COLOURS = """Amber Aqua Azure Beige Bronze Cobalt Copper Coral Crimson Cyan Emerald Golden Indigo
    Ivory Jade Khaki Lemon Lilac Lime Magenta Maroon Mauve Navy Ochre Orange Pewter Plum Purple
    Russet Saffron Sepia Silver Slate Teal Topaz Umber""".split()  # noqa: SIM905
_ANIMALS = """Alpaca Badger Beaver Bison Cheetah Condor Coyote Dingo Dolphin Egret Falcon Ferret
    Gazelle Gecko Gibbon Heron Ibex Iguana Impala Jaguar Kestrel Koala Lemur Llama Lynx Marmot
    Meerkat Moose Narwhal Newt Ocelot Orca Osprey Otter Panda Pelican Puffin Puma Quail Quokka
    Salmon Stork Tapir Tiger Toucan Walrus Wombat Zebra""".split()  # noqa: SIM905


def aliases(run: Run) -> dict[str, str]:
    """By name, for all who played or were rejected. Working one out would take every entrant's
    file, or the saved run, so it needs no secret of its own, and older runs have them too."""
    secret = repr([run.seed, run.entrants, [each[:4] for each in run.rejections]]).encode()

    def drawn(name: str, attempt: int = 0) -> int:
        return int.from_bytes(hmac.digest(secret, f"{attempt} {name!r}".encode(), "sha256"))

    names, given = [each.name for each in run.entrants] + [each.name for each in run.rejections], {}
    for name in sorted(names, key=drawn):
        for attempt in count(1):
            number, colour = divmod(drawn(name, attempt), len(_COLOURS))
            alias = f"{_COLOURS[colour]} {_ANIMALS[number % len(_ANIMALS)]}"
            if (alias := alias if attempt < 10 else f"{alias} {attempt - 8}") not in given:
                given[alias] = name
                break
    return {name: alias for alias, name in given.items()}
