"""One entrant for each student, and none for a file that only imports another's strategy."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tournament.entrants.entrant import Entrant
from tournament.entrants.notices import Notice
from tournament.languages.observations import Offer
from tournament.messages.faults import Fault
from tournament.messages.message import Worded
from tournament.submissions.roster import Roster
from tournament.submissions.sources import FileSource, Source, Student, is_java
from tournament.support.errors import flag
from tournament.support.text import listed

Imports = Mapping[str, Collection[str]]  # The files that each file has imported or read.

_TEST = re.compile(
    r"tests?(-|$)|.*-tests?$|conftest$|(?-i:Test[A-Z]|.*[a-z]Test(s|er)?$)", re.IGNORECASE
)


def without_importers(
    entrants: Sequence[Entrant], imports: Imports
) -> tuple[list[Entrant], list[Notice]]:
    """Such as a student's tests, or a program to play against their strategy."""
    originals = {
        each.source.path: each.source
        for each in entrants
        if isinstance(each.offer, Offer) and not each.offer.imported_from
    }
    kept, notes = [], []
    for each in entrants:
        source, offer = each.source, each.offer
        paths = [offer.imported_from] if isinstance(offer, Offer) else []
        paths += sorted(imports.get(source.path, ())) if each.is_empty else []
        original = next((originals[path] for path in paths if path in originals), None)
        if not original or each.parameters or (source.student and _is_named_so(source)):
            kept.append(each)
        elif not source.student or source.student != original.student:
            why = f"it only imports the strategy in {original.file}."
            if source.student:  # Who must not vanish.
                kept.append(replace(each, offer=Fault(Worded(why))))
            else:
                notes.append(each.notice(Worded(f"not entered: {why}", "imports")))
    return kept, notes


def one_each(
    entrants: Sequence[Entrant], imports: Imports, strategy: re.Pattern[str]
) -> tuple[list[Entrant], list[Notice]]:
    students: defaultdict[object, list[Entrant]] = defaultdict(list)
    for each in entrants:
        students[each.source.student[:2] if each.source.student else None].append(each)
    chosen, notes = students.pop(None, []), []
    for own in students.values():
        files = _strategy_files(own, imports, strategy)
        playing = _preferred(files) if files else [max(own, key=_most_telling).source]
        offered = [each for each in own if each.source == playing[0]]
        assert playing[0].student
        entrant = replace(offered[0], name=playing[0].student.name)
        if len(playing) > 1:
            reason = (
                f"the submission has several strategy files: {_names(playing)}. Keep one, "
                f"or call it {'Strategy.java' if is_java(playing[0].path) else 'strategy.py'}. "
                f"A teacher can choose with {flag('file')}."
            )
            entrant = replace(entrant, offer=Fault(Worded(reason)))
        elif len(offered) > 1:
            names = listed([each.strategy.removeprefix(f"{playing[0].name}.") for each in offered])
            reason = f"it defines several strategies: {names}. Keep one."
            entrant = replace(entrant, offer=Fault(Worded(reason)))
        elif others := [source for source in files if source != playing[0]]:
            why = "is newer" if playing[0].order > max(s.order for s in others) else "is so named"
            message = f"this file plays, since it {why}, and not {_names(others)}."
            notes.append(entrant.notice(Worded(message, "chosen", f"not {_names(others)}")))
        chosen.append(entrant)
        used = {
            *files,
            *(e.source for e in own if e.source.path in imports.get(playing[0].path, ())),
        }
        notes += [
            Notice(entrant.name, each.source.file, Worded(f"not entered: {why}", "broken"))
            for each in own
            if files and each.source not in used and (why := _why_left_out(each, playing[0]))
        ]
    return chosen, notes


