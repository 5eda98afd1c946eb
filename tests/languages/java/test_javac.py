"""One process compiles for many entrants, and none of them is the worse for another."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from java_samples import compiled_by
from support import needs_java, posix_only, write

from tournament.languages.java import compiled_host, javac
from tournament.languages.java.compiled_host import BrokenJdk
from tournament.languages.java.javac import Javac
from tournament.languages.java.refusals import Refused
from tournament.languages.java.toolchain import Jdk, find_jdk
from tournament.messages.faults import Fault
from tournament.options.options import Options
from tournament.pig.rules import Rules
from tournament.processes.pool import Pool

pytestmark = [needs_java, pytest.mark.xdist_group("javac")]

LIMITS = Options(rules=Rules()).limits
SOUND = {"Bot.java": "class Bot {}"}
# Each ".Y" makes the type that javac has to work out five times as large.
ENDLESS = "class X<A, B, C, D, E> { class Y extends X<Y, Y, Y, Y, Y> { Y" + 20 * ".Y" + " y; } }"


class CountingPool(Pool):
    """Notes the name of each program that is started."""

    def __init__(self):
        super().__init__(LIMITS)
        self.started = []

    def tool(self, command, mounts):
        self.started.append("compiler" if "pigtournament.Javac" in command.words else "javac")
        self.latest = super().tool(command, mounts)
        return self.latest


@pytest.fixture(scope="module")
def pool():
    with CountingPool() as pool:
        yield pool


@pytest.fixture(scope="module")
def compiler(pool):
    return Javac([], pool)


def names_from(compiler, texts):
    return list(compiled_by(compiler, texts))


def refusal_of(compiler, texts):
    with pytest.raises(Refused) as raised:
        compiler.compile(find_jdk(), texts)
    return raised.value


def test_nothing_is_left_of_one_entrant_for_the_next(pool, compiler):
    with_helper = {"pig/Limit.java": "package pig; public class Limit {}", **SOUND}
    assert names_from(compiler, with_helper) == ["Bot", "pig/Limit"]
    started = list(pool.started)
    error = refusal_of(compiler, {"Ann.java": "class Ann {\n pig.Limit l; }"}).first_error()
    assert error == ("Ann.java", 2, "package pig does not exist", "")
    error = refusal_of(compiler, {"Bo.java": "class Bo extends Bot {}"}).first_error()
    assert error == ("Bo.java", 1, "cannot find symbol", "class Bot")
    assert names_from(compiler, {"Zoë.java": "class Zoë {}"}) == ["Zoë"]
    assert pool.started == started


def test_threads_get_their_own_classes(compiler):
    names = [f"Bot{n}" for n in range(4)]
    files = [{f"{name}.java": f"class {name} {{}}"} for name in names]
    with ThreadPoolExecutor(4) as threads:
        compiled = list(threads.map(lambda texts: names_from(compiler, texts), files))
    assert compiled == [[name] for name in names]


def test_a_process_in_which_javac_has_crashed_is_not_used_again(pool, compiler):
    too_deep = {"Bot.java": f"class Bot {{ int n = {'(' * 500_000}1{')' * 500_000}; }}"}
    assert "StackOverflowError" in refusal_of(compiler, too_deep).output
    pool.started.clear()
    assert names_from(compiler, SOUND) == ["Bot"]
    assert pool.started == ["compiler"]


def test_a_file_that_takes_too_long_fails_alone(compiler, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(javac, "MAX_SECONDS", 0.2)
        with pytest.raises(Fault) as raised:
            compiler.compile(find_jdk(), {"Bot.java": ENDLESS})
    assert str(raised.value.reason) == "it took more than 0.2 s to compile."
    assert names_from(compiler, SOUND) == ["Bot"]


def test_a_process_that_has_died_meanwhile_is_replaced(pool, compiler):
    names_from(compiler, SOUND)
    pool.latest.kill()
    pool.latest.wait()
    assert names_from(compiler, SOUND) == ["Bot"]


def test_nobody_waits_for_ever_for_a_turn(compiler, monkeypatch):
    monkeypatch.setattr(javac, "PATIENCE_SECONDS", 0.01)
    with compiler._turn:
        assert names_from(compiler, SOUND) == ["Bot"]


def test_the_host_is_compiled_only_once(pool):
    first = compiled_host.host_folder(find_jdk(), pool)
    with CountingPool() as later:
        again = compiled_host.host_folder(find_jdk(), later)
        host = "pigtournament/Host.class"
        assert (again / host).read_bytes() == (first / host).read_bytes()
        assert later.started == []


def test_it_is_compiled_again_if_its_source_has_changed(pool, tmp_path, monkeypatch):
    compiled_host.host_folder(find_jdk(), pool)
    monkeypatch.setattr(compiled_host, "_SOURCES", tmp_path)
    write("Host.java", "class Host { broken }")
    with Pool(LIMITS) as later, pytest.raises(BrokenJdk, match=r"not work: Host\.java:1: error"):
        compiled_host.host_folder(find_jdk(), later)


@posix_only  # The stand-in for javac is a shell script.
def test_it_is_compiled_again_for_another_jdk(pool, tmp_path):
    compiled_host.host_folder(find_jdk(), pool)
    write("jdk/lib/modules", "")
    write("jdk/bin/javac", "#!/bin/sh\necho Damaged.\nexit 1\n")
    Path("jdk/bin/javac").chmod(0o755)
    with Pool(LIMITS) as later, pytest.raises(BrokenJdk, match=r"does not work: Damaged\.$"):
        compiled_host.host_folder(Jdk(tmp_path / "jdk"), later)
