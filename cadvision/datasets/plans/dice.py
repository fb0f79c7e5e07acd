"""Random choices, in few words."""

import random
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    """Calling it gives a uniform number: ``dice(0.7, 0.9)``."""

    def __call__(self, low: float, high: float) -> float:
        return low + (high - low) * self.random()

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *options: T) -> T:
        return self.choice(options)

    def weighted(self, weights: dict[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def maybe(self, probability: float, low: float, high: float) -> float:
        """A uniform number with this probability, and otherwise 0."""
        return self(low, high) * self.chance(probability)

    def sign(self) -> int:
        return self.pick(-1, 1)

    def fork(self) -> "Dice":
        """Dice of their own, so that however many are thrown, the choices made after them stay the same."""
        return Dice(self.getrandbits(48))
