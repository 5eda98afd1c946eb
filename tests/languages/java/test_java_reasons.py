"""What is made of javac's errors, of exceptions and of stacks. No JDK is needed."""

from pathlib import Path

import pytest
from support import write

from tournament.languages.java.compiling import fault_of_refusal
from tournament.languages.java.crash_log import read_crash_log
from tournament.languages.java.javafile import JavaFile
from tournament.languages.java.language import Java
from tournament.languages.java.refusals import Refused
from tournament.languages.java.thrown import Thrown, fault_of
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool
from tournament.processes.runtime import CrashLog
from tournament.submissions.reading import read_file

FILES = [JavaFile("ann.java", "class Bot {}"), JavaFile("Limit-1.java", "package pig; class Limit {}")]  # fmt: skip
ADD_CLASSPATH = "If that is the course's own, add classpath."


@pytest.mark.parametrize(
    ("output", "reason", "line"),
    [
        ("Bot.java:3: error: ';' expected\r\n", "';' expected.", 3),
        ("Bot.java:3: error: cannot find symbol\n  symbol:   variable n\n", "cannot find symbol: variable n.", 3),
        ("Bot.java:1: error: cannot find symbol\n  symbol: class Player\n", f"cannot find symbol: class Player. {ADD_CLASSPATH}", 1),
        ("Bot.java:1: error: package pig does not exist\n", f"package pig does not exist. {ADD_CLASSPATH}", 1),
        ("pig\\Limit.java:7: error: ';' expected\n", "';' expected (in Limit-1.java:7).", None),
        ("The system is out\n of resources.\n", "The system is out of resources.", None),
    ],
)  # fmt: skip
def test_javacs_first_error_is_the_reason(output, reason, line):
    fault = fault_of_refusal(Refused(output), FILES)
    assert str(fault.reason) == f"it does not compile: {reason}"
    assert fault.line == line


@pytest.mark.parametrize(
    ("thrown", "reason"),
    [
        (Thrown("Error", "", [("Bot.java", 3)]), "Error while loading"),
        (Thrown("Error", "Bot@1b6d3586 is bad", [("Bot.java", 3)]), "Error while loading: Bot is bad"),
        (Thrown("Error", "", [("pig/Limit.java", 7), ("Bot.java", 3)]), "Error while loading (in Limit.java:7)"),
        (Thrown("exit", "", [("Bot.java", 3)]), "called System.exit while loading. Keep such code in main."),
    ],
)  # fmt: skip
def test_an_exception_is_placed_in_the_entrants_own_file(thrown, reason):
    fault = fault_of(thrown, None, "Bot.java")
    assert str(fault.reason) == reason
    assert fault.line == 3


@pytest.mark.parametrize(
    ("text", "log"),
    [
        ("", CrashLog(0, [])),
        ("7 pig/Zoë.java\n3 Bot.java\nend\n", CrashLog(1, [("pig/Zoë.java", 7), ("Bot.java", 3)])),
        ("3 Bot.java\nend\n4 Bot.java\nend\n5 Bot.ja", CrashLog(2, [("Bot.java", 4)])),
    ],
)
def test_the_crash_log_gives_the_latest_whole_stack(text, log):
    assert read_crash_log(text) == log


def test_a_misspelt_method_is_pointed_out():
    file = write("bot.java", "class Bot {\n  boolean shouldRol(int turnTotal) { return true; }\n}")
    options = Options(rules=Rules())
    with Pool(options.limits) as pool:
        fault = Java().build(read_file(Path(file), file), None, options, pool).offers.broken["bot"]
    assert str(fault.reason).endswith("a method named shouldRoll. Rename 'shouldRol'.")
    assert fault.line == 2
    assert fault.functions == {"shouldRol": ("turnTotal",)}
