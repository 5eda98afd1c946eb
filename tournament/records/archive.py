"""decisions.npz: each solvable entrant's decisions, as five arrays under its digest."""

import io
import zipfile
import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np

from tournament.pig.decisions import Decisions
from tournament.pig.rules import Rules, house_rules, opponent_limit
from tournament.support.errors import TournamentError
from tournament.support.files import write_archive

# The arrays of a `Decisions`, each with the code for the type of its items.
_TYPE_CODES = {"index": "I", "starts": "I", "totals": "H", "chances": "d", "finishes": "H"}

# What reading a damaged archive may raise. One bit can make it seem encrypted: a RuntimeError.
SIGNS_OF_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    KeyError,
    TypeError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
)


def format_for(rules: Rules, decisions: Iterable[Decisions]) -> int:
    """Return the oldest format that can hold a run. The first knows no house rules or layers."""
    if house_rules(rules) or any(each.layers > 1 for each in decisions):
        return 2
    return 1


def save_decisions(
    by_digest: Mapping[str, Decisions], path: Path, besides: Mapping[str, Any] | None = None
) -> None:
    """Write the decisions to an archive, with any other arrays `besides`."""
    arrays = {
        f"{digest}.{name}": np.asarray(getattr(decisions, name))
        for digest, decisions in by_digest.items()
        for name in _TYPE_CODES
    }
    write_archive(path, lambda file: _write_arrays({**arrays, **(besides or {})}, file))


def _write_arrays(arrays: Mapping[str, Any], file: IO[bytes]) -> None:
    """Do as `np.savez_compressed` does, at the level of compression that is quickest."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, values in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, values, allow_pickle=False)


class SavedDecisions(Mapping[str, Decisions]):
    """A saved run's decisions by digest. The file is not read until some are asked for."""

    def __init__(self, path: Path, rules: Rules, digests: Iterable[str]) -> None:
        self._path = path
        self._goal = rules.goal
        self._width = opponent_limit(rules)
        self._digests = dict.fromkeys(digests)

    def __iter__(self) -> Iterator[str]:
        return iter(self._digests)

    def __len__(self) -> int:
        return len(self._digests)

    def __getitem__(self, digest: str) -> Decisions:
        if digest not in self._digests:
            raise KeyError(digest)
        damaged = TournamentError(f"{self._path} is damaged.")
        try:
            decisions = self._read(digest)
        except FileNotFoundError:
            raise TournamentError(f"{self._path} is missing.") from None
        except SIGNS_OF_DAMAGE:
            raise damaged from None
        # Kernels do not check their bounds, so they must never see damaged decisions.
        layers = len(decisions.index) / (self._goal * self._width)
        if decisions.digest != digest or layers not in (1, 2):
            raise damaged
        return decisions

    def _read(self, digest: str) -> Decisions:
        arrays: dict[str, array[Any]] = {}
        for name, code in _TYPE_CODES.items():
            saved = self._archive[f"{digest}.{name}"]
            arrays[name] = array(code, saved.astype(code).tobytes())
        return Decisions(self._goal, self._width, **arrays)

    @cached_property
    def _archive(self) -> np.lib.npyio.NpzFile:
        """The open archive. Its directory grows with the entrants, so it is read only once."""
        archive: np.lib.npyio.NpzFile = np.load(io.BytesIO(self._path.read_bytes()))
        return archive
