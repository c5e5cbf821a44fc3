"""The quality report of a survey, which sums the JSON reports of its files."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import rasterio

from meepo.products.images import FALLBACK_COLOUR, MAP_PIXELS, draw_hillshade, encode_data_uri
from meepo.products.legend import STANDARD_CLASSES
from meepo.products.pages import write_page
from meepo.utils.files import write_atomically

FILE_FIELDS = ("file", "points", "crs", "model", "model_version", "density", "voids", "low_confidence", "warnings")


def write_survey_report(report_paths: Iterable[Path], output_directory: Path) -> list[Path]:
    """Write `mosaic_report.json` and `mosaic_report.html` to `output_directory`, and return their paths.

    Args:
        report_paths: The JSON report of each file.
        output_directory: The survey's directory. If it has `mosaic_dtm.tif`, the page shows its hillshade.
    """
    reports = {
        Path(os.path.relpath(path.with_suffix(".html"), output_directory)).as_posix(): json.loads(path.read_bytes())
        for path in sorted(report_paths)
    }
    fields = _sum_reports(reports)
    names, colours = ({code: style[index] for code, style in STANDARD_CLASSES.items()} for index in (0, 1))
    input_codes = sorted({*fields["kept"], *fields["changed"]})
    dtm_path, scales = output_directory / "mosaic_dtm.tif", [report["metres_per_unit"] for report in reports.values()]
    layout = {
        "input_classes": [{"id": code, "name": names.get(code, "")} for code in input_codes],
        "colours": {entry["id"]: colours.get(entry["id"], FALLBACK_COLOUR)[1:] for entry in fields["classes"]},
        "hillshade": _draw_mosaic(dtm_path, scales[0]) if scales and dtm_path.exists() else None,
    }
    stem = "mosaic_report"
    while f"{stem}.html" in map(str.lower, reports):  # an input is named mosaic
        stem = f"_{stem}"
    json_path, html_path = output_directory / f"{stem}.json", output_directory / f"{stem}.html"
    with write_atomically(json_path) as temporary_path:
        temporary_path.write_text(json.dumps(fields, indent=2))
    with write_atomically(html_path) as temporary_path:
        write_page("survey_report.html", fields | layout, temporary_path)
    return [json_path, html_path]


def _sum_reports(reports: dict[str, Any]) -> dict[str, Any]:
    """Return the survey's fields. The keys of `reports` are the relative paths of the files' pages."""
    classes, kept, changed = Counter[tuple[int, str]](), Counter[int](), Counter[int]()
    for report in reports.values():
        classes.update({(entry["id"], entry["name"]): entry["count"] for entry in report["classes"]})
        for total, name in ((kept, "kept"), (changed, "changed")):
            total.update({int(code): count for code, count in report[name].items()})
    return {
        "points": classes.total(),
        "classes": [{"id": id, "name": name, "count": count} for (id, name), count in sorted(classes.items())],
        "kept": kept,
        "changed": changed,
        "files": [{"report": page, **{name: report[name] for name in FILE_FIELDS}} for page, report in reports.items()],
    }


def _draw_mosaic(path: Path, scale: list[float]) -> str:
    """Return the hillshade of the DTM at `path` as a data URI. `scale` is the metres per unit of x, y and z."""
    with rasterio.open(path) as dataset:
        step = max(max(dataset.shape) / MAP_PIXELS, 1)
        shape = tuple(max(1, round(size / step)) for size in dataset.shape)
        elevations = dataset.read(1, out_shape=shape, masked=True)
        return encode_data_uri(
            draw_hillshade(elevations.filled(np.nan)[::-1] * scale[2], step * dataset.res[1] * scale[1])
        )
