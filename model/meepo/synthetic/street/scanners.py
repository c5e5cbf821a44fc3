"""The scan patterns of common vehicle and robot lidars."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from meepo.utils.arrays import Array


class ScanPattern(NamedTuple):
    """The angles of each pulse, in degrees, and the laser that emits it."""

    azimuth: Array
    elevation: Array
    laser_index: Array


def _build_grid_pattern(elevations: Array, azimuth_count: int, field_of_view: float = 360) -> ScanPattern:
    azimuths = np.linspace(-0.5, 0.5, azimuth_count, endpoint=False) * field_of_view
    laser_index = np.arange(len(elevations)).repeat(azimuth_count)
    return ScanPattern(np.tile(azimuths, len(elevations)), elevations[laser_index], laser_index)


def _build_rosette_pattern(pulse_count: int, field_of_view: float) -> ScanPattern:
    """Two counter-rotating prisms deflect the beam, which never repeats its path and is densest at the centre."""
    phase = np.linspace(0, 2 * np.pi * 70, pulse_count)
    deflection = field_of_view / 4 * (np.exp(1j * phase) + np.exp(-0.6397j * phase))
    return ScanPattern(deflection.real, deflection.imag, np.zeros(pulse_count, int))


def _build_scattered_pattern(pulse_count: int, min_elevation: float, max_elevation: float) -> ScanPattern:
    """A spinning mirror that also oscillates covers the field of view evenly, without rings."""
    index = np.arange(pulse_count)
    elevation = min_elevation + (max_elevation - min_elevation) * (index * 0.618034 % 1)
    return ScanPattern(360 * index / pulse_count, elevation, index % 4)


HORIZON_DENSE_ELEVATIONS = np.interp(np.arange(64), [0, 2, 9, 58, 63], [-25, -14, -6, 2, 15])
SCANNERS: dict[str, Callable[[], ScanPattern]] = {
    "64 beams": partial(_build_grid_pattern, np.interp(np.arange(64), [0, 32, 63], [-24.5, -8.5, 2.5]), 1900),
    "64 beams, dense at the horizon": partial(_build_grid_pattern, HORIZON_DENSE_ELEVATIONS, 1800),
    "64 beams, wide": partial(_build_grid_pattern, np.linspace(-22.5, 22.5, 64), 1024),
    "128 beams": partial(_build_grid_pattern, np.linspace(-22.5, 22.5, 128), 1024),
    "32 beams": partial(_build_grid_pattern, np.linspace(-30.7, 10.7, 32), 1085),
    "16 beams": partial(_build_grid_pattern, np.linspace(-15, 15, 16), 1800),
    "solid-state raster": partial(_build_grid_pattern, np.linspace(-15, 10, 125), 600, 120),
    "solid-state rosette": partial(_build_rosette_pattern, 48_000, 75),
    "non-repeating": partial(_build_scattered_pattern, 40_000, -15, 40),
}
SCANNER_PROBABILITIES = 0.3, 0.1, 0.08, 0.05, 0.24, 0.07, 0.06, 0.05, 0.05
