"""Seeded runs give what version 0.1.0 gave, at commit 1fa61bf.

Each file in data/pinned/expected has the command that made it. Keys may be added to a run, but a
figure or a sentence in these files changes only to correct a wrong result.
"""

import shlex

import pytest
from pinned import PINNED, expected_run, without_new_keys
from support import needs_java, needs_sandbox


@pytest.mark.parametrize(
    "name",
    [
        "solvable",
        "two-dice",
        "live-to-a-margin",
        "live-against-live",
        pytest.param("live", marks=pytest.mark.long),  # The last two together, in 116,000 games.
        "faulty",
        "three-players",
        "sampled",
        pytest.param("java", marks=needs_java),
        pytest.param("sandboxed", marks=needs_sandbox),
    ],
)
@pytest.mark.usefixtures("with_two_languages")
def test_a_seeded_run_is_as_it_was(cli, monkeypatch, name):
    expected = expected_run(name)
    monkeypatch.chdir(PINNED)
    _, *arguments = shlex.split(expected["command"])

    found = cli(*arguments, "--no-save", "--format", "json").json

    assert without_new_keys(found, expected) == expected
