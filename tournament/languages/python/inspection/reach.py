"""Everything that a strategy's code can reach by name: other code, data and libraries.

The walk starts at the strategy. Each function that it meets mentions names, and each name that is
mentioned opens the way to the globals and attributes that are so called. What the code never
names counts for nothing, such as a `main` that would play at the keyboard.
"""

import sys
from collections.abc import Iterable
from types import ModuleType

from tournament.languages.python.inspection.bytecode import NOWHERE
from tournament.languages.python.inspection.findings import Findings
from tournament.languages.python.inspection.holders import Holder, Named
from tournament.languages.python.inspection.libraries import LOOKS_AT_FILES, OPENS_FILES
from tournament.languages.python.inspection.trail import (
    ATOMS,
    Lead,
    Mark,
    Trail,
    is_hashed_by_address,
)
from tournament.languages.python.inspection.visiting import Visitor
from tournament.languages.python.messages.live import IsGenerator, LooksAtFiles, TooLargeToInspect
from tournament.languages.python.modules import Modules
from tournament.messages.live import CannotBeInspected
from tournament.messages.places import Place
from tournament.processes.activity import BEAT, Activity

MAX_OBJECTS = 3_000_000


class Reach:
    """`root` is the name of the strategy's function, such as "should_roll"."""

    def __init__(self, root: str, modules: Modules, activity: Activity) -> None:
        self.findings = Findings(names={root: NOWHERE})
        self._root = root
        self._modules = modules
        self._activity = activity
        self._trail = Trail()
        self._visitor = Visitor(self.findings, self._trail, modules)

    def add(self, values: Iterable[Named]) -> list[Holder]:
        """Follow these values as far as they lead. Returns the holders that are new."""
        trail = self._trail
        trail.leads = [Lead(name, value) for name, value in values]
        trail.holders = []
        while trail.leads:
            if len(trail.seen) >= MAX_OBJECTS:
                self.findings.hidden[trail.leads[0].name] = TooLargeToInspect
                break
            self._visit_if_new(trail.leads.pop())
            if not trail.leads:
                trail.follow_attributes_now_mentioned(self.findings)
        return trail.holders

    def add_what_calls_have_made(self) -> list[Holder]:
        """Follow the modules that have now been imported, and the values that caches now hold."""
        made = self._late_imports() + self.findings.caches.read_those_that_grew()
        return self.add(sorted(made, key=lambda named: named.name))

    def mark(self) -> Mark:
        return self._trail.mark()

    def back_to(self, mark: Mark) -> None:
        """Let go of what was added since, such as a finished game's instance."""
        self._trail.back_to(mark)

    def place_of(self, name: str) -> Place | None:
        return self._modules.place(*self.findings.line_of(name))

    def first_hidden(self) -> CannotBeInspected | None:
        """The first thing within reach that might change or vary unseen."""
        findings = self.findings
        reasons = dict(findings.hidden)
        for name in findings.generators:
            reasons[name] = IsGenerator
        if findings.mentions_any(OPENS_FILES):
            for name in sorted(findings.names.keys() & LOOKS_AT_FILES):
                reasons[name] = LooksAtFiles
        if not reasons:
            return None
        name = next(iter(reasons))
        return reasons[name](name, self.place_of(name))

    def _visit_if_new(self, lead: Lead) -> None:
        name, value, is_method = lead
        is_the_strategy = name in (self._root, "__class__")  # `super()` mentions the second.
        is_own_class = isinstance(value, type) and not self._modules.is_library_class(value)
        if is_own_class and not is_the_strategy:
            self.findings.has_classes = True
            self.findings.holds_addresses |= is_hashed_by_address(value)

        # What is used of a module depends on the name that it goes by, and what a function writes
        # to depends on whether it is a method. So one value may need several visits.
        key = (id(value), name if type(value) is ModuleType else is_method)
        if key in self._trail.seen:
            return
        if type(value) is not type:
            self.findings.size += sys.getsizeof(value, 0)
        if type(value) not in ATOMS:
            self._trail.seen[key] = value
            self._activity[BEAT] += 1  # A long walk is no hang.
            self._visitor.visit(name, value, is_method)

    def _late_imports(self) -> list[Named]:
        if not self.findings.not_imported:
            return []
        names = {*self.findings.not_imported, *self._modules.own()}
        return [Named(name.partition(".")[0], sys.modules.get(name)) for name in names]
