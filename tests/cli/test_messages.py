"""Only the command line speaks of flags, and only it prints remarks."""

import pytest

from tournament import Rules, TournamentError
from tournament.pig.entry import Entry
from tournament.plugins.trusted import TrustedPlugins
from tournament.support.errors import flag, naming_flags
from tournament.support.parallel import for_each
from tournament.support.seeds import seed_or_random


@pytest.mark.parametrize(
    ("name", "value", "call"),
    [
        ("goal", 0, lambda: Rules(goal=0)),
        ("sides", 1, lambda: Rules(sides=1)),
        ("seed", -1, lambda: seed_or_random(-1)),
        ("entry", "choice", lambda: Entry.parse("choice")),
    ],
)
def test_an_option_is_named_as_its_user_wrote_it(refused, name, value, call):
    assert refused("run", f"--{name}", value).startswith(f"Error: --{name} must ")
    with pytest.raises(TournamentError, match=f"^{name} must "):
        call()


def test_worker_threads_name_flags_too():
    with naming_flags():
        assert for_each(flag, ["goal", "seed"], jobs=2) == ["--goal", "--seed"]


def test_the_library_logs_what_the_command_line_says(cli, install, caplog, capfd):
    install("pig_broken", "raise RuntimeError('100%s \\x1b')")
    for _ in range(2):  # A second command must not say everything twice.
        warning, remark = cli("scenario", "race", "--games", 10, "--seed", 1).messages
        assert warning.startswith("Warning: skipping") and warning.endswith("100%s \\x1b")
        assert remark == "Seed: 1"
    assert not [record for record in caplog.records if record.name == "tournament"]
    TrustedPlugins().scenarios(object, object())
    assert caplog.messages[-1].startswith("skipping") and capfd.readouterr().err == ""
