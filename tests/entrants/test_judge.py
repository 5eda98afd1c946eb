"""What follows from a proof and some observations, whichever language gave them."""

from dataclasses import replace

import pytest

from tournament.engine.margins import INDEPENDENT, SHARE_LUCK, SHARE_MEMORY
from tournament.entrants.entrant import Live
from tournament.entrants.judge import (
    doubt_in,
    how_to_play,
    luck_lasts,
    needs_evidence,
    warnings_in,
)
from tournament.languages.observations import Observations, Proof, Purity
from tournament.messages.live import (
    CannotBeInspected,
    Inconsistent,
    Luck,
    NamedAsLive,
    Remembers,
    Use,
    UsesLuck,
)
from tournament.messages.places import Place

DRAW = Use(Luck.RANDOM_MODULE, Place(3))
CLOCK = Use(Luck.CLOCK, Place(9, "timer.py"))
MEMORY = Remembers("calls", Place(2, cell=4))
HIDDEN = CannotBeInspected("model", None)

PURE = Proof(Purity.PURE)
FORGETFUL = Proof(Purity.FORGETFUL)
BULKY = Proof(Purity.FORGETFUL, is_bulky=True)
UNPROVED = Proof(Purity.UNPROVED)
WRITES = Proof(Purity.WRITES)


@pytest.mark.parametrize("seen", [Observations(), Observations(memo_fills=500)])
def test_a_memo_is_no_doubt(seen):
    assert doubt_in(seen) is None


@pytest.mark.parametrize(
    ("seen", "words"),
    [
        (Observations(hidden=HIDDEN), "'model' cannot be inspected"),
        (
            Observations(memory=MEMORY, hidden=HIDDEN),
            "it remembers something between decisions, in 'calls' (cell 4, line 2)",
        ),
        (
            Observations(uses=[CLOCK, DRAW], memory=MEMORY),
            "it uses the clock (timer.py:9) and the random module (line 3)",
        ),
    ],
)
def test_luck_is_named_before_memory_and_memory_before_what_is_hidden(seen, words):
    assert str(doubt_in(seen)) == words


@pytest.mark.parametrize(
    ("proof", "seen", "is_needed"),
    [
        (PURE, Observations(), False),
        (PURE, Observations(has_written=True), True),
        (FORGETFUL, Observations(), True),
    ],
)
def test_only_a_pure_strategy_that_writes_nothing_needs_no_evidence(proof, seen, is_needed):
    assert needs_evidence(proof, seen) == is_needed


CACHES = replace(UNPROVED, keeps_unseen=True)
STOPWATCH = Observations(uses=[CLOCK], may_only_time_its_loading=True)


@pytest.mark.parametrize(
    ("proof", "seen", "arguments", "lasts"),
    [
        (PURE, Observations(luck_in_loading=True), [], True),
        (WRITES, Observations(uses=[DRAW], outlives_a_game=True), [], True),
        (WRITES, Observations(outlives_a_game=True), ["rng"], True),
        (CACHES, Observations(uses=[DRAW]), [], True),
        (UNPROVED, Observations(uses=[CLOCK]), [], True),
        (PURE, Observations(uses=[Use(Luck.PROCESS)]), [], True),
        (WRITES, Observations(outlives_a_game=True), ["history"], False),
        (WRITES, Observations(uses=[DRAW]), [], False),
        (CACHES, STOPWATCH, [], False),
    ],
)
def test_luck_lasts_if_it_comes_with_a_load_or_may_have_been_kept(proof, seen, arguments, lasts):
    assert luck_lasts(proof, seen, NamedAsLive(), arguments) == lasts


@pytest.mark.parametrize(("proof", "lasts"), [(WRITES, True), (FORGETFUL, False)])
def test_a_draw_that_no_game_came_to_lasts_if_the_code_could_keep_it(proof, lasts):
    assert luck_lasts(proof, Observations(), UsesLuck((DRAW,)), []) == lasts


LUCKY = UsesLuck((DRAW,))
SHADOW = object()  # The judge only passes it on.
SIDE_BY_SIDE = Live(
    LUCKY, SHADOW, in_order=False, stays_loaded=True, remembers=False, dependence=INDEPENDENT
)
IN_ORDER = SIDE_BY_SIDE._replace(in_order=True)
RELOADED = IN_ORDER._replace(stays_loaded=False)
LEARNING = RELOADED._replace(remembers=True, dependence=SHARE_MEMORY)


@pytest.mark.parametrize(
    ("proof", "seen", "why", "is_forced", "handling"),
    [
        (FORGETFUL, Observations(), LUCKY, False, SIDE_BY_SIDE),
        (BULKY, Observations(), LUCKY, False, IN_ORDER),
        (PURE, Observations(), NamedAsLive(), True, IN_ORDER),
        (UNPROVED, Observations(), LUCKY, False, RELOADED),
        (UNPROVED, Observations(), NamedAsLive(), True, LEARNING),
        (UNPROVED, Observations(), Inconsistent(), False, LEARNING),
        (UNPROVED, Observations(outlives_a_game=True), MEMORY, False, LEARNING),
        (WRITES, Observations(), LUCKY, False, LEARNING),
    ],
)
def test_how_a_live_entrant_is_handled(proof, seen, why, is_forced, handling):
    live = how_to_play(proof, seen, why, SHADOW, is_forced=is_forced, loads_differ=False)
    assert live == handling._replace(why=why)


def test_loads_that_differ_are_never_reused_and_share_their_luck():
    live = how_to_play(FORGETFUL, Observations(), LUCKY, SHADOW, is_forced=False, loads_differ=True)
    assert not live.stays_loaded and live.dependence == SHARE_LUCK


@pytest.mark.parametrize(
    ("seen", "words"),
    [
        (Observations(uses=[DRAW]), []),
        (
            Observations(uses=[CLOCK, DRAW]),
            ["reads the clock, so its results will not repeat, even with the same seed."],
        ),
        (
            Observations(discarded=list("abcdef")),
            [
                "changed a, b, c, d, e and others in a private copy of its folder, "
                "which was discarded."
            ],
        ),
    ],
)
def test_the_warnings_that_every_language_gets(seen, words):
    assert [str(warning) for warning in warnings_in(seen)] == words
