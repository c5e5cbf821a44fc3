"""Random landforms."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from meepo.utils.arrays import Array


@dataclass(frozen=True)
class Terrain:
    """A height field: the sum of a tilted plane, sine waves, and banks (steps with a tanh profile)."""

    tilt: Array  # (2,)
    waves: Array  # rows of (wave number x, y, phase, height)
    banks: Array  # rows of (normal x, y, distance, height, width)

    @classmethod
    def sample(cls, rng: np.random.Generator, steepness: float, radius: float, bank_count: int = 0) -> Self:
        """`steepness` is the typical slope (rise over run). Banks pass within `radius` of the origin."""
        wavelengths = np.array([400, 170, 70, 30]) * rng.uniform(0.7, 1.4, 4)
        wave_vectors = _sample_directions(rng, 4) * 2 * np.pi / wavelengths[:, None]
        heights = steepness * wavelengths / (2 * np.pi) * rng.uniform(0, 1, 4) * [0.8, 0.6, 0.4, 0.25]
        bank_columns = (
            rng.uniform(-radius, radius, bank_count),
            rng.normal(0, 2.5, bank_count),
            np.exp(rng.uniform(-1.2, 1.3, bank_count)),
        )
        return cls(
            rng.normal(0, 0.5 * steepness, 2),
            np.column_stack([wave_vectors, rng.uniform(0, 2 * np.pi, 4), heights]),
            np.column_stack([_sample_directions(rng, bank_count), *bank_columns]),
        )

    def compute_heights(self, x: Array, y: Array) -> Array:
        z: Array = float(self.tilt[0]) * x + float(self.tilt[1]) * y
        for kx, ky, phase, height in self.waves.tolist():
            z += height * np.sin(kx * x + ky * y + phase)
        for kx, ky, distance, height, width in self.banks.tolist():
            offsets = kx * x + ky * y - distance + 4 * np.sin((ky * x - kx * y) / 23)
            z += height / 2 * np.tanh(offsets / width)
        return z


def _sample_directions(rng: np.random.Generator, count: int) -> Array:
    angles = rng.uniform(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angles), np.sin(angles)])
