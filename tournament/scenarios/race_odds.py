"""The race: Alice wins once every face has appeared, Bob once any has appeared often enough."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import factorial
from typing import NamedTuple

_CELLS = 2**18  # Counts held at once: few enough to stay in the cache.


class Race(NamedTuple):
    sides: int = 6
    repeats: int = 4

    def replay(self, faces: Sequence[int]) -> tuple[str | None, int]:
        """The winner, or None if the faces run out first; and how many were used."""
        seen: Counter[int] = Counter()
        for used, face in enumerate(faces, 1):
            seen[face] += 1
            if seen[face] == self.repeats:
                return "Bob", used
            if len(seen) == self.sides:
                return "Alice", used
        return None, len(faces)

    def exact_alice(self) -> Fraction:
        """Alice wins if, when the last face appears, each other has come 1 to repeats - 1 times.

        A power of the series x/1! + ... + x^(repeats-1)/(repeats-1)! counts those sequences.
        Scaled to whole numbers, its coefficients follow from J. C. P. Miller's recurrence.
        """
        if self.repeats == 1:
            return Fraction(0)
        others, scale = self.sides - 1, factorial(self.repeats - 1)
        series = [scale // factorial(times) for times in range(1, self.repeats)]
        power = [scale**others]
        for extra in range(1, others * (len(series) - 1) + 1):
            terms = range(1, min(extra, len(series) - 1) + 1)
            total = sum((k * self.sides - extra) * series[k] * power[extra - k] for k in terms)
            power.append(total // (extra * scale))
        # Horner's rule for the sum of power[extra] * rolls! / sides^rolls; rolls = others + extra.
        ways, weight = 0, 1
        for extra in reversed(range(len(power))):
            ways = ways * (others + extra + 1) + power[extra] * weight
            weight *= self.sides
        return Fraction(
            ways * factorial(others), scale**others * self.sides ** (others - 1) * weight
        )

    def simulate(self, games: int, seed: int) -> Iterator[tuple[int, int]]:
        """Race in batches, yielding the games played and Alice's wins in each."""
        import numpy as np

        rng, done = np.random.default_rng(seed), 0
        while done < games:
            # Small at first, so that the estimate can be seen to settle.
            size = min(games - done, 10 + done // 4, _CELLS // self.sides)
            done += size
            counts = np.zeros(size * self.sides, np.uint8)
            offsets = np.arange(size) * self.sides  # Where each unfinished race keeps its counts.
            missing, wins = np.full(size, self.sides, np.uint8), 0
            while len(offsets):
                cells = offsets + rng.integers(self.sides, size=len(offsets), dtype=np.uint16)
                counts[cells] = times = counts.take(cells) + 1
                missing -= times == 1
                wins += len(missing) - int(np.count_nonzero(missing))
                going = np.flatnonzero((times < self.repeats) & (missing > 0))
                if len(going) < len(offsets):
                    offsets, missing = offsets.take(going), missing.take(going)
            yield size, wins
