import gc
import io
import itertools
import os
import shutil
import sys
from contextlib import closing
from functools import cache
from importlib.metadata import entry_points
from random import Random
from types import SimpleNamespace

import psutil
import pytest
from forker_stock import ForkerStock
from hypothesis import settings
from support import Result

from tournament.cli.commands import status_of
from tournament.cli.main import OBJECTS_BETWEEN_COLLECTIONS
from tournament.languages import registry
from tournament.languages.java import compiling
from tournament.languages.java.javac import Javac
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.plugins import installed
from tournament.processes.forker import Forker, can_fork
from tournament.processes.pool import Pool

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")

gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # As the command line does.

TEST_NUMBERS = itertools.count()

# These two xdist groups compile different kernels, so each worker can load what the other made.
FIRST_GROUPS = ("solvers", "referee")


def pytest_collection_modifyitems(config, items):
    """Workers take the groups first, so that none is left with a long one at the end."""

    def stage(item):
        group = item.get_closest_marker("xdist_group")
        if not group:
            return 2
        return 0 if group.args[0] in FIRST_GROUPS else 1

    if hasattr(config, "workerinput"):
        items.sort(key=stage)


@pytest.fixture(autouse=True, scope="session")
def with_empty_cache(tmp_path_factory):
    """Keeps `check` out of the user's own cache folder, on every system."""
    folder = str(tmp_path_factory.mktemp("cache"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", folder)
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", folder)
        yield


@pytest.fixture(autouse=True, scope="session")
def with_forkers_used_again():
    if not can_fork():
        yield
        return
    with closing(ForkerStock()) as stock, pytest.MonkeyPatch.context() as patch:
        patch.setattr("tournament.processes.pool.Forker", stock.lend)
        yield


@pytest.fixture
def with_fresh_forkers(monkeypatch):
    """For a test that runs repeat, since each real run has its objects at other addresses."""
    monkeypatch.setattr("tournament.processes.pool.Forker", Forker)


@pytest.fixture(autouse=True, scope="session")
def shared_javac(with_empty_cache):
    """Starting javac would be most of a Java test's time, so commands share one.

    A command with a classpath or a sandbox still starts its own.
    """

    def javac_for(classpath, its_pool):
        return Javac(classpath, its_pool) if classpath or its_pool.sandbox else shared

    with Pool(Options(rules=Rules()).limits) as pool, pytest.MonkeyPatch.context() as patch:
        pool.scratch_folder()  # Or it would settle in a test's own temporary folder, and lose it.
        shared = Javac([], pool)
        patch.setattr(compiling, "Javac", javac_for)
        yield shared


@pytest.fixture
def tmp_path(request, tmp_path_factory):
    """Like pytest's own, but a test that passes leaves nothing behind, not even a link.

    An entrant's private copy has a link to everything beside its folder, so thousands of earlier
    tests' folders would slow each run.
    """
    folder = tmp_path_factory.mktemp(f"test-number-{next(TEST_NUMBERS)}", numbered=False)
    earlier_failures = request.session.testsfailed
    yield folder
    if request.session.testsfailed == earlier_failures:
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_fresh_seeds_that_repeat(request, monkeypatch):
    """A command with no --seed still gets a new one, but the same each time the test runs."""
    entropy = SimpleNamespace(urandom=Random(request.node.name).randbytes)
    monkeypatch.setattr("tournament.support.seeds.os", entropy)


@pytest.fixture
def with_two_languages(monkeypatch):
    """For a test of words such as "Python or Java", which a new language would add to."""
    monkeypatch.setattr(registry, "LANGUAGES", registry.LANGUAGES[:2])


@pytest.fixture
def on_one_core():
    """Keeps this process, and all that it starts, to one core. Gives how many it really has."""
    us = psutil.Process()
    if not hasattr(us, "cpu_affinity"):  # macOS cannot pin a process.
        yield psutil.cpu_count()
        return
    cores = us.cpu_affinity()
    us.cpu_affinity(cores[:1])
    yield 1
    us.cpu_affinity(cores)


@pytest.fixture
def cli(capfd, monkeypatch):
    """Runs the command line in this process, which spares each test numba's start-up."""

    def invoke(*arguments, stdin="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        capfd.readouterr()
        code = status_of([str(argument) for argument in arguments])
        result = Result(code, *capfd.readouterr())
        assert code == status, result
        return result

    return invoke


@pytest.fixture
def run(cli):
    """`tournament run`, seeded and short, as JSON."""

    def invoke(*arguments, games=2000):
        options = ["--seed", 1, "--games", games, "--no-save", "--format", "json"]
        return cli("run", *options, *arguments).json

    return invoke


@pytest.fixture
def refused(cli):
    """The one line with which a command is refused."""

    def invoke(*arguments, status=2):
        result = cli(*arguments, status=status)
        assert result.out == ""
        [line] = result.messages
        assert line.startswith("Error: ")
        return line

    return invoke


@pytest.fixture(autouse=True, scope="session")
def with_entry_points_listed_once():
    """Each command would read the metadata of all the tests' hundred packages."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(installed, "entry_points", cache(entry_points))
        yield


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a one-module package that has an entry point in the `tournament` group."""
    monkeypatch.setattr(installed, "entry_points", entry_points)  # Now they must be listed afresh.
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

    def add(module, code):
        (site / f"{module}.py").write_text(code)
        info = site / f"{module}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[tournament]\n{module} = {module}\n")
        monkeypatch.delitem(sys.modules, module, raising=False)

    return add
