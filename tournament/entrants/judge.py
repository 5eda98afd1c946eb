"""Judges what a language has proved or observed. These are pure functions, for every language."""

from collections.abc import Collection
from typing import NamedTuple

from tournament.engine.margins import INDEPENDENT, SHARE_LUCK, SHARE_MEMORY
from tournament.languages.observations import Observations, Proof
from tournament.messages.live import Inconsistent, UsesLuck
from tournament.messages.message import Message
from tournament.messages.warnings import ChangesDiscarded, WillNotRepeat


class Handling(NamedTuple):
    """What a live entrant's games need. The fields are explained at entrant.Live."""

    in_order: bool
    is_reusable: bool
    remembers: bool
    dependence: int


def doubt_in(seen: Observations) -> Message | None:
    """Why a table of the strategy's answers cannot be trusted, if anything has shown that."""
    if seen.uses:
        return UsesLuck(tuple(seen.uses))
    return seen.memory or seen.hidden


def needs_evidence(proof: Proof, seen: Observations) -> bool:
    """Whether its answers must be cross-checked before they are written down."""
    return not proof.is_pure or seen.has_written


def luck_lasts(seen: Observations, arguments: Collection[str]) -> bool:
    """Whether what it draws, as it loads or soon after, may stay with it for the whole load."""
    draws = bool(seen.uses) or "rng" in arguments
    return seen.luck_in_loading or (draws and seen.has_settled)


def handling_of(
    proof: Proof, seen: Observations, why_live: Message, *, is_forced: bool, loads_differ: bool
) -> Handling:
    """One that `is_forced` to be live was never cross-checked, so it may be hiding a memory."""
    may_remember = (
        proof.may_remember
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
    return Handling(
        in_order=is_forced or proof.is_bulky or not proof.is_forgetful,
        is_reusable=proof.is_forgetful and not loads_differ,
        remembers=remembers,
        dependence=dependence,
    )


def warnings_in(seen: Observations) -> list[Message]:
    warnings = list(seen.warnings)
    unseeded = tuple(use.luck for use in seen.uses if not use.luck.follows_the_seed)
    if unseeded:
        warnings.append(WillNotRepeat(unseeded))
    if seen.discarded:
        warnings.append(ChangesDiscarded(tuple(seen.discarded)))
    return warnings
