"""Where entrants are examined and tasks are run: on threads here, or on a cluster."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tournament.entrants.entrant import Entrant, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.notices import Rejection
from tournament.messages.message import Message
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records.reuse import Reuse
from tournament.runs.tasks import BatchResult, Task
from tournament.support.parallel import for_each, stream

TaskResults = Generator[list[BatchResult], None, None]


class Candidate(NamedTuple):
    """An entrant to examine, with the reason to play it live if there is one already."""

    entrant: Entrant
    live_because: Message | None = None


class Workers(Protocol):
    def examined(self, candidates: Sequence[Candidate]) -> list[Verdict | Rejection]:
        """Examine each candidate, and return the outcomes in the same order."""

    def batches_per_task(self, live_meetings: int) -> int:
        """Say how many live batches should go in one task, if so many meetings are to be played."""

    def results(self, tasks: Iterator[Task], players: Sequence[Verdict]) -> TaskResults:
        """Run the tasks, and yield their results in the same order."""


def examined_if_new(
    candidates: Sequence[Candidate], workers: Workers, options: Options, reuse: Reuse | None
) -> list[Verdict | Rejection]:
    """Have the workers examine only those of which no earlier outcome still holds."""
    if not reuse:
        return workers.examined(candidates)
    outcomes: dict[int, Verdict | Rejection] = {}  # By the candidate's place.
    for place, (entrant, live_because) in enumerate(candidates):
        if known := reuse.verdicts.recall(entrant, live_because, options):
            outcomes[place] = known
    new = {place: each for place, each in enumerate(candidates) if place not in outcomes}
    outcomes.update(zip(new, workers.examined(list(new.values())), strict=True))
    for place, (entrant, live_because) in new.items():
        reuse.verdicts.keep(entrant, live_because, options, outcomes[place])
    return [outcomes[place] for place in range(len(candidates))]


@dataclass(frozen=True)
class Threads:
    """The workers of this machine."""

    options: Options
    pool: Pool

    def examined(self, candidates: Sequence[Candidate]) -> list[Verdict | Rejection]:
        return for_each(self._examine, candidates, self.options.jobs, "Examining")

    def _examine(self, candidate: Candidate) -> Verdict | Rejection:
        return examine(candidate.entrant, self.options, self.pool, candidate.live_because)

    def batches_per_task(self, live_meetings: int) -> int:
        return 1

    def results(self, tasks: Iterator[Task], players: Sequence[Verdict]) -> TaskResults:
        return stream(lambda task: task.run(players, self.pool), tasks, self.options.jobs)
