import signal
import subprocess
import sys
import time

import pytest
from support import posix_only

import tournament


def test_nothing_else_is_loaded_before_ctrl_c_is_handled():
    code = "import gc, sys; old = {*sys.modules}; import tournament.cli.main; print(*{*sys.modules} - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert sorted(loaded) == [
        f"tournament{name}" for name in ("", ".cli", ".cli.interrupts", ".cli.main")
    ]


@posix_only
@pytest.mark.parametrize("delay", [0.005, 0.01, 0.02, 0.03, 0.05, 0.08, 0.12, 0.2, 0.3])
def test_an_early_ctrl_c_prints_one_line(delay):
    code = "from tournament.cli.main import main; print(flush=True); main()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code, "play"], text=True, **pipes) as child:
        child.stdout.readline()
        time.sleep(delay)
        child.send_signal(signal.SIGINT)
        assert (child.wait(60), child.stderr.read()) == (130, "Interrupted.\n")


def test_every_public_name_arrives_on_use():
    names = {}
    exec("from tournament import *", names)
    assert sorted(names.keys() - {"__builtins__"}) == dir(tournament) == sorted(tournament.__all__)
    assert not hasattr(tournament, "nonsense")
