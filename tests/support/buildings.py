"""Generated interiors of several storeys."""

import numpy as np

WALL, FLOOR, CEILING = 1, 2, 22  # NYU40 ids


def sample_building(storey_count, density, room_height=2.7, slab_thickness=0.3, has_ceilings=True):
    """Return the points of two rooms on each storey, and their labels. A large table in each room has the label 0."""
    length, width = np.diag([6, 4.5, 0])[:2]
    height = np.array([0, 0, room_height])
    rectangles = [
        (0, length, width, FLOOR),
        *[(height, length, width, CEILING)] * has_ceilings,
        *[(corner, length, height, WALL) for corner in (0, width)],
        *[(corner, width, height, WALL) for corner in (0, length)],
        (np.array([1.5, 1, 0.75]), length / 2, width / 2, 0),
    ]
    rng, parts, labels = np.random.default_rng(0), [], []
    for room, storey in np.ndindex(2, storey_count):
        origin = np.array([6.15 * room, 0, (room_height + slab_thickness) * storey])
        for corner, *edges, label in rectangles:
            count = int(np.linalg.norm(np.cross(*edges)) * density)
            parts.append(origin + corner + rng.random((count, 2)) @ edges + rng.normal(0, 0.005, (count, 3)))
            labels.append(np.full(count, label))
    return np.vstack(parts), np.concatenate(labels)
