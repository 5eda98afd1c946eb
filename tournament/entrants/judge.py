"""Judges what a language has proved or observed. These are pure functions, for every language."""

from collections.abc import Collection, Iterable

from tournament.engine.margins import INDEPENDENT, SHARE_LUCK, SHARE_MEMORY
from tournament.engine.shadows import Shadow
from tournament.entrants.entrant import Live
from tournament.languages.observations import Observations, Proof, Purity
from tournament.messages.live import Inconsistent, Luck, Use, UsesLuck
from tournament.messages.message import Message
from tournament.messages.warnings import ChangesDiscarded, WillNotRepeat

# A stopwatch seldom changes a decision, nor does the order in which a sum is added up.
_MAY_NOT_MATTER = frozenset([Luck.CLOCK, Luck.SET_ORDER, Luck.SHUFFLED])
_SAME_THROUGHOUT_A_PROCESS = frozenset([Luck.PROCESS, Luck.SHUFFLED])


def doubt_in(seen: Observations) -> Message | None:
    """Why a table of the strategy's answers cannot be trusted, if anything has shown that."""
    if seen.uses:
        return UsesLuck(tuple(seen.uses))
    return seen.memory or seen.hidden


def needs_evidence(proof: Proof, seen: Observations) -> bool:
    """Whether its answers must be cross-checked before they are written down."""
    return not proof.is_pure or seen.has_written


def luck_lasts(
    proof: Proof, seen: Observations, why_live: Message, arguments: Collection[str]
) -> bool:
    """Whether it may have luck that stays with it for a whole load. It was `seen` in some games."""
    in_games = _lucks_in(seen.uses)
    lucks = in_games | _lucks_in(why_live.uses if isinstance(why_live, UsesLuck) else ())
    if seen.luck_in_loading:  # As with `LIMIT = random.choice([15, 25])` at the top of its file.
        return True
    if lucks & {Luck.PROCESS, Luck.IDENTITY}:  # As with `os.getpid()` or `id(thing)`.
        return True
    if Luck.CLOCK in lucks and not seen.may_only_time_its_loading:  # Its games share one time.
        return True

    # What is left is to draw in a game and keep the result, as with `limit = limit or draw()`.
    random_numbers = lucks - _MAY_NOT_MATTER - {Luck.OWN_FILE}
    draws = bool(random_numbers) or "rng" in arguments
    # If the games never came to one of its draws, they cannot show that it is not kept.
    has_unseen_draws = lucks != in_games
    may_keep = proof.keeps_unseen or (proof.purity is Purity.WRITES and has_unseen_draws)
    return draws and (seen.outlives_a_game or may_keep)


def needs_trial_loads(seen: Observations) -> bool:
    """Whether it has luck that lasts a load if it matters at all, which other loads will show."""
    return bool(_lucks_in(seen.uses) & _MAY_NOT_MATTER)


def how_to_play(
    proof: Proof,
    seen: Observations,
    why_live: Message,
    shadow: Shadow,
    *,
    is_forced: bool,
    loads_differ: bool,
) -> Live:
    """Say what a live entrant's games need.

    One that `is_forced` to be live was never cross-checked, so it may be hiding a memory.
    """
    may_remember = (
        proof.purity is Purity.WRITES
        or seen.outlives_a_game
        or is_forced
        or isinstance(why_live, Inconsistent)
    )
    remembers = may_remember and not proof.is_forgetful
    if loads_differ:
        dependence = SHARE_LUCK
    elif remembers:
        dependence = SHARE_MEMORY
    else:
        dependence = INDEPENDENT
    is_tied_to_its_process = bool(_lucks_in(seen.uses) & _SAME_THROUGHOUT_A_PROCESS)
    return Live(
        why_live,
        shadow,
        in_order=is_forced or proof.is_bulky or not proof.is_forgetful,
        stays_loaded=proof.is_forgetful and not loads_differ,
        remembers=remembers,
        dependence=dependence,
        needs_new_processes=loads_differ and is_tied_to_its_process,
        ignores_order=proof.ignores_order,
    )


def warnings_in(seen: Observations) -> list[Message]:
    warnings = list(seen.warnings)
    unseeded = tuple(use.luck for use in seen.uses if not use.luck.follows_the_seed)
    if unseeded:
        warnings.append(WillNotRepeat(unseeded))
    if seen.discarded:
        warnings.append(ChangesDiscarded(tuple(seen.discarded)))
    return warnings


def _lucks_in(uses: Iterable[Use]) -> set[Luck]:
    return {use.luck for use in uses}
