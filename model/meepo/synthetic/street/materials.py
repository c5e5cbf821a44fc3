"""The surfaces of a simulated street: the class of each, and how it returns a laser pulse."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

VEHICLE, PERSON, ROAD, SIDEWALK, BUILDING, FENCE, VEGETATION, TERRAIN, POLE, OTHER = (
    10, 30, 40, 48, 50, 51, 70, 72, 80, 99,
)  # fmt: skip
GROUND_IDS = ROAD, SIDEWALK, TERRAIN

Material = IntEnum(
    "Material",
    "ASPHALT MARKING PAVING GRASS WALL WINDOW PANEL RAILING BARK FOLIAGE HEDGE POST SIGN PAINT GLASS CLOTH OBJECT",
    start=0,
)


class Response(NamedTuple):
    class_id: int
    reflectance: float
    reflectance_deviation: float  # from point to point
    depth_metres: float = 0  # the mean distance that a pulse travels beyond the surface
    transmittance: float = 0  # the fraction of the pulses that pass through
    dropout: float = 0.02  # the fraction of the remaining pulses that give no return


RESPONSES = {
    Material.ASPHALT: Response(ROAD, 0.23, 0.04),
    Material.MARKING: Response(ROAD, 0.5, 0.1),
    Material.PAVING: Response(SIDEWALK, 0.3, 0.04),
    Material.GRASS: Response(TERRAIN, 0.37, 0.07, depth_metres=0.04),
    Material.WALL: Response(BUILDING, 0.36, 0.06),
    Material.WINDOW: Response(BUILDING, 0.15, 0.12, depth_metres=0.3, dropout=0.55),
    Material.PANEL: Response(FENCE, 0.32, 0.08, depth_metres=0.01),
    Material.RAILING: Response(FENCE, 0.25, 0.12, depth_metres=0.02, transmittance=0.7),
    Material.BARK: Response(VEGETATION, 0.33, 0.07, depth_metres=0.01),
    Material.FOLIAGE: Response(VEGETATION, 0.35, 0.12, depth_metres=0.3, transmittance=0.5),
    Material.HEDGE: Response(VEGETATION, 0.38, 0.11, depth_metres=0.13, transmittance=0.05),
    Material.POST: Response(POLE, 0.25, 0.13),
    Material.SIGN: Response(POLE, 0.7, 0.25),
    Material.PAINT: Response(VEHICLE, 0.1, 0.17, depth_metres=0.01, dropout=0.15),
    Material.GLASS: Response(VEHICLE, 0.08, 0.15, depth_metres=0.15, transmittance=0.3, dropout=0.4),
    Material.CLOTH: Response(PERSON, 0.35, 0.12, depth_metres=0.015, dropout=0.06),
    Material.OBJECT: Response(OTHER, 0.32, 0.12, depth_metres=0.01, dropout=0.05),
}
RESPONSE_TABLE = np.array([RESPONSES[material] for material in Material])  # (materials, fields of `Response`)
