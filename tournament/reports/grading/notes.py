"""What a teacher should look at before trusting a grade.

Playing as a classmate or a built-in does is not among them: many students think of holding at 20.
"""

import posixpath
from collections.abc import Iterator

from tournament.entrants.notices import Rejection
from tournament.messages.assumed import LacksFiles, NeverSet, PassedOver
from tournament.messages.files import CodeNotEntered
from tournament.messages.finding import EarlierWorkReplaced, FileChosen, OtherFileNotEntered
from tournament.records.results import Results
from tournament.records.rows import Standing
from tournament.records.summary import vs_optimal_text
from tournament.reports.grading.starters import unchanged_starters
from tournament.reports.remarks import Remarks

# In Pig to 100, the best rule that a person can learn, optimal-ish, gets 49.71%.
ALL_BUT_PERFECT = 0.498
WIDE_MARGIN = 0.005

_PASSED_OVER = (
    FileChosen.kind,
    EarlierWorkReplaced.kind,
    OtherFileNotEntered.kind,
    CodeNotEntered.kind,
)
# With any of these, what played may not be what its author wrote it to be.
_NOT_AS_MEANT = (PassedOver.kind, LacksFiles.kind, NeverSet.kind)


class Notes:
    def __init__(self, run: Results, remarks: Remarks) -> None:
        self._remarks = remarks
        self._built_in = set(run.built_in)
        self._solver_in = {entrant.name: entrant.solver_in for entrant in run.entrants}
        self._starters = unchanged_starters(run)

    def on_ranked(self, row: Standing) -> tuple[str, ...]:
        if row.name in self._built_in:
            return ()
        return *self._on_play(row), *self._on_files(row.name)

    def on_rejected(self, rejection: Rejection) -> tuple[str, ...]:
        """A ranked student has any doubt about the roster as their reason, but here it is taken."""
        return *self._remarks.roster_doubts(rejection.name), *self._on_files(rejection.name)

    def _on_play(self, row: Standing) -> Iterator[str]:
        if file := self._solver_in[row.name]:
            yield f"uses the solver or its output, in {file}."
        if row.vs_optimal is not None and row.vs_optimal >= ALL_BUT_PERFECT:
            plays = "may play" if (row.vs_optimal_margin or 0) > WIDE_MARGIN else "plays"
            yield f"{plays} all but perfectly: {vs_optimal_text(row)}, where 50% is the best."
        if row.name in self._starters:
            yield "plays exactly as the unchanged starter does."

    def _on_files(self, name: str) -> Iterator[str]:
        for notice in self._remarks.about(name):
            if notice.kind in _PASSED_OVER:
                file = posixpath.basename(notice.file or notice.name)
                yield f"had a file passed over. {file}: {notice.message}"
            elif notice.kind in _NOT_AS_MEANT:
                yield f"may not play as was meant: {notice.message}"
