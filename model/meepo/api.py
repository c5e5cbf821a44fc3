"""The library's entry points: `segment`, `load` and `Model`."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Never

import numpy as np

from meepo.errors import InvalidOptionError
from meepo.inference.backend_selection import select_verified_backend
from meepo.inference.blocks import label_block
from meepo.inference.predictor import Predictor
from meepo.inference.task import Task, Timings, run_task
from meepo.io import read
from meepo.io.registry import get_output_format, resolve_output
from meepo.models.card import ModelCard
from meepo.models.registry import get_shipped_cards, resolve_model_directory
from meepo.options import Format, HorizontalUnit, Length, Options, UpAxis
from meepo.point_cloud import PointCloud
from meepo.products.classification import needs_labels
from meepo.result import Result
from meepo.utils.arrays import Array

if TYPE_CHECKING:
    import laspy

    from meepo.survey import Survey

type PointSource = str | os.PathLike[str] | PointCloud | Array | laspy.LasData


class Model(Predictor):
    """A trained model on a device. Create one with `meepo.load`."""

    def segment(
        self,
        points: PointSource,
        *,
        model: str | None = None,
        units: HorizontalUnit | None = None,
        z_units: Length | None = None,
        up: UpAxis | str | Sequence[float] | None = None,
        format: Format | None = None,
        layout: str | Sequence[str] | None = None,
        keep: str | int | Collection[int] | None = "all",
        remap: str | Mapping[int, int] | None = None,
        min_confidence: float = 0,
        vegetation_heights: str | Sequence[float] | None = "0.5,1.5",
        confidence: bool = False,
        height: bool = False,
        resolution: float | None = None,
        progress: bool | Callable[[float], None] = False,
        survey: "Survey | None" = None,
        outputs: Collection[str] | None = None,
        **unknown_options: Never,
    ) -> Result:
        """Label every point of a file, a PointCloud, a laspy object or an array with this model.

        Args:
            points: A file path, a PointCloud, a laspy object, or an array of x, y, z and optionally intensity.
            model: If given, it must be this model's name.
            units: The unit of x and y. Default: that of the file's CRS, otherwise detected.
            z_units: The unit of z. Default: that of the file's CRS, otherwise `units`.
            up: The axis that points up, or a direction of three numbers. Default: from the file, or detected.
            format: The file format. Default: detected from the content.
            layout: The column names of a file with no header, such as "x,y,z,intensity".
            keep: The LAS classes to preserve in the written classification: a list, "all" (except 0 and 1) or "none".
            remap: LAS classes to write as others, such as {3: 1, 4: 1}, or "usgs" for the Lidar Base Specification.
            min_confidence: A point whose label has a lower probability is written as LAS class 1.
            vegetation_heights: The heights above ground, in metres, at which classes 4 and 5 begin, or "none".
            confidence: Also return and write the probability of each label.
            height: Also write the height above ground of each point.
            resolution: A raster's cell size, in the file's horizontal unit. Default: from the point density.
            progress: True shows a progress bar on a terminal. A function receives the fraction that is labelled.
            survey: The survey that contains the file. It gets the labels that it would have in the uncut survey.
            outputs: The outputs that will be saved. They are validated first; the network runs only if one needs it.
            unknown_options: Any other keyword raises InvalidOptionError, which lists the valid options.

        Raises:
            MeepoError: If the input or an option is invalid.
        """
        if model not in (None, self.card.name):
            raise InvalidOptionError(
                f"model={model!r} differs from the loaded model {self.card.name!r}. Load it with `meepo.load`."
            )
        options = Options.parse(
            model=self.card.name,
            units=units,
            z_units=z_units,
            up=up,
            format=format,
            layout=layout,
            keep=keep,
            remap=remap,
            min_confidence=min_confidence,
            vegetation_heights=vegetation_heights,
            confidence=confidence,
            height=height,
            resolution=resolution,
            **unknown_options,
        )
        cards = {self.card.name: self.card}
        return _run_segmentation(
            points, options, cards, lambda _: self, progress=progress, survey=survey, outputs=outputs
        )


def load(model: str | os.PathLike[str], *, device: str = "auto", kernels: str = "auto", dtype: str = "auto") -> Model:
    """Load a model onto a device.

    Args:
        model: The name of a shipped model, or the path of a model directory.
        device: "cpu", "cuda" or "cuda:N". "auto" selects a GPU if one is available.
        kernels: The backend: "cpu", "triton", "spconv" or "reference". "auto" selects the fastest for the device.
        dtype: "float32", or a lower precision that the backend supports. "auto" selects the backend's default.

    Raises:
        MeepoError: If the model is unknown or invalid, or if `device`, `kernels` or `dtype` is unavailable.
    """
    return Model.from_directory(resolve_model_directory(model), *select_verified_backend(device, kernels, dtype))


def segment(
    points: PointSource,
    *,
    model: str | os.PathLike[str] | None = None,
    units: HorizontalUnit | None = None,
    z_units: Length | None = None,
    up: UpAxis | str | Sequence[float] | None = None,
    format: Format | None = None,
    layout: str | Sequence[str] | None = None,
    keep: str | int | Collection[int] | None = "all",
    remap: str | Mapping[int, int] | None = None,
    min_confidence: float = 0,
    vegetation_heights: str | Sequence[float] | None = "0.5,1.5",
    confidence: bool = False,
    height: bool = False,
    resolution: float | None = None,
    device: str = "auto",
    kernels: str = "auto",
    dtype: str = "auto",
    progress: bool | Callable[[float], None] = False,
    survey: "Survey | None" = None,
    outputs: Collection[str] | None = None,
    **unknown_options: Never,
) -> Result:
    """Label every point of a file, a PointCloud, a laspy object or an array. Shipped models stay loaded.

    Args:
        points: A file path, a PointCloud, a laspy object, or an array of x, y, z and optionally intensity.
        model: The name of a shipped model, or the path of a model directory. Default: selected by scene type.
        units: The unit of x and y. Default: that of the file's CRS, otherwise detected.
        z_units: The unit of z. Default: that of the file's CRS, otherwise `units`.
        up: The axis that points up, or a direction of three numbers. Default: from the file, or detected.
        format: The file format. Default: detected from the content.
        layout: The column names of a file with no header, such as "x,y,z,intensity".
        keep: The LAS classes to preserve in the written classification: a list, "all" (except 0 and 1) or "none".
        remap: LAS classes to write as others, such as {3: 1, 4: 1}, or "usgs" for the Lidar Base Specification.
        min_confidence: A point whose label has a lower probability is written as LAS class 1.
        vegetation_heights: The heights above ground, in metres, at which classes 4 and 5 begin, or "none".
        confidence: Also return and write the probability of each label.
        height: Also write the height above ground of each point.
        resolution: A raster's cell size, in the file's horizontal unit. Default: from the point density.
        device: The device to run on, as for `load`.
        kernels: The backend, as for `load`.
        dtype: The precision, as for `load`.
        progress: True shows a progress bar on a terminal. A function receives the fraction that is labelled.
        survey: The survey that contains the file. It gets the labels that it would have in the uncut survey.
        outputs: The outputs that will be saved. They are validated first; the network runs only if one needs it.
        unknown_options: Any other keyword raises InvalidOptionError, which lists the valid options.

    Raises:
        MeepoError: If the input, the model or an option is invalid.
    """
    option_values: dict[str, Any] = {
        "units": units,
        "z_units": z_units,
        "up": up,
        "format": format,
        "layout": layout,
        "keep": keep,
        "remap": remap,
        "min_confidence": min_confidence,
        "vegetation_heights": vegetation_heights,
        "confidence": confidence,
        "height": height,
        "resolution": resolution,
        **unknown_options,
    }
    shipped_cards, hardware = get_shipped_cards(), {"device": device, "kernels": kernels, "dtype": dtype}
    if model is not None and model not in shipped_cards:
        return load(model, **hardware).segment(
            points, progress=progress, survey=survey, outputs=outputs, **option_values
        )
    options, load_model = Options.parse(model=model, **option_values), partial(_load_cached, **hardware)
    return _run_segmentation(
        points, options, shipped_cards, load_model, progress=progress, survey=survey, outputs=outputs
    )


_load_cached = cache(load)


def _run_segmentation(
    points: PointSource,
    options: Options,
    cards: Mapping[str, ModelCard],
    get_predictor: Callable[[str], Predictor],
    *,
    progress: bool | Callable[[float], None],
    survey: "Survey | None",
    outputs: Collection[str] | None,
) -> Result:
    if survey is not None and isinstance(points, str | os.PathLike) and points in survey:
        label = partial(label_block, get_predictor, progress=progress is True)
        report_fraction = progress if callable(progress) else lambda _: None
        return survey.segment_file(Path(points), options, cards, outputs or (), label, report_fraction)
    timings = Timings()
    with timings.measure_stage("read"):
        cloud = _convert_to_cloud(points, options)
    formats = [
        resolve_output(name, cloud, confidence=options.confidence, height=options.height) for name in outputs or ()
    ]
    uses_confidence = any(get_output_format(name).uses_confidence for name in formats)
    task_options = options.model_copy(update={"confidence": True}) if uses_confidence else options
    task = Task(cloud, task_options, cards, timings)
    if formats and not needs_labels(cloud, options, task.card, formats):
        result = replace(task.build_result(), confidence=None, has_labels=False)
    else:
        result = run_task(get_predictor(task.card.name), task, progress=progress)
    return replace(result, options=options, source_name=cloud.path.name if cloud.path else None)


def _convert_to_cloud(points: PointSource, options: Options) -> PointCloud:
    if isinstance(points, PointCloud):
        return points
    if isinstance(points, str | os.PathLike):
        return read(Path(points), format=options.format, layout=options.layout)
    if any(base.__module__.startswith("laspy.") for base in type(points).__mro__):
        from meepo.io.las.read import convert_laspy_object  # laspy is slow to import

        return convert_laspy_object(points)
    try:
        array = np.asarray(points)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InvalidOptionError(f"`points` cannot be converted to an array: {error}") from None
    if array.shape[1:] not in ((3,), (4,)):
        raise InvalidOptionError(
            "`points` must be a path, a PointCloud, a laspy object, or an (N, 3) or (N, 4) array, "
            f"not a {type(points).__name__} of shape {array.shape}."
        )
    return PointCloud(array[:, :3], intensity=array[:, 3].copy() if array.shape[1] == 4 else None)
