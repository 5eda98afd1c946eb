"""The race: Alice wins once every face has appeared, Bob once any has appeared often enough."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import factorial
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # `--help` imports this module, and should not wait for NumPy.
    from numpy.random import Generator

ALICE = "Alice"
BOB = "Bob"

_FIRST_BATCH = 10
_MAX_COUNTS = 2**18  # Held at once: few enough to stay in the processor's cache.


class Race(NamedTuple):
    """The rules of a race: the die's sides, and how often Bob needs one face."""

    sides: int = 6
    repeats: int = 4

    def replay(self, faces: Sequence[int]) -> tuple[str | None, int]:
        """Return the winner, or None if the faces run out first, and how many were used."""
        seen: Counter[int] = Counter()
        for used, face in enumerate(faces, 1):
            seen[face] += 1
            if seen[face] == self.repeats:
                return BOB, used
            if len(seen) == self.sides:
                return ALICE, used
        return None, len(faces)

    def exact_alice(self) -> Fraction:
        """Work out Alice's chance to win.

        She wins if, when the last face appears, each other face has come 1 to repeats - 1 times.
        The sequences of n rolls that do so number n! times the coefficient of x^n in

            (x/1! + x^2/2! + ... + x^(repeats-1)/(repeats-1)!) ^ (sides - 1).

        Any face may be the last, which makes up for the chance of rolling it. So each sequence
        adds 1 / sides^n.
        """
        if self.repeats == 1:
            return Fraction(0)
        other_faces = self.sides - 1
        # The series is divided by x, and scaled so that all the arithmetic is in whole numbers.
        scale = factorial(self.repeats - 1)
        series = [scale // factorial(times) for times in range(1, self.repeats)]
        coefficients = _power_of_polynomial(series, other_faces)
        scaled_chance = _sum_over_lengths(coefficients, other_faces, self.sides)
        return Fraction(scaled_chance, scale**other_faces)

    def simulate(self, games: int, seed: int) -> Iterator[tuple[int, int]]:
        """Race in batches, yielding the games played and Alice's wins in each."""
        from numpy.random import default_rng

        rng = default_rng(seed)
        played = 0
        while played < games:
            # Batches are small at first, so that the estimate can be seen to settle.
            batch = min(games - played, _FIRST_BATCH + played // 4, _MAX_COUNTS // self.sides)
            yield batch, self._alice_wins(batch, rng)
            played += batch

    def _alice_wins(self, races: int, rng: "Generator") -> int:
        """Run many races side by side, one roll at a time, and count those that Alice wins."""
        import numpy as np

        counts = np.zeros(races * self.sides, np.uint8)  # For each face of each race.
        # These two have an item for each race that is still going.
        starts = np.arange(races) * self.sides  # Where its counts are.
        unseen = np.full(races, self.sides, np.uint8)  # How many faces Alice still needs.
        wins = 0
        while len(starts):
            rolled = starts + rng.integers(self.sides, size=len(starts), dtype=np.uint16)
            times = counts.take(rolled) + 1
            counts[rolled] = times
            unseen -= times == 1  # One fewer wherever the face is new.
            wins += len(unseen) - int(np.count_nonzero(unseen))
            still_going = np.flatnonzero((times < self.repeats) & (unseen > 0))
            if len(still_going) < len(starts):
                starts = starts.take(still_going)
                unseen = unseen.take(still_going)
        return wins


def _power_of_polynomial(polynomial: list[int], exponent: int) -> list[int]:
    """Raise a polynomial to a power by J. C. P. Miller's recurrence. The constant comes first."""
    degree = len(polynomial) - 1
    power = [polynomial[0] ** exponent]
    for n in range(1, exponent * degree + 1):
        total = sum(
            (k * (exponent + 1) - n) * polynomial[k] * power[n - k]
            for k in range(1, min(n, degree) + 1)
        )
        power.append(total // (n * polynomial[0]))
    return power


def _sum_over_lengths(coefficients: list[int], shortest: int, sides: int) -> Fraction:
    """Add up coefficient * n! / sides^n, where n is `shortest` for the first, and rises by one.

    Horner's rule, from the last term back, leaves only one huge fraction to reduce.
    """
    numerator = 0
    weight = 1
    for extra in reversed(range(len(coefficients))):
        numerator = numerator * (shortest + extra + 1) + coefficients[extra] * weight
        weight *= sides
    longest = shortest + len(coefficients) - 1
    return Fraction(numerator * factorial(shortest), sides**longest)
