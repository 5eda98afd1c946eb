"""What a Dask cluster adds to each task, with two workers on this machine."""

import time
from dataclasses import replace

from benchmarks.kernels import LIVE
from benchmarks.timing import Row, seconds
from tournament import Rules
from tournament.entrants.admission import admit_built_in, admit_one
from tournament.entrants.settings import Settings
from tournament.entrants.venue import Venue
from tournament.runs.cluster import Cluster
from tournament.runs.field import Field
from tournament.runs.playing import play

TASKS = 400


def overhead(yardsticks, scratch):
    try:
        from distributed import LocalCluster
    except ImportError:
        yield Row("A cluster", "not installed: use the `cluster` extra")
        return
    (scratch / "live.py").write_text(LIVE)
    settings = Settings(rules=Rules(), jobs=2, games=2)
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as dask,
        Cluster(replace(settings, cluster=dask.scheduler_address)) as cluster,
        Venue(settings, quiet=True) as venue,
    ):
        live, table = (
            admit_one(scratch / "live.py", venue, ""),
            admit_built_in("optimal-ish", venue),
        )
        field = Field([live] * TASKS, table)  # Each task is two games: nearly all overhead.
        play(field, venue, cluster.executor(field))
        local, start = seconds(play, field, venue), time.process_time()
        remote = seconds(play, field, venue, cluster.executor(field))
        central = time.process_time() - start  # The scheduler runs in this process too.
        whole = seconds(
            play, Field([live] * 8, table), venue.under(replace(settings, games=10_000))
        )
    yield Row("One live task of 10,000 games, on one core", f"{2000 * whole / 8:.0f} ms")
    yield Row(
        "What a cluster adds to a task", f"{2000 * (remote - local) / TASKS:.0f} ms of one core"
    )
    yield Row(
        "The client's and the scheduler's work for a task", f"{1000 * central / TASKS:.1f} ms"
    )
