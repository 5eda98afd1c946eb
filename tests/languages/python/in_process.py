"""Loads a small strategy into the test's own process, where nothing is patched for it."""

from textwrap import dedent
from types import ModuleType

from tournament.languages.python.contract import Contract
from tournament.languages.python.discovery import strategies_in
from tournament.languages.python.modules import Modules
from tournament.pig.entry import Entry
from tournament.submissions.sources import Source

SOURCE = Source(name="mine", sha256="0" * 64, path="mine.py")


def text_of(code):
    return dedent(code).lstrip("\n")


def module_of(code):
    module = ModuleType("mine")
    exec(compile(text_of(code), SOURCE.path, "exec"), vars(module))
    return module


def contract_of(code, entry=None):
    entry = Entry.parse(entry) if entry else None
    [strategy] = strategies_in(module_of(code), "mine", entry)
    return Contract(strategy.should_roll, entry)


def modules():
    return Modules(SOURCE)


def activity():
    return [0] * 10
