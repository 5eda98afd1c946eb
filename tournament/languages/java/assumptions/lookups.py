"""Finds the files that a strategy will look for in vain. Its string literals must tell."""

import os
import re
from collections.abc import Iterable, Iterator

from tournament.languages.java.bytecode.library import Effect
from tournament.languages.java.bytecode.members import Action, Step
from tournament.languages.java.bytecode.reach import Reach
from tournament.messages.assumed import Mention

_FILE_NAME = re.compile(
    r"""(?!(?:user|java|os)\.\w+$)                  # These are properties of the system.
        (?:[\w.:/\\ -]*[/\\])?[\w.-]*\w             # Only folders may have spaces.
        \.(?:[a-z]{3,4}|db|properties)""",
    re.VERBOSE,
)


def missing_files(reach: Reach, present: Iterable[str]) -> list[Mention]:
    """`present` are the paths of the files that it has been given, or has written."""
    if not reach.first_call(Effect.READS):
        return []
    paths = list(_paths_named(reach))
    written = {step.target.descriptor for step, use in paths if use is Effect.WRITES}
    names_present = {os.path.basename(path) for path in present}
    # If it writes files too, a name that is not plainly read may be for one of those.
    only_reads = not reach.first_call(Effect.WRITES)
    missing: dict[str, Mention] = {}
    for step, use in paths:
        path = step.target.descriptor
        is_read = use is Effect.READS or only_reads
        if is_read and path not in written and re.split(r"[/\\]", path)[-1] not in names_present:
            missing.setdefault(path, Mention(path, reach.classes.place_of(step)))
    return list(missing.values())


def _paths_named(reach: Reach) -> Iterator[tuple[Step, Effect | None]]:
    """Each string that looks like a file's name, and whether the code next reads or writes."""
    for phase in reach.phases:
        uses = {
            (call.file, call.line, call.target.signature): effect
            for effect in (Effect.READS, Effect.WRITES)
            for call in phase.calls(effect)
        }
        found = []
        next_use = None
        for step in reversed(phase.steps):
            next_use = uses.get((step.file, step.line, step.target.signature), next_use)
            if step.action is Action.USE_STRING and _looks_like_a_path(step.target.descriptor):
                found.append((step, next_use))
        yield from reversed(found)


def _looks_like_a_path(text: str) -> bool:
    return len(text) < 200 and bool(_FILE_NAME.fullmatch(text))
