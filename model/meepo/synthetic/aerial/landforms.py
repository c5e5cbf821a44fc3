"""The bare terrain: hills, terraces, cliffs, quarries, ditches and rock."""

import numpy as np

from meepo.synthetic.aerial.landscape import Landscape, sample_log_uniform
from meepo.utils.arrays import Array

OCTAVE_WAVELENGTHS = (130, 55, 22, 9, 3.5)  # metres


def build_terrain(landscape: Landscape, *, is_rocky: bool = False) -> None:
    """Set `landscape.terrain`. With `is_rocky`, it has at least one quarry or mesa with high faces."""
    rng = landscape.rng
    if landscape.style == "plain":  # as level and smooth as water, so that those cues alone do not mean water
        slope = sample_log_uniform(rng, 0.0003, 0.02) * (rng.random() < 0.55)
        landscape.terrain = landscape.smooth_terrain = _sample_hills(landscape, slope, is_ridged=False)
        return
    is_natural = landscape.style in ("wilderness", "rural")
    slope = _sample_slope(landscape, is_natural)
    slope *= sample_log_uniform(rng, 0.01, 1) if is_rocky else 1
    landscape.smooth_terrain = _sample_hills(landscape, slope, is_ridged=is_natural and rng.random() < 0.45)
    landscape.terrain = landscape.smooth_terrain.copy()
    if rng.random() < (0.3 if slope > 0.08 else 0.05):
        _add_terraces(landscape, slope)
    for _ in range(rng.poisson(1.0 if is_natural else 0.7)):
        height = rng.uniform(8, 45) if is_rocky else sample_log_uniform(rng, 0.6, 30 if is_natural else 8)
        _add_cliff(landscape, height, is_natural)
    for _ in range(rng.poisson(0.5 if is_natural else 0.15)):
        _add_quarry(landscape, sample_log_uniform(rng, 6, 110), sample_log_uniform(rng, 2, 14))
    if is_rocky:
        _add_quarry(landscape, rng.uniform(30, 80), rng.uniform(5, 15))
    for _ in range(rng.poisson(1.0)):
        _add_ditch_or_levee(landscape)
    _add_roughness(landscape, is_natural)


def _sample_slope(landscape: Landscape, is_natural: bool) -> float:
    rng = landscape.rng
    if not is_natural:
        return sample_log_uniform(rng, 0.004, 0.08 if landscape.style == "industry" else 0.45)
    is_mountain = landscape.style == "wilderness" and rng.random() < 0.5
    return max(sample_log_uniform(rng, 0.02, 1.0), rng.uniform(0.2, 0.8) * is_mountain)


def _sample_hills(landscape: Landscape, slope: float, *, is_ridged: bool) -> Array:
    rng = landscape.rng
    heights = slope * rng.normal(0, 0.5) * landscape.x + slope * rng.normal(0, 0.5) * landscape.y
    persistence = rng.uniform(0.35, 0.8)
    for octave, wavelength in enumerate(OCTAVE_WAVELENGTHS):
        field = landscape.sample_field(wavelength * rng.uniform(0.7, 1.4))
        if is_ridged and octave < 3:
            field = np.abs(field) * float(rng.choice([-1.4, 1.4]))
        heights += field * (0.45 * slope * wavelength * persistence**octave * rng.uniform(0.3, 1))
    return heights


def _add_terraces(landscape: Landscape, slope: float) -> None:
    step_height, sharpness = sample_log_uniform(landscape.rng, 0.8, 6) * (0.5 + slope), landscape.rng.uniform(2.5, 14)
    steps, fractions = np.divmod(landscape.terrain / step_height, 1)
    terraced = (steps + np.clip((fractions - 0.5) * sharpness + 0.5, 0, 1)) * step_height
    landscape.terrain += (terraced - landscape.terrain) * np.clip(3 * landscape.sample_field(90) + 1, 0, 1)


def _add_cliff(landscape: Landscape, height: float, is_natural: bool) -> None:
    """Add a cliff or a scarp, or in a town a retaining wall."""
    rng = landscape.rng
    distance = landscape.sample_curve(rng.uniform(0, 25) * (is_natural or rng.random() < 0.3)).distance
    if is_natural:
        distance = distance + landscape.sample_field(8) * rng.uniform(0, 2)
    face = np.clip(distance * (sample_log_uniform(rng, 0.7, 15) / height), 0, 1)
    decay = np.exp(-np.clip(distance, 0, None) / sample_log_uniform(rng, 25, 500))
    extent = np.clip(landscape.sample_field(120) + 0.8, 0, 1)
    landscape.terrain += height * float(rng.choice([-1, 1])) * face * decay * extent


def _add_quarry(landscape: Landscape, radius: float, bench_height: float) -> None:
    """Add a pit with up to four benches, or its inverse: a mesa or a spoil heap."""
    rng = landscape.rng
    x, y = (rng.uniform(0.1, 0.9, 2) * landscape.size).tolist()
    outline = radius * (1 + rng.uniform(0.03, 0.25) * landscape.sample_field(radius * 0.6 + 3))
    inset = outline - np.hypot(landscape.x - x, landscape.y - y)
    benches, fractions = np.divmod(np.clip(inset / (bench_height * rng.uniform(0.9, 3)), 0, int(rng.integers(1, 5))), 1)
    is_pit = rng.random() < 0.65
    faces = np.clip(fractions * (rng.uniform(1.5, 9) if is_pit else rng.uniform(1, 2.2)), 0, 1)
    landscape.terrain += (-1 if is_pit else 1) * min(bench_height, radius / 3) * (benches + faces)
    if rng.random() < 0.7:
        landscape.is_reserved |= (inset > 0) & (landscape.sample_field(20) < 1)


def _add_ditch_or_levee(landscape: Landscape) -> None:
    rng = landscape.rng
    height = sample_log_uniform(rng, 0.3, 4)
    distance = np.abs(landscape.sample_curve(rng.uniform(0, 12)).distance) - height * rng.uniform(0.1, 1.2)
    profile = np.clip(1 - distance * (rng.uniform(0.3, 1.1) / height), 0, 1)
    landscape.terrain += (-height if rng.random() < 0.6 else height) * profile


def _add_roughness(landscape: Landscape, is_natural: bool) -> None:
    rng, sample_field = landscape.rng, landscape.sample_field
    roughness = sample_log_uniform(rng, 0.004, 0.11 if is_natural else 0.03)
    landscape.terrain += sample_field(rng.uniform(0.6, 2)) * roughness * np.clip(sample_field(40) + 0.7, 0.1, 2)
    if is_natural and rng.random() < 0.3:
        outcrops = np.abs(sample_field(5)) * rng.uniform(0.3, 2) + np.abs(sample_field(1.7)) * rng.uniform(0, 0.4)
        landscape.terrain += np.clip(sample_field(45) - 0.2, 0, 1) * outcrops
