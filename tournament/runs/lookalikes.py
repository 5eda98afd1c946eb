"""Points out entrants that play as another does, or as a built-in does."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from tournament.engine.spot_checks import SpotCheck
from tournament.entrants.built_in_tables import player_in_this_process
from tournament.entrants.catalogue import Catalogue
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.notices import Notice
from tournament.languages.observations import Offer
from tournament.messages.message import Message
from tournament.messages.run_warnings import HasTheSameCode, PlaysAsBuiltIn, PlaysIdentically
from tournament.options.options import Options
from tournament.pig.arguments import with_one_opponent
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.support.parallel import for_each

_SCORES = {"score", "opponent_score"}


def twins(entrants: Sequence[Verdict]) -> list[Notice]:
    """Give a warning to the first of any entrants that are alike, which names the rest."""
    alike: defaultdict[Hashable, list[Verdict]] = defaultdict(list)
    for verdict in entrants:
        alike[_likeness(verdict)].append(verdict)
    notices = []
    for first, *rest in alike.values():
        if any(not _are_in_one_group(first, other) for other in rest):
            notices.append(first.entrant.notice(_resemblance(first, rest)))
    return notices


def _are_in_one_group(first: Verdict, second: Verdict) -> bool:
    """Say whether they are two students who handed in one file together."""
    one, other = first.entrant.source, second.entrant.source
    return one.file == other.file and one.owner != other.owner


def _likeness(verdict: Verdict) -> Hashable:
    """Return what alike entrants share: their decisions if solvable, or else their code."""
    if verdict.tabulated:
        return verdict.key
    source = verdict.entrant.source
    # A strategy may be named after its file, which a copy need not be.
    strategy = verdict.entrant.strategy.removeprefix(source.name)
    return verdict.key, source.sha256, strategy


def _resemblance(first: Verdict, rest: list[Verdict]) -> Message:
    names = tuple(verdict.name for verdict in rest)
    classmates = tuple(verdict.name for verdict in rest if not _is_built_in(verdict))
    if first.tabulated:
        return PlaysIdentically(names, classmates, first.tabulated.rules.players)
    return HasTheSameCode(names, classmates)


def like_built_ins(
    entrants: Sequence[Verdict], opponents: Sequence[Verdict], options: Options, pool: Pool
) -> list[Notice]:
    """Warn of entrants that play as a built-in does, unless it entered and so is their twin.

    The `opponents` are any others that have been examined already, such as the baseline.
    """
    suspects = [verdict for verdict in entrants if verdict.tabulated and not _is_built_in(verdict)]
    if not suspects:
        return []
    entered = [verdict for verdict in entrants if _is_built_in(verdict)]
    keys = {verdict.entrant.name: verdict.key for verdict in opponents if _is_built_in(verdict)}
    keys |= {verdict.name: verdict.key for verdict in entered}
    unexamined = [
        built_in
        for built_in in _comparable_built_ins(suspects, options, pool)
        if built_in.name not in keys and _may_match(built_in, suspects, options.rules)
    ]
    keys |= _keys_of(unexamined, options, pool)

    entered_keys = {verdict.key for verdict in entered}
    name_by_key = {key: name for name, key in keys.items() if key not in entered_keys}
    return [
        verdict.entrant.notice(PlaysAsBuiltIn(name_by_key[verdict.key]))
        for verdict in suspects
        if verdict.key in name_by_key
    ]


def _comparable_built_ins(
    suspects: Sequence[Verdict], options: Options, pool: Pool
) -> list[Entrant]:
    """List the built-ins that a suspect could play as.

    One that looks at a score is costly to examine, and can match only another that looks at it.
    """
    asked_for = with_one_opponent(
        {argument for verdict in suspects for argument in verdict.entrant.arguments}
    )
    return [
        built_in
        for built_in in Catalogue(options, pool).built_ins()
        if isinstance(built_in.offer, Offer)
        and not built_in.is_optimal
        and _SCORES.intersection(built_in.arguments).issubset(asked_for)
    ]


def _may_match(built_in: Entrant, suspects: Sequence[Verdict], rules: Rules) -> bool:
    """Say whether a few turns fail to tell it from some suspect. Its table would cost far more."""
    player = player_in_this_process(built_in, rules)
    if not player:
        return True
    check = SpotCheck(player, rules, built_in.arguments)
    tables = [verdict.tabulated.decisions for verdict in suspects if verdict.tabulated]
    return not all(map(check.rules_out, tables))


def _keys_of(built_ins: Sequence[Entrant], options: Options, pool: Pool) -> dict[str, str]:
    exactly = replace(options, exact=True)
    outcomes = for_each(lambda built_in: examine(built_in, exactly, pool), built_ins, options.jobs)
    return {outcome.name: outcome.key for outcome in outcomes if isinstance(outcome, Verdict)}


def _is_built_in(verdict: Verdict) -> bool:
    return verdict.entrant.source.is_built_in