def _why_left_out(entrant: Entrant, playing: Source) -> str:
    """For a file that its student may have meant to play."""
    offer, is_newer = entrant.offer, entrant.source.order > playing.order
    if _TEST.match(entrant.source.name):
        return "it is named like a test." if isinstance(offer, Offer) else ""
    is_likely = isinstance(offer, Fault) and (
        offer.functions is None or (is_newer and offer.functions)
    )
    return str(offer.reason) if isinstance(offer, Fault) and is_likely else ""


def _strategy_files(
    own: list[Entrant], imports: Imports, strategy: re.Pattern[str]
) -> list[Source]:
    """Those that hold a strategy, sound or not, less any that another is built on."""

    def holds_one(entrant: Entrant) -> bool:
        source, offer = entrant.source, entrant.offer
        if isinstance(offer, Offer) or not isinstance(source, FileSource) or source.problem:
            return True
        is_misnamed = offer.functions is not None and offer.line
        # Strategy.java is likely to be the course's interface.
        is_a_part = entrant.is_empty and (imports.get(source.path) or is_java(source.path))
        is_meant = _is_named_so(source) and not is_a_part
        is_broken = offer.functions is None and strategy.search(source.text)
        return bool(is_misnamed or is_meant or is_broken)

    found = list(filter(holds_one, own))
    found = [each for each in found if not _TEST.match(each.source.name)] or found
    parts = {path for each in found if isinstance(each.offer, Offer) for path in each.offer.bases}
    for each in found:
        if _is_named_so(each.source):
            parts.update(imports.get(each.source.path, ()))
    found = [each for each in found if each.source.path not in parts] or found
    # A file may come twice, loose and in a zip. Only helpers could make the two differ.
    newest_last = sorted((each.source for each in found), key=lambda source: source.order)
    return list(
        {(s.name, s.path if imports.get(s.path) else s.sha256): s for s in newest_last}.values()
    )


def _preferred(files: list[Source]) -> list[Source]:
    newest = [each for each in files if each.order == max(other.order for other in files)]
    # A file that an earlier one imports came with it, and only happened to be attached later.
    newest += [
        each for each in files if each not in newest and any(_imports(each, n) for n in newest)
    ]
    return [each for each in newest if _is_named_so(each)] or newest


def _imports(source: Source, other: Source) -> bool:
    module = re.escape(other.name.replace("-", "_"))
    pattern = rf"^\s*(from\s+|import\s+([\w, ]+, *)?){module}\b"
    return source.name != other.name and bool(re.search(pattern, getattr(source, "text", ""), re.M))


def _is_named_so(source: Source) -> bool:
    return source.name.casefold() == "strategy"


def _most_telling(entrant: Entrant) -> tuple[object, ...]:
    """Where no file holds a strategy, which one's fault says the most."""
    source, functions = entrant.source, getattr(entrant.offer, "functions", None)
    return not _TEST.match(source.name), source.order, functions is None, len(functions or ())


def _names(sources: Sequence[Source]) -> str:
    """Their files, from where the paths part."""
    paths = [str(each.file).split("/") for each in sources]
    shared = next(n for n in range(len(paths[0])) if _differ_at(paths, n))
    return listed(sorted("/".join(path[shared:]) for path in paths))


def _differ_at(paths: list[list[str]], depth: int) -> bool:
    return any(len(path) == depth + 1 or path[depth] != paths[0][depth] for path in paths)


def enrolled(
    entrants: Sequence[Entrant], roster: Roster
) -> tuple[list[Entrant], list[Notice], list[Student]]:
    """The entrants under the roster's names, and the students who have none."""
    matched = roster.match(each.student for each in entrants if each.student)
    renamed, notes = [], []
    for each in entrants:
        if each.student in matched.names:
            name = matched.names[each.student]
            each = replace(each, name=name, enrolled_as=name)
        if each.source.student in matched.problems:
            notes.append(each.notice(Worded(matched.problems[each.source.student], "unmatched")))
        elif each.source.file and not (each.student or each.is_empty):
            notes.append(each.notice(Worded("matches nobody on the roster.", "unmatched")))
        renamed.append(each)
    return renamed, notes, matched.missing
