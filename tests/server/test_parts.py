"""The server's logic, as plain functions."""

import io
import threading
import zipfile
from datetime import UTC, datetime

import pytest
from starlette.datastructures import Headers

from tournament.messages.finding import RemovedByTheTeacher, SetAsideByTheServer
from tournament.server.address import Address, checked_url
from tournament.server.fair_queue import FairQueue
from tournament.server.guards import check_request
from tournament.server.pages import _when
from tournament.server.people import Person, Role, as_known_before
from tournament.server.quotas import Quotas, Rate
from tournament.server.refusals import Refusal
from tournament.server.routes.student import leaders_and_neighbours
from tournament.server.settings import deadline_from
from tournament.server.updater import left_out_among
from tournament.server.uploads import check_unpacked_size, safe_name
from tournament.server.versions import Version, entries_among
from tournament.submissions.sources import new_student
from tournament.support.errors import UsageError

LOCAL = Address("127.0.0.1", 8000)
NETWORK = Address("0.0.0.0", 8000)
PROXIED = Address("127.0.0.1", 8000, "https://pig.example.edu")


def status_of(action, *arguments):
    try:
        action(*arguments)
    except Refusal as refusal:
        return refusal.status
    return 200


@pytest.mark.parametrize(
    ("address", "method", "headers", "status"),
    [
        (LOCAL, "GET", {"host": "127.0.0.1:8000"}, 200),
        (LOCAL, "GET", {"host": "LocalHost:8000"}, 200),
        (LOCAL, "GET", {"host": "[::1]:8000"}, 200),
        (LOCAL, "GET", {"host": "other.example:8000"}, 400),
        (LOCAL, "GET", {"host": "other.example@127.0.0.1:8000"}, 400),
        (LOCAL, "GET", {"host": "127.0.0.1:8000/other"}, 400),
        (LOCAL, "GET", {"host": "127.0.0.1:port"}, 400),
        (LOCAL, "GET", {"host": "127.0.0.1:8001"}, 400),
        (LOCAL, "GET", {"host": "192.0.2.1:8000"}, 400),
        (LOCAL, "GET", {}, 400),
        (NETWORK, "GET", {"host": "192.0.2.1:8000"}, 200),
        (NETWORK, "GET", {"host": "other.example:8000"}, 400),
        (PROXIED, "GET", {"host": "pig.example.edu:443"}, 200),
        (PROXIED, "GET", {"host": "127.0.0.1:8000"}, 400),
        (PROXIED, "POST", {"host": "pig.example.edu", "origin": "https://pig.example.edu"}, 200),
        (PROXIED, "POST", {"host": "pig.example.edu", "origin": "http://pig.example.edu"}, 403),
        (LOCAL, "POST", {"host": "localhost:8000"}, 200),
        (LOCAL, "POST", {"host": "localhost:8000", "origin": "http://localhost:9000"}, 403),
        (LOCAL, "POST", {"host": "localhost:8000", "origin": "null"}, 403),
        (LOCAL, "POST", {"host": "localhost:8000", "sec-fetch-site": "same-site"}, 403),
        (LOCAL, "GET", {"host": "localhost:8000", "sec-fetch-site": "cross-site"}, 200),
    ],
)
def test_only_our_own_host_and_pages_get_through(address, method, headers, status):
    assert status_of(check_request, method, Headers(headers), address) == status


def test_only_the_bare_loopback_is_for_this_machine_alone():
    addresses = [
        LOCAL,
        Address("localhost", 1),
        Address("::1", 1),
        NETWORK,
        PROXIED,
        Address("", 1),
    ]
    assert [each.is_for_this_machine_only for each in addresses] == [True] * 3 + [False] * 3


def test_a_url_is_written_as_a_browser_would():
    assert checked_url("HTTPS://Pig.Example.edu:443/") == "https://pig.example.edu"
    for url in ["pig.example.edu", "https://example.edu/pig", "ftp://a", "http://a:b", "http://"]:
        with pytest.raises(UsageError, match="with no path"):
            checked_url(url)


def test_a_moment_shows_its_year_unless_that_is_this_year():
    this_year = datetime.now().year

    assert f"1 Mar {this_year + 5}, 17:00" in _when(datetime(this_year + 5, 3, 1, 17).timestamp())
    assert "1 Mar, 17:00" in _when(datetime(this_year, 3, 1, 17).timestamp())


def test_a_deadline_is_local_unless_it_has_an_offset():
    assert (
        deadline_from("2031-03-01T17:00+01:00") == datetime(2031, 3, 1, 16, tzinfo=UTC).timestamp()
    )
    assert deadline_from("2031-03-01 17:00") == datetime(2031, 3, 1, 17).timestamp()
    assert deadline_from("2031-03-01") == datetime(2031, 3, 1, 23, 59, 59).timestamp()
    with pytest.raises(UsageError, match="'Friday'"):
        deadline_from("Friday")


@pytest.mark.parametrize(
    ("states", "counts"),
    [
        ("playable playable", 1),
        ("playable rejected waiting", 0),
        ("rejected rejected", 1),
        ("rejected playable rejected", 1),
        ("removed rejected", 1),
        ("removed waiting", None),
    ],
)
def test_the_latest_that_can_play_counts(states, counts):
    versions = [
        Version(id, 7, "a.py", 1, 0.0, state.replace("removed", "playable"), state == "removed")
        for id, state in enumerate(states.split())
    ]
    assert entries_among(versions) == ({} if counts is None else {7: versions[counts]})


