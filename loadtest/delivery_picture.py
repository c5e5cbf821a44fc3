"""`python -m loadtest.delivery_picture` draws docs/delivery.png from the products of a generated town."""

import tempfile
from pathlib import Path

import numpy as np
import pyogrio.raw
import rasterio
import shapely
import shapely.plotting
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from PIL import Image
from scipy import ndimage

import meepo
from meepo.products.images import compute_hillshade
from meepo.synthetic.aerial import generate_town
from meepo.utils.arrays import Array

OUTPUT_PATH = Path(__file__).parents[1] / "docs/delivery.png"
SEED, SIZE_METRES, PULSES_PER_SQUARE_METRE, RESOLUTION_METRES = 1, 160, 12, 0.5
VERTICAL_EXAGGERATION = 2
TITLES = ("Classified points", "Terrain model", "Canopy height", "Building footprints")


def draw_delivery(path: Path) -> None:
    town = generate_town(SEED, SIZE_METRES, PULSES_PER_SQUARE_METRE)
    result = meepo.segment(town, model="aerial", keep="none", resolution=RESOLUTION_METRES)
    with tempfile.TemporaryDirectory() as directory:
        dtm, dsm, chm = (_save_and_read_raster(result, name, Path(directory)) for name in ("dtm", "dsm", "chm"))
        result.save(footprint_path := Path(directory, "footprints.gpkg"), "footprints")
        polygons = shapely.from_wkb(pyogrio.raw.read(footprint_path)[2])
    figure = Figure((14, 3.85), 100, layout="constrained")
    points_axes, terrain_axes, canopy_axes, footprint_axes = all_axes = figure.subplots(1, 4)
    extent = tuple(result.surfaces.grid.bounds.T.ravel())
    layout = {"origin": "lower", "extent": extent}
    surface_shade = compute_hillshade(dsm, RESOLUTION_METRES)
    _draw_points(points_axes, result)
    points_axes.imshow(np.dstack([np.zeros((*dsm.shape, 3)), 0.45 * (0.7 - surface_shade).clip(0)]), zorder=2, **layout)
    terrain_shade = compute_hillshade(VERTICAL_EXAGGERATION * dtm, RESOLUTION_METRES)
    terrain_axes.imshow(terrain_shade, "gray", vmin=0.1, vmax=1, **layout)
    terrain_axes.contour(ndimage.gaussian_filter(dtm, 2), 10, colors="#8a5a1e", linewidths=0.6, **layout)
    canopy_axes.imshow(chm, "YlGn", vmin=0, vmax=np.nanpercentile(chm, 98), **layout)
    footprint_axes.imshow(surface_shade, "gray", vmin=-1.5, vmax=0.9, **layout)
    shapely.plotting.plot_polygon(
        shapely.MultiPolygon(list(polygons)), footprint_axes, False, facecolor="#d9442e88", edgecolor="#8f1d0c"
    )
    for axes, title in zip(all_axes, TITLES, strict=True):
        axes.set(title=title, xlim=extent[:2], ylim=extent[2:])
        axes.title.set_fontsize(15)
        axes.set_axis_off()
    figure.savefig(path, bbox_inches="tight")
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def _save_and_read_raster(result: meepo.Result, name: str, directory: Path) -> Array:
    """Return the raster `name` as it is written, with row 0 in the south."""
    result.save(directory / f"{name}.tif", name)
    with rasterio.open(directory / f"{name}.tif") as dataset:
        return np.asarray(dataset.read(1, masked=True).filled(np.nan)[::-1])


def _draw_points(axes: Axes, result: meepo.Result) -> None:
    """Draw the points from the lowest to the highest, in the colours of their classes."""
    colours = np.zeros((256, 4))
    for label_class in result.card.classes:
        colours[label_class.id] = to_rgba_array(label_class.colour)
    order = result.cloud.xyz[:, 2].argsort()
    x, y, _ = result.cloud.xyz[order].T
    axes.scatter(x, y, 2.0, colours[result.labels[order]], marker="s", linewidths=0)


if __name__ == "__main__":
    draw_delivery(OUTPUT_PATH)
