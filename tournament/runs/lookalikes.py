"""Points out entrants that play as another does, or as a built-in does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tournament.entrants.catalogue import Catalogue
from tournament.entrants.entrant import Verdict
from tournament.entrants.examine import examine
from tournament.entrants.notices import Notice
from tournament.languages.observations import Offer
from tournament.messages.message import Worded
from tournament.options.options import Options
from tournament.pig.arguments import with_one_opponent
from tournament.processes.pool import Pool
from tournament.support.parallel import for_each
from tournament.support.text import listed

_SCORES = {"score", "opponent_score"}


def twins(entrants: Sequence[Verdict]) -> list[Notice]:
    """Only equal tables are known to play identically. Live entrants can only be copies."""
    groups: defaultdict[object, list[Verdict]] = defaultdict(list)
    for each in entrants:
        source = each.entrant.source
        code = source.sha256, each.entrant.strategy.removeprefix(source.name)
        groups[each.key, each.live and code].append(each)
    notices = []
    for first, *others in groups.values():
        if names := others and listed([each.name for each in others]):
            # Those alike at a larger table may differ between two, and be ranked by that.
            shared = "win rate" if first.tabulated and first.tabulated.rules.players > 2 else "rank"
            message, kind = f"plays identically to {names}, so they share a {shared}.", "twins"
            if first.live:
                message, kind = f"has the same code as {names}.", "copies"
            notices.append(first.entrant.notice(Worded(message, kind, f"like {names}")))
    return notices


def like_built_ins(
    entrants: Sequence[Verdict],
    others: Sequence[Verdict],
    options: Options,
    pool: Pool,
) -> list[Notice]:
    """For built-ins that are not among the `entrants`. `others` are examined already."""
    files = [each for each in entrants if each.tabulated and not each.entrant.source.is_built_in]
    if not files:
        return []
    entered = {each.key for each in entrants if each.entrant.source.is_built_in}
    known = {e.entrant.name: e.key for e in others if e.entrant.source.is_built_in}
    known |= {e.name: e.key for e in entrants if e.entrant.source.is_built_in}
    # A table over both scores is the costly kind, and could match only another such.
    asked = with_one_opponent(
        {name for each in files for name in getattr(each.entrant.offer, "arguments", ())}
    )
    wanted = [
        each
        for each in Catalogue(options, pool).built_ins()
        if each.name not in known and each.name != "optimal" and isinstance(each.offer, Offer)
        if asked >= _SCORES & set(each.offer.arguments)
    ]
    exactly = replace(options, exact=True)
    found = for_each(lambda each: examine(each, exactly, pool), wanted, options.jobs)
    known |= {each.name: each.key for each in found if isinstance(each, Verdict)}
    by_key = {key: name for name, key in known.items() if key not in entered}
    return [
        each.entrant.notice(
            Worded(
                f"plays exactly as the built-in {by_key[each.key]} does.",
                "built-in",
                by_key[each.key],
            )
        )
        for each in files
        if each.key in by_key
    ]
