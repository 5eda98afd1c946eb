"""How a Python entrant's process is started."""

import os
import site
import sys
from importlib.util import find_spec

from tournament.languages.language import Setting
from tournament.languages.process_player import own_files
from tournament.languages.python.crash_log import read_crash_log
from tournament.processes.commands import PACKAGE, Command
from tournament.processes.pool import Pool
from tournament.processes.runtime import Launch, Mount, Runtime
from tournament.submissions.sources import PackageSource, Source

RUNTIME = Runtime(
    exit_call="os._exit",
    read_crash_log=read_crash_log,
    can_fork=True,
    answers_signal=True,
    sleeps_only_to_wait=True,
    hides_its_errors=True,
)

# The process imports this very copy of the package, and nothing from the working folder.
_START = """\
import sys
sys.path.insert(0, sys.argv[1]); import tournament; del sys.path[0]
from tournament.languages.python.main import main
main()
"""

COMMAND = Command(
    [sys.executable, "-P", "-c", _START, str(PACKAGE.parent)],
    {
        "PYTHONHASHSEED": "0",  # The order of a set must not vary from run to run.
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "",
        "PYTHONIOENCODING": "utf-8:replace",
        "MPLBACKEND": "agg",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    },
)


def launch_for(setting: Setting, pool: Pool) -> Launch:
    source = setting.source
    if not setting.is_confined:
        return Launch(RUNTIME, COMMAND, source.path)
    libraries = _users_libraries()
    packages = _installed_package(source)
    import_path = os.pathsep.join([*libraries, *map(os.path.dirname, packages)])
    command = COMMAND._replace(environment={**COMMAND.environment, "PYTHONPATH": import_path})
    mounts = [*map(Mount, libraries + packages), *own_files(setting, pool)]
    return Launch(RUNTIME, command, source.path, is_confined=True, mounts=mounts)


def _users_libraries() -> list[str]:
    """The folder that `pip install --user` fills, if this Python uses it."""
    folder = site.getusersitepackages()
    return [folder] if folder in sys.path else []


def _installed_package(source: Source) -> list[str]:
    """Where a plugin's code is. An editable install may lie anywhere."""
    if not isinstance(source, PackageSource):
        return []
    module = source.entry_point.partition(":")[0]
    spec = find_spec(module.partition(".")[0])
    if not spec:
        return []
    return list(spec.submodule_search_locations or [str(spec.origin)])
