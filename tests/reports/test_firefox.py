"""The main path of every page in a second engine. The other tests of pages use Chromium."""

import os
import shutil
from pathlib import Path

import pytest
from made_up import holding_at, solved_run
from made_up_games import final_of, recorded

from tournament.entrants.notices import Rejection
from tournament.messages.message import Worded
from tournament.reports.final import final_page
from tournament.reports.handouts import write_pages
from tournament.reports.page import page as page_for
from tournament.reports.replay import replay_page

pytestmark = [
    pytest.mark.xdist_group("firefox"),
    pytest.mark.filterwarnings("ignore:'telnetlib' is deprecated"),  # Marionette imports it.
]

# WebDriver's codes for keys.
ARROW_DOWN = "\ue015"
END = "\ue010"
ESCAPE = "\ue00c"

OFFLINE = {"network.dns.disabled": True, "network.captive-portal-service.enabled": False}
# Otherwise it starts spare processes, and others for what these pages never use.
FEW_PROCESSES = {
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
    "browser.newtab.preload": False,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
}
# Otherwise it spends its time drawing its own window, which nobody sees.
LITTLE_DRAWING = {"layout.frame_rate": 10, "browser.newtabpage.enabled": False}
PATIENCE = 30  # In seconds. Only a failure waits so long.


class Tab:
    """The few things that these tests do with a page, by CSS selector."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, path, address=""):
        self.driver.navigate(Path(path).resolve().as_uri() + address)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def run(self, script, selector):
        return self.driver.execute_script(
            f"const [it] = arguments; {script}", [self.find(selector)]
        )

    def says(self, selector, words):
        """Whether the words can be seen there, now or soon."""
        from marionette_driver import Wait

        waiting = Wait(self.driver, timeout=PATIENCE, interval=0.02)
        return waiting.until(
            lambda _: (
                words in self.run("return it.checkVisibility() ? it.innerText : ''", selector)
            ),
            message=f"{selector} never said {words!r}",
        )

    def is_on_screen(self, selector):
        script = """const { x, y, width, height } = it.getBoundingClientRect();
            return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));"""
        return self.run(script, selector)


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    path = os.environ.get("FIREFOX") or shutil.which("firefox-esr")
    if not path:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up("firefox-esr is not on PATH, and FIREFOX does not name a Firefox")
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=path,
        port=Marionette.check_port_available(0, host="127.0.0.1"),
        headless=True,
        prefs=OFFLINE | FEW_PROCESSES | LITTLE_DRAWING,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
    )
    try:
        driver.start_session()
        yield Tab(driver)
    finally:
        driver.cleanup()


@pytest.fixture(scope="module")
def run():
    made = solved_run({"ann": holding_at(20), "bo": holding_at(25), "cy": holding_at(10)})
    made.rejections = [Rejection("di", None, 1, Worded("NameError: bagpipe"))]
    return made


def test_the_page_for_the_class(tab, run):
    Path("page.html").write_bytes(page_for(run))
    tab.open("page.html")
    assert tab.says("#chosen h2", "bo")

    tab.find("#search").send_keys("ann")
    assert tab.says("#chosen", "46.01%")
    assert tab.says("#opponents", "48.83%")
    assert tab.says("#maps", "Where it holds")
    tab.find(".figures").send_keys(ARROW_DOWN)
    assert tab.says("#map-readout", "it first holds at 20. Optimal play first holds at 21.")

    tab.find("nav [href='#head-to-head']").click()
    tab.find("#heat-map tbody tr:nth-child(1) td:nth-of-type(2)").click()
    tab.driver.refresh()
    assert tab.says("#pairing", "bo wins 51.17% (exact) against ann")

    tab.find("#rejected a").click()
    assert tab.says("#chosen", "NameError: bagpipe")
    assert tab.is_on_screen("#chosen h2")

    tab.find("nav [href='#top-ten']").click()
    assert tab.is_on_screen("#top-ten .winner svg")
    tab.find("#top-ten").send_keys(ESCAPE)
    assert tab.is_on_screen("#search")


def test_a_private_page(tab, run):
    write_pages(run, Path("pages"))
    tab.open("pages/ann.html")

    assert tab.says("#entrant", "46.01%")
    assert tab.says("#maps", "Where it holds")
    tab.find("#own-map").click()
    assert tab.says("#map-readout", "it first holds at 20.")
    opacity = "return it.getContext('2d').getImageData(0, 99, 1, 1).data[3]"
    assert tab.run(opacity, "#own-map") == 255


def test_a_replay(tab):
    game = recorded(["ann", "bo"], seed=1)
    Path("game.html").write_bytes(replay_page(game, 1))
    tab.open("game.html")
    tab.find("body").send_keys(END)
    assert tab.says("#caption", game.result())
    assert tab.run("return it.getBoundingClientRect().width", "polyline") > 100
    tab.find("#restart").click()
    assert tab.says("#caption", "ann moves first.")
    assert tab.is_on_screen("#dice")


def test_a_final(tab):
    final = final_of(["ann", "bo", "cy"], seed=1)
    Path("final.html").write_bytes(final_page(final))
    tab.open("final.html")
    for match in final.matches[1:]:  # The first is a bye.
        assert tab.says(".upcoming", match.b)
        tab.find("#next").click()
        tab.find("#skip").click()
        assert tab.says(".verdict", f"{final.winner_of(match)} takes the match")
        tab.find("#next").click()
    assert tab.says("#champion-name", final.champion)
