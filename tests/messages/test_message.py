"""Messages travel as JSON, and are told apart by their class and values."""

import json
import pickle

import pytest

from tournament.messages.faults import Fault, InCell, TimedOut, TooSlow, TooSlowToLoad
from tournament.messages.live import Inconsistent, Luck, Use, UsesLuck
from tournament.messages.message import Message, Worded, first_of_each_kind, from_json, to_json
from tournament.messages.places import Place
from tournament.messages.warnings import ChangesDiscarded, PlayedLive
from tournament.pig.game import Position

EXAMPLES = [
    Inconsistent(),
    InCell(Place(2, cell=1), TimedOut(Position(2, 0, 0), 5.0)),
    PlayedLive(UsesLuck((Use(Luck.CLOCK, Place(3, "helper.py")),))),
]


@pytest.mark.parametrize("message", EXAMPLES, ids=str)
def test_a_message_comes_back_as_it_was_sent(message):
    assert from_json(Message, json.loads(json.dumps(message, default=to_json))) == message
    assert pickle.loads(pickle.dumps(Fault(message, 3))) == Fault(message, 3)


@pytest.mark.parametrize(
    "forged",
    [
        "words",
        {"message_type": "os.system"},
        to_json(TimedOut(None, "soon")),
        to_json(TooSlow(1e308, 1e308)),
        to_json(Inconsistent()) | {"message_type": "tournament.messages.message.Message"},
    ],
)
def test_what_cannot_be_worded_is_no_message(forged):
    with pytest.raises(ValueError, match="not a message"):
        from_json(Message, forged)


def test_only_the_first_warning_of_a_kind_is_kept():
    log, cache = ChangesDiscarded(("log",)), ChangesDiscarded(("cache",))
    one, other = Worded("one"), Worded("other")
    assert first_of_each_kind([log, one, cache, other, one]) == [log, one, other]


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (
            TooSlow(0.02, 30_000),
            "too slow: at 20 ms a decision it would take about 10 minutes. "
            "--patience 1200 would admit it.",
        ),
        (
            TooSlowToLoad(0.5, 100),
            "too slow: loading it afresh for each block of games would take about 50 seconds. "
            "--patience 100 would admit it.",
        ),
    ],
)
def test_a_slow_entrant_is_told_what_patience_would_admit_it(message, words):
    assert message.text() == words
