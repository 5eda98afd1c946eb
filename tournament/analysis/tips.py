"""Tips: lines that a strategy wins more with, each tried before it is given.

The engine chooses a line from the strategy's table. But pasting can do more than the table shows:
skip a counter, hide a variable, break a call. So each line is pasted into a copy of the file, as
its reader would paste it, and the win rate that is stated is that of the copy.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tournament.analysis.advice import MIN_GAIN, Advice, Tip, reason_for
from tournament.analysis.everywhere import start_of
from tournament.analysis.field import Rivals
from tournament.engine.lines import VALUES, TipLine, fixed_lines, holding_at, values_in
from tournament.engine.margins import INDEPENDENT
from tournament.engine.tabulated import Tabulated
from tournament.engine.tip_search import Found, TipSearch
from tournament.engine.turns import TurnTable
from tournament.entrants.altered import with_lines
from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.loader import Loader
from tournament.entrants.notices import Rejection
from tournament.languages.editing import Editor, Edits, Pasted, PlainWords, ToEdit
from tournament.languages.observations import Offer
from tournament.languages.registry import language_of
from tournament.messages.faults import Fault
from tournament.options.options import Options
from tournament.pig.decisions import Decisions
from tournament.processes.pool import Pool
from tournament.runs.against import WinRate
from tournament.submissions.sources import FileSource, ObjectSource, with_lines_added
from tournament.support.seeds import derive_seed

MAX_TIPS = 3
UNDONE = "it does not gain what it should. Does other code call it, or change its answers?"
LIVE_MARGIN = 0.2  # In points. The usual margin would hide what most tips gain.


def advise(
    verdict: Verdict,
    before: WinRate,
    field: Rivals,
    options: Options,
    pool: Pool,
    most: int = MAX_TIPS,
) -> Advice:
    """Find up to `most` tips for a strategy whose win rate against the field is `before`."""
    editor = _editor_for(verdict.entrant, options)
    source = verdict.entrant.source
    without_tips = Advice(
        before,
        editor.function,
        editor.spot,
        editor.indent,
        editor.is_called,
        is_built_in=source.is_built_in,
        is_object=isinstance(source, ObjectSource),
    )
    needed = values_in(fixed_lines(options.rules))
    if lacking := [value for value in needed if value not in {**editor.names, **editor.new_names}]:
        return replace(without_tips, lacking=lacking)
    decisions, gaps_because = start_of(verdict, options, pool)
    without_tips = replace(without_tips, gaps_because=gaps_because)
    if not decisions:
        return without_tips

    trial = _Trial(verdict, editor, field, _options_for_measuring(verdict, options), pool, most)
    advice = trial.advice(without_tips, decisions, {*editor.names, *editor.new_names})
    if advice.failure and editor.new_names and set(needed) <= set(editor.names):
        # Most likely something else calls the function, or says which arguments it has.
        as_it_is = trial.advice(without_tips, decisions, set(editor.names))
        advice = max(advice, as_it_is, key=lambda each: each.after["win_rate"])
    return advice


def _editor_for(entrant: Entrant, options: Options) -> Editor:
    source = entrant.source
    language = language_of(source.path if isinstance(source, FileSource) else "")
    if not isinstance(language, Edits):
        return PlainWords(function="", names={value: value for value in VALUES}, new_names={})
    assert isinstance(entrant.offer, Offer)
    played = ToEdit(source, entrant.program, entrant.to_load, entrant.offer, options.entry)
    return language.editor(played)


def _options_for_measuring(verdict: Verdict, options: Options) -> Options:
    is_quick = verdict.live and verdict.live.dependence == INDEPENDENT
    if is_quick and not (options.games or options.margin):
        options = replace(options, margin=LIVE_MARGIN)
    return replace(options, exact=True, in_place=False)


@dataclass(frozen=True)
class _Trial:
    """Tries lines on one strategy."""

    verdict: Verdict
    editor: Editor
    field: Rivals
    options: Options
    pool: Pool
    most_tips: int

    def advice(self, advice: Advice, start: Decisions, values: set[str]) -> Advice:
        """Add tips that look only at these values, for as long as each is seen to help."""
        rules = self.options.rules
        search = TipSearch(start, [_table_of(rival) for rival in self.field.rivals], rules, values)
        lines: list[TipLine] = []  # The tips so far, the latest first.
        latest: Verdict = self.verdict
        while len(lines) < self.most_tips and (found := search.add_best_line()):
            if self._is_exact(latest) and not _gains_enough(found.win_rate, advice.after):
                break
            lines.insert(0, holding_at(found.limit, found.condition))
            try:
                edited = self._examined([*fixed_lines(rules), *lines], search)
                if not self._survives_live_games(edited, latest):
                    break
                rate = self._win_rate(edited, "stating")
            except _Failed as failed:
                return replace(advice, failure=str(failed))
            if not _gains_enough(rate["win_rate"], advice.after):
                is_chance = not self._is_exact(edited) or not self._is_exact(latest)
                return advice if is_chance else replace(advice, failure=UNDONE)
            advice = replace(advice, tips=[*advice.tips, self._tip(found, lines, rate)])
            latest = edited
        return advice

    def _examined(self, lines: list[TipLine], search: TipSearch) -> Verdict:
        """Return the strategy with these lines. With no code of the user's, its table says all."""
        entrant = self.verdict.entrant
        if self.verdict.tabulated and (entrant.source.is_built_in or not entrant.program):
            decisions = search.decisions()
            return Verdict(entrant, decisions.digest, Tabulated(decisions, self.options.rules))
        edited = examine(self._edited(lines), self.options, self.pool)
        if isinstance(edited, Rejection):
            raise _Failed(edited.reason)
        return edited

    def _survives_live_games(self, edited: Verdict, latest: Verdict) -> bool:
        """Say whether the edit gains more than the margin, or needs no games at all.

        The games that decide this flatter a tip, so others give its figure.
        """
        if self._is_exact(edited) and self._is_exact(latest):
            return True
        old, new = self._win_rate(latest, "choosing"), self._win_rate(edited, "choosing")
        return new["win_rate"] - old["win_rate"] > math.hypot(old["margin"], new["margin"])

    def _is_exact(self, verdict: Verdict) -> bool:
        return not any(side.live for side in [verdict, *self.field.rivals])

    def _win_rate(self, verdict: Verdict, purpose: str) -> WinRate:
        options = replace(self.options, seed=derive_seed(self.options.seed, purpose))
        [rate] = self.field.win_rates([verdict], options, self.pool)
        if isinstance(rate, Rejection):
            raise _Failed(rate.reason)
        return rate

    def _edited(self, lines: list[TipLine]) -> Entrant:
        """Load a copy of its file that has the lines, or if it has none, answer in front of it."""
        entrant = self.verdict.entrant
        if not self.editor.spot:
            return with_lines(entrant, lines)
        assert isinstance(entrant.source, FileSource)
        pasted = self._pasted(lines)
        source = with_lines_added(entrant.source, pasted.text, below=pasted.top)
        offered = Loader(self.options, self.pool).load(source, entrant.family)
        for copy in offered:
            if copy.strategy == entrant.strategy or isinstance(copy.offer, Fault):
                return replace(copy, name=entrant.name, parameters=entrant.parameters)
        raise _Failed(f"the file no longer has {entrant.strategy}.")

    def _pasted(self, lines: list[TipLine]) -> Pasted:
        return self.editor.pasted(self._code(lines), self._new_values(lines))

    def _code(self, lines: Sequence[TipLine]) -> list[str]:
        return [text for line in lines for text in self.editor.code(line)]

    def _new_values(self, lines: Sequence[TipLine]) -> list[str]:
        return [value for value in values_in(lines) if value not in self.editor.names]

    def _tip(self, found: Found, lines: list[TipLine], rate: WinRate) -> Tip:
        """Describe the first of these lines, which is the latest."""
        fixed = fixed_lines(self.options.rules)
        new, *earlier = lines
        is_first_tip = not earlier  # That one brings the fixed lines with it.
        added_before = [] if is_first_tip else self._new_values([*fixed, *earlier])
        added = [each for each in self._new_values([*fixed, *lines]) if each not in added_before]
        shows_heading = added and self.editor.spot
        return Tip(
            condition=str(found.condition),
            limit=found.limit,
            code="\n".join(self._code([*fixed, new] if is_first_tip else [new])),
            win_rate=rate["win_rate"],
            margin=rate["margin"],
            reason=reason_for(found),
            new_arguments=[self.editor.new_names[value] for value in added],
            heading=self._pasted([*fixed, *lines]).heading if shows_heading else "",
            own_start=self._code([new])[0] if fixed and is_first_tip else "",
        )


class _Failed(Exception):
    """The strategy cannot play once it has been edited."""


def _gains_enough(win_rate: float, before: WinRate) -> bool:
    return win_rate - before["win_rate"] >= MIN_GAIN


def _table_of(rival: Verdict) -> TurnTable:
    if rival.live:
        return rival.live.shadow.turns
    assert rival.tabulated
    return rival.tabulated.turns