@pytest.mark.parametrize(
    ("states", "causes"),
    [
        ([], []),
        (["removed"], [RemovedByTheTeacher()]),
        (["removed", "set aside"], [SetAsideByTheServer()]),
        (["removed", "rejected"], []),
        (["playable", "set aside"], []),
    ],
)
def test_whoever_submitted_and_has_no_entry_is_accounted_for(states, causes):
    ann = Person(7, Role.STUDENT, new_student("Ann"), "token")
    versions = [
        Version(id, 7, "a.py", 1, 0.0, state.replace("removed", "playable"), state == "removed")
        for id, state in enumerate(states)
    ]
    assert [notice.what for notice in left_out_among(versions, [ann])] == causes


@pytest.mark.parametrize(
    ("then", "now", "earlier_places"),
    [
        ([("Ann", "1"), ("Ann", "2")], [("Ann", "2"), ("Ann", "1")], [1, 0]),
        ([("Ann Ahs", "1")], [("Bo", "2"), ("Ann Ash", "1")], [None, 0]),
        ([("Ann", None)], [("Ann", "1")], [0]),
        ([("Ann", "1")], [("Ann", "2")], [None]),
        ([("Ann", None)], [("Ann", "1"), ("Ann", "2")], [None, None]),
        ([("Seat 1", None)], [("Seat 2", None)], [None]),
    ],
)
def test_a_new_roster_gives_nobody_a_namesakes_link(then, now, earlier_places):
    known, roster = ([new_student(*each) for each in rows] for rows in (then, now))
    matches = as_known_before(roster, known)
    assert [
        known.index(matches[each]) if each in matches else None for each in roster
    ] == earlier_places


def test_a_rate_is_for_each_person_and_any_minute():
    now = [0]
    rate = Rate(2, "try", clock=lambda: now[0])
    statuses = []
    for now[0], person in [(0, 1), (30, 1), (31, 1), (31, 2), (60, 1), (61, 1), (90, 1)]:
        statuses.append(status_of(rate.count, person))
    assert statuses == [200, 200, 429, 200, 200, 429, 200]


def test_a_student_whose_storage_is_full_can_still_send_a_small_file():
    quotas = Quotas(stored_bytes=1_000, small_bytes=10, versions=3)
    cases = [(500, [500]), (501, [500]), (10, [500, 500]), (1, [1, 1, 1])]
    assert [status_of(quotas.check_storage, *case) for case in cases] == [200, 413, 200, 413]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (zipped({"a": "x" * 5_000}), 200),
        (zipped({"a": "x" * 5_001}), 413),
        (zipped({"torn.zip": "PK", "inner.zip": zipped({"a": "x" * 5_001})}), 413),
        (zipped(dict.fromkeys("abcde", "")), 413),
        (zipped({"venv/a": "x" * 5_001}), 200),
        (b"not a zip", 200),
    ],
    ids=["fits", "large", "nested", "many", "ignored", "damaged"],
)
def test_a_zip_is_measured_as_it_would_unpack(data, status):
    quotas = Quotas(unpacked_bytes=5_000, unpacked_files=4)
    assert status_of(check_unpacked_size, io.BytesIO(data), quotas) == status


def test_a_files_name_cannot_lead_elsewhere_and_keeps_its_ending():
    sent = ["../../links.csv", "C:\\work\\Zoë.py", "..", "a:b?.py"]
    assert list(map(safe_name, sent)) == ["links.csv", "Zoë.py", "unnamed", "a_b_.py"]
    assert safe_name("🐖" * 300 + ".ipynb").endswith(".ipynb")


def test_a_student_sees_the_leaders_and_their_own_neighbours():
    places = list(range(1, 21))
    assert leaders_and_neighbours(places, None) == [[1, 2, 3, 4, 5]]
    assert leaders_and_neighbours(places, 7) == [[1, 2, 3, 4, 5, 6, 7, 8]]
    assert leaders_and_neighbours(places, 20) == [[1, 2, 3, 4, 5], [19, 20]]


def test_owners_take_turns_and_urgent_work_goes_first():
    queue, gate, finished, order = FairQueue(1, 600), threading.Event(), threading.Event(), []
    queue.add("gate", gate.wait)
    queue.add("extras", finished.set, is_urgent=False)
    for job in ["a1", "a2", "a3", "b1", "c1", "b2"]:
        queue.add(job[0], lambda job=job: order.append(job))
    gate.set()
    assert finished.wait(60)
    assert order == ["a1", "b1", "c1", "a2", "b2", "a3"]
    queue.close(60)


def test_a_hang_holds_up_only_its_owner():
    queue = FairQueue(1, slow_seconds=0.01)
    hang, own_next, others = threading.Event(), threading.Event(), threading.Event()
    queue.add("a", hang.wait)
    queue.add("a", own_next.set)
    queue.add("b", others.set)
    assert others.wait(60)
    assert not own_next.is_set()
    assert not queue.has_quick_work(lambda owner: owner == "a")
    hang.set()
    assert own_next.wait(60)
    queue.close(60)
