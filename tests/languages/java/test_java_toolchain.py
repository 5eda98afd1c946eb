"""Finding a JDK."""

from pathlib import Path

import pytest
from support import posix_only, write

from tournament.languages.java.toolchain import Jdk, find_jdk

pytestmark = posix_only  # The stand-ins for Java's programs are shell scripts.


def program(path, script=""):
    Path(write(path, f"#!/bin/sh\n{script}\n")).chmod(0o755)


@pytest.fixture(autouse=True)
def without_the_real_jdk(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("JAVA_HOME", raising=False)


@pytest.mark.parametrize(
    ("version", "programs", "is_found"),
    [
        ("17.0.15", ["java", "javac"], True),
        ("1.8.0_392", ["java", "javac"], False),
        ("21", ["java"], False),
    ],
)
def test_a_jdk_must_be_recent_and_have_a_compiler(
    monkeypatch, tmp_path, version, programs, is_found
):
    write("jdk/release", f'JAVA_VERSION="{version}"\n')
    for name in programs:
        program(f"jdk/bin/{name}")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "jdk"))
    assert find_jdk() == (Jdk(tmp_path.resolve() / "jdk") if is_found else None)


def test_a_stub_is_asked_where_it_lives(tmp_path):
    settings = f"    java.home = {tmp_path}/jdk\n    java.specification.version = 21"
    program("bin/java", f"echo '{settings}' >&2")
    program("jdk/bin/javac")
    assert find_jdk() == Jdk(tmp_path / "jdk")
