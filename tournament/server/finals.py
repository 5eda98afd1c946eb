"""The final, which the teacher starts from their page."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from tournament.entrants.entrant import Entrant
from tournament.entrants.find import built_in
from tournament.pig.recorded import RecordedGame
from tournament.processes.pool import Pool
from tournament.records.aliases import aliases
from tournament.records.finals import Final, under_aliases
from tournament.records.results import Results, students_in
from tournament.reports.final import final_page
from tournament.scenarios.knockout import check_final, finalists, knockout
from tournament.scenarios.recording import record_game
from tournament.server.fair_queue import FairQueue
from tournament.server.folder import FINAL
from tournament.server.measuring import Yardsticks
from tournament.server.storing import stored_file_around
from tournament.submissions.own_work import OwnWork
from tournament.support.errors import TournamentError
from tournament.support.files import replacing
from tournament.support.parallel import for_each
from tournament.support.seeds import seed_or_random


class Finals:
    """Plays one final at a time, and keeps the latest one's page in the data folder."""

    def __init__(self, folder: Path, yardsticks: Yardsticks, queue: FairQueue) -> None:
        self.page = folder / FINAL
        self.is_playing = False
        self.trouble = ""
        self._yardsticks = yardsticks
        self._options = yardsticks.options
        self._queue = queue

    def start(self, run: Results, top: int, best_of: int, *, with_names: bool) -> None:
        """Queue a final, or raise UsageError at once if there can be no such final."""
        check_final(run, top, best_of)
        if not self.is_playing:
            self.is_playing, self.trouble = True, ""
            self._queue.add("final", partial(self._write_page, run, top, best_of, with_names))

    def _write_page(self, run: Results, top: int, best_of: int, with_names: bool) -> None:
        try:
            final = self._played(run, finalists(run, top), best_of)
            html = final_page(final if with_names else under_aliases(final, aliases(run)))
            with replacing(self.page) as file:
                file.write(html)
        except (TournamentError, OSError) as error:
            self.trouble = str(error)
        finally:
            self.is_playing = False

    def _played(self, run: Results, seeds: list[str], best_of: int) -> Final:
        seed = seed_or_random(None, is_secret=True)
        with Pool(self._options.limits, mentions_prints=False) as pool:
            loaded = for_each(partial(self._entrant, run, pool), seeds, self._options.jobs)
            entrants = dict(zip(seeds, loaded, strict=True))

            def play(names: list[str], game_seed: int) -> RecordedGame:
                players = [entrants[name] for name in names]
                return record_game(players, replace(self._options, seed=game_seed), pool)

            return Final(run.rules, best_of, seed, seeds, knockout(seeds, best_of, seed, play))

    def _entrant(self, run: Results, pool: Pool, name: str) -> Entrant:
        """A stored file never changes, so it needs none of the checks of runs/reloading.py."""
        if name in run.built_in:
            return built_in(name, self._options, pool)
        [file] = run.standings.file[run.standings.name == name]
        work = OwnWork(students_in(run)[name], stored_file_around(file))
        return replace(self._yardsticks.load(work, pool), name=name)
