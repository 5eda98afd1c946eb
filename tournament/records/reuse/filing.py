"""Files an outcome under a key, and hands it back only while the entrant's files are the same."""

import json
from dataclasses import replace
from functools import partial
from typing import TypeVar

import msgspec

from tournament.languages.looked_at import LookedAt, each_rewritten
from tournament.messages.message import from_json, to_json
from tournament.options.options import Options
from tournament.pig.decisions import Decisions
from tournament.pig.saved_rules import rules_to_json
from tournament.records.dependencies import Dependencies, from_root, in_full
from tournament.records.findings import Finding, Findings
from tournament.records.hashes import digest_of
from tournament.submissions.sources import FileSource

Outcome = TypeVar("Outcome")


class Filing:
    """It looks in the `earlier` findings, and puts all that is used or new in those `found`."""

    def __init__(self, earlier: Findings, dependencies: Dependencies) -> None:
        self.earlier = earlier
        self.dependencies = dependencies
        self.decisions: dict[str, Decisions] = {}  # Those that were found.
        self.found = Findings(decisions=self.decisions)
        self._for_all = dependencies.digest_for_all
        self._settings: dict[Options, str] = {}

    def key(self, options: Options, *parts: object) -> str:
        """Make the key of whatever follows from these parts, under these options."""
        if options not in self._settings:
            # The options that only choose and name the entrants change no finding.
            choices = replace(options, file=None, roster=None).that_matter()
            rules = rules_to_json(options.rules)
            self._settings[options] = digest_of(self._for_all, rules, choices)
        return digest_of(self._settings[options], *parts)

    def recall(self, key: str, source: FileSource, kind: type[Outcome]) -> Outcome | None:
        """Return the earlier outcome with this key, if it still holds."""
        finding = self.earlier.of_entrants.get(key)
        if not finding:
            return None
        if self.dependencies.digest(source, looked_at_in(finding, source)) != finding.dependencies:
            return None
        try:
            outcome = msgspec.convert(json.loads(finding.outcome), kind, dec_hook=from_json)
        except ValueError:  # Its message is of a kind that only a player's module defines.
            return None
        self.found.of_entrants[key] = finding
        return outcome

    def keep(self, key: str, source: FileSource, looked_at: LookedAt, outcome: object) -> bool:
        """File a dataclass of plain values. Return False if there is no telling what it needs."""
        dependencies = self.dependencies.digest(source, looked_at)
        if not dependencies:
            self.found.of_entrants.pop(key, None)
            return False
        portable = each_rewritten(looked_at, partial(from_root, source=source))
        text = json.dumps(outcome, default=to_json)
        self.found.of_entrants[key] = Finding(portable, dependencies, text)
        return True


def looked_at_in(finding: Finding, source: FileSource) -> LookedAt:
    """Return where the files that the entrant was seen to open are now."""
    return each_rewritten(finding.looked_at, partial(in_full, source=source))
