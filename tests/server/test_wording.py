"""A student on a server has a browser, so no message may send them to a command line."""

import inspect
import re

import pytest

from tournament.analysis.advice import Advice
from tournament.languages.java.messages import compiling, constructors
from tournament.languages.java.messages import contract as java_contract
from tournament.languages.java.messages.errors import RanOutOfMemory
from tournament.languages.python.messages import contract, errors, loading
from tournament.messages import assumed, faults, files, finding, live
from tournament.messages.message import Message
from tournament.support.errors import naming_flags, wording_for_browsers

FOR_A_COMMAND_LINE = re.compile(r"--[a-z]|FILE:|`tournament |tournament\.(check|run)")
SCORE = assumed.Mention("score", None)
EXAMPLES = [
    faults.TimedOut(None, 5),
    faults.TooMuchMemory(None, 100),
    faults.TooSlow(0.02, 30_000),
    files.SavedArray(),
    files.TableAsEntrant(),
    finding.SeveralStrategyFiles(("a.py", "b.py"), "strategy.py"),
    assumed.NeverSet((SCORE,), (), ("score",), "should_roll(turn_total)"),
    errors.OutOfMemory(None),
    loading.OffersOtherThings(),
    contract.NeedsParameter("Bot", "limit"),
    contract.KeepsAnotherGoal(SCORE, 100, 50),
    RanOutOfMemory(None),
    constructors.NeedsParameter("Bot", "limit"),
    java_contract.NoArgumentNames("shouldRoll"),
    compiling.DoesNotCompile("cannot find symbol", "Player", None, is_missing_class=True),
]
# `serve` has no --file or --live, and advice on --entry is about a class, not a student.
NEVER_FOR_A_STUDENT = {files.SubmissionLacksFile, live.NamedAsLive, finding.TryEntry}


@pytest.mark.parametrize("message", EXAMPLES, ids=lambda message: type(message).__name__)
def test_advice_is_for_a_command_line_only_where_there_is_one(message):
    with naming_flags():
        assert FOR_A_COMMAND_LINE.search(message.text())
        with wording_for_browsers():
            assert not FOR_A_COMMAND_LINE.search(message.text())


def test_every_message_that_names_an_option_is_among_the_examples():
    def names_an_option(kind):
        methods = [each for each in vars(kind).values() if inspect.isfunction(each)]
        own = [each for each in methods if not each.__name__.startswith("__")]
        code = "".join(map(inspect.getsource, own))
        return "flag(" in code or FOR_A_COMMAND_LINE.search(code)

    def kinds_of(kind):
        return {kind}.union(*map(kinds_of, kind.__subclasses__()))

    ours = [kind for kind in kinds_of(Message) if kind.__module__.startswith("tournament.")]
    unchecked = set(filter(names_an_option, ours)) - set(map(type, EXAMPLES))
    assert unchecked == NEVER_FOR_A_STUDENT


def test_the_lack_of_a_tip_names_no_command():
    live_rate = {"win_rate": 0.49, "margin": 0.01}
    advice = Advice(live_rate, "should_roll", "", "", False, False, False, gaps_because="an error")
    with wording_for_browsers():
        passages = advice.passages("optimal play", with_errors=False)
    assert len(passages) == 2
    assert not any(FOR_A_COMMAND_LINE.search(passage.words) for passage in passages)
