"""What a Dask cluster costs for each pairing, with two workers on this machine."""

import time
from dataclasses import replace

from benchmarks.kernels import LIVE
from benchmarks.timing import Row, figure, seconds, verdict_of
from tournament import Rules
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.runs.cluster import connected
from tournament.runs.pairing_schedule import PairingSchedule
from tournament.runs.play import play
from tournament.runs.workers import Threads

ENTRANTS = 96


def overhead(yardsticks, scratch):
    try:
        from distributed import LocalCluster
    except ImportError:
        yield Row("A cluster", "not installed: use the `cluster` extra")
        return
    (scratch / "live.py").write_text(LIVE)
    options = Options(rules=Rules(), games=2)  # So that a pairing is nearly all overhead.
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as dask,
        Pool(options.limits) as pool,
        connected(replace(options, cluster=dask.scheduler_address), pool) as cluster,
    ):
        live = verdict_of(scratch / "live.py", options, pool)
        play(PairingSchedule([live] * 8, None, None, options), cluster)
        schedule = PairingSchedule([live] * ENTRANTS, None, None, options)
        start = time.process_time()
        play(schedule, cluster)
        central = time.process_time() - start  # The scheduler runs in this process too.
        usual = PairingSchedule([live] * 20, live, None, replace(options, games=None))
        whole = seconds(play, usual, Threads(replace(options, jobs=1), pool))
    yield Row("One pairing of two live entrants, on one core", f"{1000 * whole / 20:.0f} ms")
    work = "The client's and the scheduler's work for a live pairing"
    yield figure(work, 1000 * central / len(schedule.pairs), "ms")
