"""One person's server, which needs neither a sandbox nor a browser, so it runs on every system."""

import pytest
from classroom import GOAL, Client, serving, settings_for
from support import holds_at

from tournament import run

pytestmark = pytest.mark.xdist_group("server")


def test_one_person_tries_submits_and_finds_it_all_after_a_restart(tmp_path):
    whole_run = run(["hold-at-7", "hold-at-20"], goal=GOAL, exact=True)
    expected = whole_run.standings.set_index("name").vs_optimal["hold-at-7"]
    settings = settings_for(tmp_path / "contest")

    with serving(settings) as room:
        [person] = room.site.people.entering
        with Client(room.origin, person.token) as client:
            assert f"{expected:.2%}" in client.try_out(holds_at(7))
            client.enter(holds_at(5))
            id = client.submit(holds_at(7))
            assert client.outcome(id)["vs_optimal"] == expected

    with serving(settings) as room, Client(room.origin, person.token) as client:
        assert client.outcome(id) == {"status": "ranked", "vs_optimal": expected, "reason": None}
