"""The quality report of one file, as JSON and as a self-contained HTML page."""

import json
import math
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import ndimage

from meepo.io.crs import parse_crs
from meepo.products import quality
from meepo.products.classification import UNLABELLED
from meepo.products.grid import Grid
from meepo.products.images import (
    MAP_PIXELS,
    apply_colour_ramp,
    draw_hillshade,
    draw_points,
    encode_data_uri,
    parse_colour,
)
from meepo.products.legend import build_las_legend
from meepo.products.pages import write_page
from meepo.products.surfaces import build_level_models, get_axis_scale
from meepo.scene_type import SceneType
from meepo.utils.arrays import Array
from meepo.utils.spill import count_rows, map_chunks, take_rows

if TYPE_CHECKING:
    from meepo.result import Result

SECTION_PIXELS = 1600
MAX_DRAWN_POINTS = 2_000_000
DENSITY_RAMP, CONFIDENCE_RAMP = ("#f4f8fb", "#6aa5cf", "#0b2f5e"), ("#eceff1", "#f6b04a", "#a3122a")
VOID_COLOUR = "#e5202e"


def write_json_report(result: "Result", path: Path) -> None:
    path.write_text(json.dumps(Report(result).fields, indent=2), "utf-8")


def write_html_report(result: "Result", path: Path) -> None:
    report = Report(result)
    write_page("report.html", report.fields | {"images": report.draw_images(), **report.describe_layout()}, path)


