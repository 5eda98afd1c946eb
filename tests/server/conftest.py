import pytest
from chromium import browser as browser
from classroom import serving, settings_for
from support import write

from tournament.processes.sandbox import Sandbox

ROSTER = """\
name,id
Ann Ash,ann
Ann Ash,twin
<b>Bo</b> Birch,bo
=Cy Cedar,cy
Di Dale,di
Ed Elm,ed
Flo Fir,flo
Gus Gorse,gus
Hal Hazel,hal
"""


@pytest.fixture(scope="session")
def shared_room(tmp_path_factory):
    """One class for every test in the xdist group "server". Each test uses students of its own."""
    home = tmp_path_factory.mktemp("teacher")
    roster = write(home / "roster.csv", ROSTER)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        with serving(settings_for(home / "contest", roster, timeout=2, tips=True)) as room:
            room.settle()
            patch.undo()
            yield room


@pytest.fixture
def room(shared_room, monkeypatch):
    """Nothing is left running when a test's working folder is removed."""
    # Entrants are confined as ever, but the server's start has shown that bubblewrap works.
    monkeypatch.setattr(Sandbox, "_try_out", lambda self: None)
    yield shared_room
    shared_room.site.closing.reopen()
    shared_room.settle()
