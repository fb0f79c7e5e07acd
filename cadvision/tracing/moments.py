"""Least-squares lines and circles from sums that can be added, so that joining two runs needs no points."""

from typing import NamedTuple

import numpy as np


class Moments(NamedTuple):
    """Weighted sums over N sets of complex points ``p``, taken about each set's ``mean``.

    Attributes:
        spread: Σ |p|².
        stretch: Σ p², whose argument is twice the direction of the best line.
        lean: Σ p |p|².
        fourth: Σ |p|⁴.
    """

    weight: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    stretch: np.ndarray
    lean: np.ndarray
    fourth: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> "Moments":
        """Of points that are given set after set."""
        first = np.cumsum(counts) - counts
        weight = np.add.reduceat(weights, first)
        mean = np.add.reduceat(weights * points, first) / weight
        p = points - np.repeat(mean, counts)
        square = p.real**2 + p.imag**2
        terms = (square, p * p, p * square, square**2)
        return cls(weight, mean, *(np.add.reduceat(weights * term, first) for term in terms))

    def take(self, rows: np.ndarray) -> "Moments":
        return Moments(*(column[rows] for column in self))

    def joined(self, other: "Moments") -> "Moments":
        weight = self.weight + other.weight
        mean = (self.weight * self.mean + other.weight * other.mean) / weight
        return Moments(weight, mean, *(a + b for a, b in zip(self._about(mean), other._about(mean))))

    def direction(self) -> np.ndarray:
        """A unit vector along each best line."""
        return np.exp(0.5j * np.angle(self.stretch))

    def line_error(self) -> np.ndarray:
        """Σ of squared distances from the best line."""
        return (self.spread - abs(self.stretch)) / 2

    def circle(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Centre, radius and Σ of squared distances, by Taubin's fit, which is fair to shallow arcs too."""
        direction = self.direction()
        size = self.spread / self.weight + 1e-9
        along, across = (self.spread + abs(self.stretch)) / 2, self.line_error()
        lean = self.lean * direction.conj()
        x, y = lean.real**2 / (4 * size), lean.imag**2 / (4 * size)
        z = (self.fourth - self.spread * size) / (4 * size)
        # The error is the least eigenvalue of a 3×3 matrix; Newton's steps reach it from below.
        error = np.zeros(len(size))
        for _ in range(4):
            a, b, c = along - error, across - error, z - error
            error += (a * b * c - x * b - y * a) / np.maximum(a * b + b * c + a * c - x - y, 1e-12)
        offset = lean.real / np.maximum(along - error, 1e-9) + 1j * lean.imag / np.maximum(
            across - error, 1e-9
        )
        return self.mean + direction * offset / 2, np.sqrt(abs(offset / 2) ** 2 + size), error

    def _about(self, origin: np.ndarray) -> tuple[np.ndarray, ...]:
        d = self.mean - origin
        square, back = d.real**2 + d.imag**2, d.conj()
        turned = self.stretch * back
        return (
            self.spread + self.weight * square,
            self.stretch + self.weight * d * d,
            self.lean + turned + d * (2 * self.spread + self.weight * square),
            self.fourth
            + ((4 * self.lean + 2 * turned) * back).real
            + square * (4 * self.spread + self.weight * square),
        )


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (abs(vectors) + 1e-12)


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a.real * b.real + a.imag * b.imag


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a.real * b.imag - a.imag * b.real


def as_pairs(points: np.ndarray) -> np.ndarray:
    """Complex points as real ones, with a last axis for x and y."""
    return np.stack([points.real, points.imag], -1)
