"""Generated scenes, with their true classes as `label`: samples, test fixtures and extra training data."""

from meepo.errors import InvalidOptionError
from meepo.point_cloud import PointCloud
from meepo.scene_type import SUPPORTED_SCENE_TYPES, SceneType
from meepo.synthetic.aerial import generate_town
from meepo.synthetic.indoor import generate_room
from meepo.synthetic.street import generate_sweep


def generate_scene(scene: str, seed: int = 0, *, is_varied: bool = False) -> PointCloud:
    """Return a labelled point cloud of the scene type `scene`, which `seed` determines.

    With `is_varied`, a street or a room gets a random scanner, and a room may be scanned only in part.
    """
    match scene:
        case SceneType.AERIAL:
            return generate_town(seed)
        case SceneType.STREET:
            return generate_sweep(seed, is_varied=is_varied)
        case SceneType.INDOOR:
            return generate_room(seed, is_varied=is_varied)
    raise InvalidOptionError(f"Unknown scene {scene!r}. Supported: {', '.join(SUPPORTED_SCENE_TYPES)}.")
