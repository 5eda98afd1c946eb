"""What the tests of runs share: verdicts that need no process, and ways to watch a real run."""

from dataclasses import replace
from functools import cache

import psutil

from tournament.engine.margins import INDEPENDENT, SHARE_LUCK, SHARE_MEMORY
from tournament.entrants.entrant import Entrant, Live, Verdict
from tournament.entrants.examine import examine
from tournament.entrants.find import find_one
from tournament.languages.observations import Offer
from tournament.messages.live import NamedAsLive
from tournament.options.options import Options
from tournament.processes.pool import Pool
from tournament.records import folder_checkpoint
from tournament.submissions.sources import Source

# The three ways in which an entrant can be live. They are for planning, and have no shadow.
FORGETFUL = Live(NamedAsLive(), None, in_order=False, stays_loaded=True, remembers=False, dependence=INDEPENDENT)  # fmt: skip
REMEMBERING = FORGETFUL._replace(in_order=True, stays_loaded=False, remembers=True, dependence=SHARE_MEMORY)  # fmt: skip
LUCKY = FORGETFUL._replace(stays_loaded=False, dependence=SHARE_LUCK)


def holders(*limits):
    return [f"hold-at-{limit}" for limit in limits]


def solvable(limit, rules, name=None):
    """The verdict on a strategy that holds at the limit."""
    verdict = _examined(f"hold-at-{limit}", rules)
    return replace(verdict, entrant=replace(verdict.entrant, name=name or verdict.name))


@cache
def _examined(built_in, rules):
    options = Options(rules=rules)
    with Pool(options.limits) as pool:
        return examine(find_one(built_in, options, pool, ""), options, pool)


def live(name, how=FORGETFUL):
    """The verdict on a live strategy, which can be planned for but not played."""
    source = Source(name=name, file=f"{name}.py", sha256=name)
    return Verdict(Entrant(name, source, name, Offer("", (), {})), key=name, live=how)


def figures(run, key="win_rate"):
    return {row["name"]: row[key] for row in run["standings"]}


def after_each_batch(monkeypatch, action):
    """Have a saved run keep its totals after every batch, and then call `action` with them."""
    keep = folder_checkpoint.FolderCheckpoint.keep

    def keep_and_act(self, totals):
        keep(self, totals)
        action(totals)

    monkeypatch.setattr(folder_checkpoint, "MIN_INTERVAL", 0)
    monkeypatch.setattr(folder_checkpoint, "PLAY_PER_SAVING", 0)
    monkeypatch.setattr(folder_checkpoint.FolderCheckpoint, "keep", keep_and_act)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
