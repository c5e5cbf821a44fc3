"""PNG images of a labelled cloud and of a confusion matrix. Importing this module requires the extra `plots`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from meepo.models.card import ModelCard
from meepo.products.preview import sample_preview
from meepo.result import Result
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array
from meepo.utils.files import write_atomically
from meepo.utils.optional_dependencies import import_optional_dependency

matplotlib = import_optional_dependency("matplotlib", "plots")
from matplotlib.figure import Figure  # noqa: E402
from matplotlib.patches import Patch  # noqa: E402

MAX_POINTS = 3_000_000
WIDTH_PIXELS, HEIGHT_PIXELS, LEGEND_WIDTH_PIXELS = 1300, 900, 400
DPI = 100
BACKGROUND_COLOUR, TEXT_COLOUR = "#14171c", "#e8eaed"
HIDDEN_CLASS_NAMES = ("ceiling",)  # would occlude the room
DEPTH_LEVELS = 1 << 24
RC_PARAMS = {"text.parse_math": False}  # a class name may contain $


@matplotlib.rc_context(RC_PARAMS)
def draw_cloud(result: Result, path: str | os.PathLike[str], output: str = "json") -> None:
    """Write an oblique view of `result` to the PNG file `path`, with the classes that the format `output` contains."""
    sample = sample_preview(result, MAX_POINTS, output)
    classes = [label_class for label_class, _ in sample.legend]
    class_indices = np.searchsorted([label_class.id for label_class in classes], sample.values)
    is_visible = np.array([label_class.name not in HIDDEN_CLASS_NAMES for label_class in classes])[class_indices]
    figure = Figure(((WIDTH_PIXELS + LEGEND_WIDTH_PIXELS) / DPI, HEIGHT_PIXELS / DPI), DPI, facecolor=BACKGROUND_COLOUR)
    if is_visible.any():
        depth, class_image = _rasterize_points(
            _project_points(sample.xyz[is_visible], result.card.scene), class_indices[is_visible]
        )
        pixels = matplotlib.colors.to_rgba_array([label_class.colour for label_class in classes])[class_image]
        pixels[..., :3] *= _compute_eye_dome_lighting(depth)[..., None]
        pixels[..., 3] = np.isfinite(depth)
        figure.figimage(pixels, origin="lower")
    entries = [
        Patch(
            color=label_class.colour,
            label=f"{label_class.name}  {count:,}" + " (not drawn)" * (label_class.name in HIDDEN_CLASS_NAMES),
        )
        for label_class, count in sample.legend
    ]
    title = f"{len(result.labels):,} points, labelled by {result.model}"
    legend = figure.legend(handles=entries, title=title, loc="center right", alignment="left", frameon=False)
    for text in (legend.get_title(), *legend.get_texts()):
        text.set(color=TEXT_COLOUR, fontsize=13)
    _save_png(figure, path)


@matplotlib.rc_context(RC_PARAMS)
def draw_confusion(confusion: Mapping[str, Sequence[int]], card: ModelCard, path: str | os.PathLike[str]) -> None:
    """Write a confusion matrix to the PNG file `path`.

    `confusion` maps the name of each true class to the number of its points predicted as each class of `card`.
    """
    names = [label_class.name for label_class in card.classes]
    rows = {name: counts for name, counts in confusion.items() if sum(counts)}
    percentages = np.array([np.divide(counts, sum(counts) / 100) for counts in rows.values()]).reshape(-1, len(names))
    figure = Figure((3.5 + 0.7 * len(names), 2.5 + 0.6 * len(rows)), DPI, layout="constrained")
    axes = figure.subplots()
    axes.imshow(percentages, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    axes.set(title=f"{card.name}: per cent of each true class", xlabel="Predicted class", ylabel="True class (points)")
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(rows)), [f"{name} ({sum(counts):,})" for name, counts in rows.items()])
    for (row, column), percentage in np.ndenumerate(percentages):
        if percentage >= 0.05:
            axes.text(
                column,
                row,
                f"{percentage:.1f}",
                ha="center",
                va="center",
                color="white" if percentage > 60 else "black",
            )
    _save_png(figure, path)


def _project_points(xyz: Array, scene: str) -> Array:
    """Return pixel coordinates and depth. The view fits the 0.5 to 99.5 percentiles, so distant points fall outside."""
    tilt_degrees = 25 if scene == SceneType.INDOOR else 50  # from the vertical; walls would occlude a room
    rotated = Rotation.from_euler("zx", [-30, -tilt_degrees], degrees=True).apply(xyz - xyz[0])
    low, high = np.percentile(rotated[: 1 << 16], [0.5, 99.5], axis=0)
    metres_per_pixel = float(((high - low)[:2] / [WIDTH_PIXELS, HEIGHT_PIXELS]).max()) * 1.16 or 1.0
    return (rotated - (low + high) / 2) / metres_per_pixel + [WIDTH_PIXELS / 2, HEIGHT_PIXELS / 2, 0]


def _rasterize_points(pixels: Array, class_indices: Array) -> tuple[Array, Array]:
    """Return images of the depth and class index of the nearest point. Points are dilated to close the gaps."""
    is_inside = ((pixels[:, :2] >= 0) & (pixels[:, :2] < [WIDTH_PIXELS, HEIGHT_PIXELS])).all(axis=1)
    x, y, depth = (pixels[is_inside] * [1, 1, -16] + [0, 0, DEPTH_LEVELS // 2]).astype(np.int64).T
    keys = np.full((HEIGHT_PIXELS, WIDTH_PIXELS), DEPTH_LEVELS << 16)
    np.minimum.at(keys, (y, x), depth.clip(0, DEPTH_LEVELS - 1) << 16 | class_indices[is_inside])
    _, block_counts = np.unique(y // 16 * WIDTH_PIXELS + x // 16, return_counts=True)
    keys = ndimage.minimum_filter(keys, int(np.clip(np.ceil(36 / np.sqrt(np.median(block_counts))), 1, 5)))
    return np.where(keys >> 16 < DEPTH_LEVELS, (keys >> 16) / 16, np.inf), keys & 0xFFFF


def _compute_eye_dome_lighting(depth: Array) -> Array:
    """Return each pixel's brightness, which decreases with its depth behind its neighbours."""
    depth = np.nan_to_num(depth, posinf=DEPTH_LEVELS)
    steps = [(depth - np.roll(depth, step, axis)).clip(0, 12) for step in (-2, 2) for axis in (0, 1)]
    return np.exp(-sum(steps) / 45)


def _save_png(figure: Any, path: str | os.PathLike[str]) -> None:
    with write_atomically(Path(path)) as temporary_path:
        figure.savefig(temporary_path, format="png")