class Report:
    """The fields and the images of a report. Density, voids and terrain are given only for an aerial survey."""

    def __init__(self, result: "Result") -> None:
        self._result, self._legend = result, result.build_legend("report")
        self._models = build_level_models(result, result.unmapped_classification).limit_resolution()
        self._is_survey = result.card.scene == SceneType.AERIAL
        self._sections = quality.select_cross_sections(self._models)

    @cached_property
    def fields(self) -> dict[str, Any]:
        """The JSON report. Positions are in file coordinates, unless `frame` is "local"."""
        result, models = self._result, self._models
        crs, has_terrain = parse_crs(result.cloud.crs), self._is_survey and models.has_ground
        return {
            "file": result.source_name,
            **result.build_summary("report"),
            "options": result.options.model_dump(exclude_defaults=True),
            "crs": crs.name if crs else None,
            "frame": "local" if get_axis_scale(result.transform) is None else "file",
            "bounds": models.bounds.tolist(),
            "metres_per_unit": models.scale.tolist(),
            "ground_elevations": [float(f(models.dtm)) for f in (np.nanmin, np.nanmax)] if has_terrain else None,
            "density": quality.measure_density(models) if self._is_survey else None,
            "voids": quality.measure_voids(models, self._is_void) if self._is_survey else None,
            "low_confidence": self._measure_confidence(),
            "cross_sections": [self._describe_section(section) for section in self._sections],
        }

    def draw_images(self) -> dict[str, str]:
        """Return each image that applies to this result, as a data URI."""
        images = {"classes": self._draw_classes()}
        images |= {f"section_{section.axis}": self._draw_section(section) for section in self._sections}
        if self.fields["ground_elevations"]:
            images["hillshade"] = self._draw_hillshade()
        if self.fields["density"]:
            images["density"] = self._draw_density()
        if self.fields["low_confidence"]:
            images["confidence"] = self._draw_confidence()
        return {name: encode_data_uri(image) for name, image in images.items()}

    def describe_layout(self) -> dict[str, Any]:
        """Return the names, colours and proportions that the page needs in addition to `fields`."""
        input_codes = np.array([0, *self.fields["kept"], *self.fields["changed"]], np.uint8)
        width, height = np.ptp(self._models.grid.bounds, axis=0) * self._models.scale[:2]
        return {
            "input_classes": build_las_legend(input_codes, self._result.card).list_counts(),
            "colours": {entry.id: bytes(parse_colour(entry.colour)).hex() for entry, _ in self._legend.entries},
            "ramps": {"density": DENSITY_RAMP, "confidence": CONFIDENCE_RAMP},
            "void_colour": VOID_COLOUR,
            "extent_m": (width, height),
            "aspect_ratio": width / height,
            "decimals": max(0, math.ceil(math.log10(self._models.metres_per_unit * 10))),
        }

    @cached_property
    def _is_void(self) -> Array:
        return quality.find_voids(self._models)

    @cached_property
    def _is_predicted(self) -> Array:
        return map_chunks(lambda labels: labels != UNLABELLED, self._result.network_labels)

    @cached_property
    def _is_uncertain(self) -> Array:
        return map_chunks(lambda values: values < quality.LOW_CONFIDENCE, np.asarray(self._result.confidence))

    def _measure_confidence(self) -> dict[str, Any] | None:
        if self._result.confidence is None or not (predicted_count := count_rows(np.asarray, self._is_predicted)):
            return None
        count = count_rows(np.logical_and, self._is_uncertain, self._is_predicted)
        return {"threshold": quality.LOW_CONFIDENCE, "points": count, "fraction": count / predicted_count}

    def _describe_section(self, section: quality.CrossSection) -> dict[str, Any]:
        elevations, scale = take_rows(self._models.xyz, section.indices)[:, 2], self._models.scale
        return {
            "start": section.start.tolist(),
            "end": section.end.tolist(),
            "length_m": float((section.end - section.start) @ scale[:2]),
            "width_m": float(section.width * scale[1 - section.axis]),
            "elevations": [float(elevations.min()), float(elevations.max())],
            "points": len(section.indices),
        }

    def _create_map_grid(self, min_cell_size_in_spacings: float) -> Grid:
        models = self._models
        cell_size = max(
            np.ptp(models.grid.bounds, axis=0).max() / MAP_PIXELS, min_cell_size_in_spacings * models.spacing
        )
        return Grid.from_bounds(models.bounds, float(cell_size))

    def _get_colours(self, indices: Array) -> Array:
        ids, colours = zip(*((entry.id, parse_colour(entry.colour)) for entry, _ in self._legend.entries), strict=True)
        return np.array(colours, np.uint8)[np.searchsorted(ids, take_rows(self._legend.values, indices))]

    def _draw_classes(self) -> Array:
        """Draw the class of the highest point, and the lines of the cross-sections."""
        grid, indices = self._create_map_grid(1.5), self._models.sample_rows(MAX_DRAWN_POINTS)
        xyz = take_rows(self._models.xyz, indices)
        order = xyz[:, 2].argsort()
        lines = np.concatenate([np.linspace(section.start, section.end, MAP_PIXELS) for section in self._sections])
        pixels = (np.concatenate([xyz[order, :2], lines]) - grid.bounds[0]) / grid.cell_size
        colours = np.concatenate(
            [self._get_colours(indices)[order], np.full((len(lines), 4), [0, 0, 0, 255], np.uint8)]
        )
        return draw_points(pixels, colours, grid.shape)

    def _draw_section(self, section: quality.CrossSection) -> Array:
        axes = [section.axis, 2]
        metres = take_rows(self._models.xyz, section.indices)[:, axes] * self._models.scale[axes]
        metres -= metres.min(axis=0)
        pixels = metres * (SECTION_PIXELS - 2) / (max(metres[:, 0].max(), 2 * metres[:, 1].max()) or 1)
        shape = int(pixels[:, 1].max()) + 3, SECTION_PIXELS
        return draw_points(pixels, self._get_colours(section.indices), shape, point_size=3)

    def _draw_hillshade(self) -> Array:
        models = self._models
        step = math.ceil(max(models.grid.shape) / MAP_PIXELS)
        cell_metres = step * models.grid.cell_size * models.metres_per_unit
        return draw_hillshade(models.dtm[::step, ::step] * models.scale[2], cell_metres)

    def _draw_density(self) -> Array:
        """Draw the point density from 0 to twice its mean, and the voids."""
        models = self._models
        step = math.ceil(max(models.grid.shape) / MAP_PIXELS)
        counts = models.point_counts
        smoothed = ndimage.uniform_filter(counts, max(3, step), output=np.float32)
        fractions = np.where(models.coverage, smoothed / (2 * counts[models.coverage].mean()), np.nan)
        image = apply_colour_ramp(fractions[::step, ::step], DENSITY_RAMP)
        image[ndimage.maximum_filter(self._is_void, step)[::step, ::step]] = parse_colour(VOID_COLOUR)
        return image

    def _draw_confidence(self) -> Array:
        fractions = quality.compute_cell_fractions(
            self._models.xyz, self._is_uncertain, self._is_predicted, self._create_map_grid(3)
        )
        return apply_colour_ramp(fractions, CONFIDENCE_RAMP)
