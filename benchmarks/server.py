"""`tournament serve`, beside the commands that do the same work.

`python -m benchmarks.server 6 4 10` tries it with a class of 6, and then with a crowd of 4 who each
send all 10 of their versions.
"""

import csv
import io
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import psutil

from benchmarks.entrants import HEAD, write_class
from benchmarks.timing import command, figure, median_of, seconds
from tournament.server.database import Database
from tournament.server.folder import DATABASE, SUBMISSIONS
from tournament.server.quotas import Quotas
from tournament.server.storing import store
from tournament.server.uploads import Upload
from tournament.server.versions import Versions

SECONDS_BETWEEN_ASKING = 0.05
VERSIONS = 10


def server(yardsticks, folder, students=90):
    files = sorted(write_class(folder / "class", size=max(students, 30)).iterdir())
    for extra in files[students:]:
        extra.unlink()
    files = files[:students]

    def timed(*arguments):
        return command(*arguments, folder=folder).seconds

    timed("check", "hold-at-20")  # It may have to solve the game, or to compile.
    whole_run = timed("run", "class", "--sandbox", "--jobs", 2)
    with _serving(folder, students) as site:
        fresh = map(_strategy, range(1_000))

        def try_beside_check():
            (folder / "one").mkdir(exist_ok=True)
            (folder / "one/mine.py").write_text(code := next(fresh))
            return site.seconds_to_try(code) / timed("check", "one/mine.py", "--sandbox")

        def submit_beside_update():
            files[0].write_text(code := next(fresh))
            return seconds(site.enter, 0, [code]) / timed("run", "--update", "--jobs", 2)

        work = "From Try to the score, beside `check --sandbox`"
        yield figure(work, median_of(3, try_beside_check), "×")

        idle = statistics.median(seconds(site.page) for _ in range(50))
        with _sampling(lambda: seconds(site.page), 0.25) as busy:
            rush = seconds(site.enter_all, [[file.read_text()] for file in files])
        work = f"{students} submissions at once ({rush:.0f} s), beside `run --sandbox`"
        yield figure(work, rush / whole_run, "×")
        work = f"A student's page meanwhile, beside idle ({1000 * idle:.1f} ms)"
        yield figure(f"{work}: the median", statistics.median(busy) / idle, "×")
        yield figure(f"{work}: 9 in 10", statistics.quantiles(busy, n=10)[-1] / idle, "×")

        work = f"From Submit to the leaderboard of {students}, beside `run --update`"
        yield figure(work, median_of(3, submit_beside_update), "×")


def server_crowd(yardsticks, folder, students=300, sent=1):
    """Only each student's last versions are `sent`, since examining all 3,000 takes too long.

    The earlier ones are put straight into the data folder, as the server would have left them.
    """
    codes = [[_strategy(n * VERSIONS + k) for k in range(VERSIONS)] for n in range(students)]
    with _serving(folder, students) as site, _sampling(site.megabytes, 0.5) as sizes:
        _store_as_scored(folder / "contest", [theirs[:-sent] for theirs in codes])
        taken = seconds(site.enter_all, [theirs[-sent:] for theirs in codes])
    work = f"{students} students with {VERSIONS} submissions each, {sent} sent ({taken:.0f} s)"
    yield figure(f"{work}: memory", max(sizes), "MB")
    blocks = sum(path.stat().st_blocks for path in (folder / "contest").rglob("*"))
    yield figure(f"{work}: disk", blocks * 512 / 2**20, "MB")


def _store_as_scored(data, codes_by_student):
    with closing(Database(data / DATABASE)) as database:
        versions = Versions(database)
        people = database.rows("SELECT number FROM people WHERE role = 'student' ORDER BY number")
        for [person], codes in zip(people, codes_by_student, strict=True):
            for code in codes:
                upload = Upload("strategy.py", io.BytesIO(code.encode()), len(code), time.time())
                file = store(upload, data, SUBMISSIONS, Quotas(), must_last=False)
                versions.record({versions.add(person, file, upload.size, time.time()).id: None})


