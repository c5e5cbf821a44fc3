"""A classified site whose terrain, buildings and trees are known exactly."""

import laspy
import numpy as np
import pyproj
import rasterio
import shapely
from shapely import affinity

ORIGIN = np.array([500_000.0, 5_400_000.0, 0.0])
SIZE, UTM = 100.0, "EPSG:32632"
HOUSE = affinity.rotate(shapely.box(12, 14, 32, 26), 27)
BLOCK = affinity.rotate(shapely.box(36, 36, 70, 62).difference(shapely.box(46, 44, 60, 54)), -12)  # with a courtyard
ROOF_HEIGHTS = {HOUSE: 6.0, BLOCK: 15.0}
TREE_CENTRE, TREE_RADIUS, TREE_HEIGHT = np.array([80.0, 20.0]), 8.0, 20.0
POND = shapely.Point(20, 75).buffer(7)  # returns no pulse
OUTSIDE = shapely.box(70, 75, 101, 101)  # the survey is L-shaped


def compute_terrain(x, y):
    return 300 + 0.3 * x - 0.1 * y + np.sin(x / 25)


def compute_crown(x, y):
    """Return the height of the tree, or 0."""
    fraction = np.hypot(x - TREE_CENTRE[0], y - TREE_CENTRE[1]) / TREE_RADIUS
    return np.where(fraction < 1, TREE_HEIGHT - 8 * fraction**2, 0)


def generate_site(density=8, seed=0):
    """Return local coordinates in metres, and classes. Half of the pulses pass through the tree."""
    rng = np.random.default_rng(seed)
    x, y = rng.uniform(0, SIZE, (2, int(density * SIZE**2)))
    x, y = (values[~shapely.contains_xy(POND | OUTSIDE, x, y)] for values in (x, y))
    heights = compute_crown(x, y) * (rng.random(len(x)) < 0.5)
    codes = np.where(heights > 0, 5, 2)
    for polygon, height in ROOF_HEIGHTS.items():
        is_roof = shapely.contains_xy(polygon, x, y)
        heights[is_roof], codes[is_roof] = height, 6
    is_wire = np.abs(y - 5) < 0.1
    heights[is_wire], codes[is_wire] = 12, 14
    heights[:20], codes[:20] = [90, -30] * 10, [18, 7] * 10
    return np.column_stack([x, y, compute_terrain(x, y) + heights]), codes.astype(np.uint8)


def write_las(path, xyz, codes, crs=UTM, scales=(0.001, 0.001, 0.001)):
    header = laspy.LasHeader(version="1.4", point_format=6)
    header.scales, header.offsets = np.array(scales), np.median(xyz, axis=0).round()
    if crs:
        header.add_crs(pyproj.CRS(crs))
    las = laspy.LasData(header)
    las.xyz, las.classification = xyz, codes
    las.write(path)
    return path


def read_raster(path):
    """Return the values with NaN for nodata, and the x and y of the cell centres."""
    with rasterio.open(path) as dataset:
        rows, columns = np.indices(dataset.shape) + 0.5
        transform = dataset.transform
        x, y = transform.c + transform.a * columns, transform.f + transform.e * rows
        return dataset.read(1, masked=True).filled(np.nan), x, y
