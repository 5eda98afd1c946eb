"""Keeps the layout of the teacher's disk out of a page: paths begin at the class's folder."""

import posixpath
import re
from dataclasses import replace

import pandas as pd

from tournament.messages.message import Worded
from tournament.records.results import Results
from tournament.support.text import shared_length

# A run may have been saved on any system.
_FROM_OUTSIDE = re.compile(r"([A-Za-z]:|~|\.\.)?[/\\]")
_WORD = re.compile(r"""'(?:[^']|'"'"')*'|"[^"]*"|\S+""")
_APOSTROPHE = """'"'"'"""  # Within a quoted word.
_PARAMETERS = re.compile(r":\w+=.*")
# As Python's own errors give a path: in quotes or brackets.
_QUOTED_FOLDER = re.compile(r"""(?<=['"(])(?:[A-Za-z]:)?[/\\][^'"()]+[/\\](?=[^'"()/\\]+['")])""")


def with_short_paths(run: Results) -> Results:
    """Entrants and rejections keep their order. A name is a path if nothing less tells it apart."""
    above = _folders_above(run)

    def short(text: str) -> str:
        return _QUOTED_FOLDER.sub("…/", above.sub("", text))

    def file(path: str | None) -> str | None:
        return path and above.sub("", path)

    names = {name: name for name in run.names}
    shorter = {name: above.sub("", name) for name in names}
    names = shorter if len({*shorter.values()}) == len(names) else names
    rows = run.standings
    return replace(
        run,
        command=above.sub("", run.command),
        baseline=run.baseline and names[run.baseline],
        entrants=[
            each._replace(name=names[each.name], why_live=each.why_live and short(each.why_live))
            for each in run.entrants
        ],
        standings=rows.assign(
            name=rows.name.map(names),
            file=pd.Series([*map(file, rows.file)], rows.index, object),
            description=rows.description.map(short),
        ),
        pairings=run.pairings.assign(a=run.pairings.a.map(names), b=run.pairings.b.map(names)),
        tables=run.tables.assign(names=run.tables.names.map(lambda row: [names[n] for n in row])),
        rejections=[
            each._replace(
                name=names[each.name], file=file(each.file), cause=Worded(short(each.reason))
            )
            for each in run.rejections
        ],
        notices=[
            e._replace(
                name=names.get(e.name, e.name),
                file=file(e.file),
                what=Worded(short(e.message), e.kind, e.detail),
            )
            for e in run.notices
        ],
        live_mistakes={names[name]: found for name, found in run.live_mistakes.items()},
    )


def _folders_above(run: Results) -> re.Pattern[str]:
    """Those that lead to what the command named, however their separators are written."""
    typed = filter(None, map(_outside_path, _WORD.findall(run.command)))
    folders = {posixpath.dirname(path) for path in typed}
    files = [*run.standings.file, *(row["file"] for row in run.rejected + run.warnings)]
    outside = [file for file in files if file and _FROM_OUTSIDE.match(file)]
    known = tuple(f"{folder.rstrip('/')}/" for folder in folders)
    # Where a ~ led is not in the command.
    if others := [file.split("/")[:-1] for file in outside if not file.startswith(known)]:
        folders.add("/".join(others[0][: shared_length(others)][:-1]))
    longest_first = sorted(folders - {"", "/"}, key=len, reverse=True)
    either = "|".join(map(re.escape, longest_first)) or "(?!)"
    either = either.replace("/", r"[/\\]+").replace("'", f"(?:{_APOSTROPHE}|')")
    return re.compile(rf"(?<![\w./\\])(?:{either})[/\\]+")


def _outside_path(word: str) -> str | None:
    path = _PARAMETERS.sub("", word.replace(_APOSTROPHE, "'").strip("'\""))
    if not _FROM_OUTSIDE.match(path):
        return None
    return posixpath.normpath(re.split(r"[*?]", path.replace("\\", "/"))[0])
