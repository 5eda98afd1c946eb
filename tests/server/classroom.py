"""A real server on the loopback, in a thread of the tests' own process."""

import threading
from contextlib import contextmanager

import httpx
from support import holds_at, wait_until

from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.server.address import Address
from tournament.server.people import Role
from tournament.server.quotas import Quotas
from tournament.server.serving import listening
from tournament.server.settings import Settings

GOAL = 20
ROOMY = Quotas(submissions_a_minute=1_000, tries_a_minute=1_000)
PAUSE = 0.1  # Seconds between requests. To ask more often would only slow the server.


class Client(httpx.Client):
    """One person's script."""

    def __init__(self, origin, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(
            base_url=origin, headers=headers, timeout=120, trust_env=False, verify=False
        )

    def send_file(self, code, name="strategy.py", to="/api/submissions", **more):
        return self.post(to, files={"file": (name, code)}, **more)

    def submit(self, code, name="strategy.py"):
        """Returns the submission's id."""
        response = self.send_file(code, name)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def status(self, id):
        return self.get(f"/api/submissions/{id}").json()

    def outcome(self, id):
        wait_until(lambda: self.status(id)["status"] != "waiting", pause=PAUSE)
        return self.status(id)

    def enter(self, code, name="strategy.py"):
        return self.outcome(self.submit(code, name))

    def try_out(self, code, name="strategy.py"):
        """Returns the finished part of the page."""
        assert self.send_file(code, name, to="/try").status_code == 202
        wait_until(lambda: "data-busy" not in self.get("/try").text, pause=PAUSE)
        return self.get("/try").text

    def standings(self):
        return self.get("/api/standings").json()["standings"]


class Classroom:
    def __init__(self, site):
        self.site = site
        self.folder = site.settings.folder
        self.origin = f"http://127.0.0.1:{site.address.port}"
        self._clients = {}

    def person(self, who):
        """`who` is a role, or a student's id."""
        if isinstance(who, Role):
            return self.site.people.the(who)
        [person] = [each for each in self.site.people.entering if each.student.id == who]
        return person

    def link(self, who):
        return self.site.address.link(self.person(who).token)

    def client(self, who=None):
        token = who and self.person(who).token
        if token not in self._clients:
            self._clients[token] = Client(self.origin, token)
        return self._clients[token]

    def ensure_entry(self, who, limit):
        """Have a student's latest entry hold at this limit, as an earlier test may have left it."""
        if self._ranked_code_of(who) != holds_at(limit).encode():
            assert self.client(who).enter(holds_at(limit))["status"] == "ranked"

    def _ranked_code_of(self, who):
        versions = self.site.versions.of(self.person(who).number)
        if not versions or self.client(who).status(versions[-1].id)["status"] != "ranked":
            return None
        return (self.folder / versions[-1].file).read_bytes()

    def settle(self):
        """Wait until the leaderboard has every change."""
        site = self.site
        wait_until(lambda: not (site.submitting.has_waiting() or site.updater.is_behind))

    def close(self):
        for client in self._clients.values():
            client.close()


def settings_for(folder, roster=None, *, goal=GOAL, timeout=5, quotas=ROOMY, **more):
    options = Options(
        rules=Rules(goal=goal), roster=roster and str(roster), timeout=timeout, margin=2
    )
    return Settings(folder=folder, options=options, quotas=quotas, **more)


@contextmanager
def serving(settings, url=None):
    with listening(settings, Address("127.0.0.1", 0, url)) as server:
        thread = threading.Thread(target=server.run)
        thread.start()
        classroom = Classroom(server.site)
        try:
            yield classroom
        finally:
            classroom.close()
            server.http.should_exit = True
            thread.join()