def _strategy(number):
    """Write one of 3,000 that all play differently, and all look at both scores."""
    rest, limit = divmod(number, 10)
    race, pace = divmod(rest, 10)
    return (
        f"{HEAD}    if max(score, opponent_score) >= {60 + race}:\n        return True\n"
        f"    return turn_total < {16 + limit} + (opponent_score - score) // {4 + pace}\n"
    )


class _Site:
    """A running server, as its students' scripts see it."""

    def __init__(self, process, links, client):
        self._process = process
        self._headers = [{"Authorization": f"Bearer {row['token']}"} for row in links]
        self._client = client

    def page(self):
        return self._get(0, "/")

    def seconds_to_try(self, code):
        start = time.perf_counter()
        self._post(0, "/try", code)
        while 'id="score"' not in self._get(0, "/try").text:
            time.sleep(SECONDS_BETWEEN_ASKING)
        taken = time.perf_counter() - start
        while "data-busy" in self._get(0, "/try").text:  # The server must be idle again.
            time.sleep(SECONDS_BETWEEN_ASKING)
        return taken

    def enter(self, student, codes):
        self._wait_for(student, self._submit(student, codes))

    def enter_all(self, codes_by_student):
        """Everybody sends as many as may wait at once, and then the next lot."""
        students = range(len(codes_by_student))
        for start in range(0, len(codes_by_student[0]), 5):
            lots = [codes[start : start + 5] for codes in codes_by_student]
            with ThreadPoolExecutor(90) as threads:
                latest = list(threads.map(self._submit, students, lots))
            for student, id in enumerate(latest):
                self._wait_for(student, id)

    def megabytes(self):
        try:
            family = [self._process, *self._process.children(recursive=True)]
            return sum(member.memory_info().rss for member in family) / 2**20
        except psutil.Error:  # One of them has just ended.
            return self._process.memory_info().rss / 2**20

    def _submit(self, student, codes):
        return [self._post(student, "/api/submissions", code).json()["id"] for code in codes][-1]

    def _wait_for(self, student, id):
        while self._get(student, f"/api/submissions/{id}").json()["status"] == "waiting":
            time.sleep(SECONDS_BETWEEN_ASKING)

    def _get(self, student, path):
        return self._client.get(path, headers=self._headers[student]).raise_for_status()

    def _post(self, student, path, code):
        files = {"file": ("strategy.py", code)}
        return self._client.post(
            path, headers=self._headers[student], files=files
        ).raise_for_status()


@contextmanager
def _serving(folder, students):
    """Start a server on the loopback, and wait until it has made its first standings."""
    (folder / "roster.csv").write_text("name\n" + "".join(f"Seat {n}\n" for n in range(students)))
    words = ["serve", "--roster", "roster.csv", "--port", "0", "--jobs", "2"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, "-m", "tournament", *words], cwd=folder, **streams)
    try:
        if not process.stdout.readline():
            sys.exit("`tournament serve` did not start.")
        with (folder / "contest/links.csv").open() as file:
            links = list(csv.DictReader(file))
        while not any(folder.glob("contest/results/*/run.json")):
            time.sleep(SECONDS_BETWEEN_ASKING)
        origin = links[0]["link"].partition("/join/")[0]
        with httpx.Client(base_url=origin, timeout=600, trust_env=False) as client:
            yield _Site(process, links, client)
    finally:
        process.send_signal(signal.SIGINT)
        process.communicate()


@contextmanager
def _sampling(measure, interval):
    """Yield a list, which gains a measurement at each interval until the block ends."""
    samples, is_over = [], threading.Event()

    def sample():
        while not is_over.wait(interval):
            samples.append(measure())

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        is_over.set()
        thread.join()


if __name__ == "__main__":
    sizes = list(map(int, sys.argv[1:]))
    for part, its_sizes in [(server, sizes[:1]), (server_crowd, sizes[1:])]:
        with tempfile.TemporaryDirectory() as temporary:
            for row in part(None, Path(temporary), *its_sizes):
                print(*row, sep=" | ", flush=True)
