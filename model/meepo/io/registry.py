"""The registry of input and output formats. The options, the command line and the service derive their lists from it.

Readers and writers are referenced as `module:function` and imported on first use, so that no file pays for the import
of another format's libraries.
"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from meepo.errors import InvalidOptionError
from meepo.point_cloud import PointCloud

BINARY_MEDIA_TYPE = "application/octet-stream"


@dataclass(frozen=True)
class InputFormat:
    """A value of the option `format`."""

    reader: str  # (path, layout) -> InspectedFile
    suffix: str | None
    labelled_suffix: str | None  # the default output suffix for such a file
    signature: bytes | None = None  # a regular expression that matches the start of the file


@dataclass(frozen=True)
class OutputFormat:
    """A value of the option `output`."""

    writer: str  # (cloud, label_columns, path) if `has_points`, else (result, path)
    suffix: str | None  # the end of such a file's name
    has_points: bool
    media_type: str = BINARY_MEDIA_TYPE
    has_classification: bool = False  # is made from LAS classes, to which `keep`, `remap` and `min_confidence` apply
    supports_confidence: bool = True  # False if the options `confidence` and `height` must be rejected
    is_product: bool = False  # is derived from the labelled points, and can be written beside them
    uses_confidence: bool = False  # shows the confidence even without the option


_LAS_READER, _TEXT_READER = "meepo.io.las.read:inspect_las", "meepo.io.text.read:inspect_text"
_PCD_SIGNATURE = rb"# \.PCD|(?:#.*\n|\r?\n)*+(?:VERSION 0?\.[5-7]\s|FIELDS )"
_COG_MEDIA_TYPE = "image/tiff; application=geotiff; profile=cloud-optimized"
_define_product = partial(OutputFormat, has_points=False, has_classification=True, is_product=True)

INPUT_FORMATS = {
    "las": InputFormat(_LAS_READER, ".las", ".las", rb"LASF"),
    "laz": InputFormat(_LAS_READER, ".laz", ".laz"),
    "ply": InputFormat("meepo.io.ply.read:inspect_ply", ".ply", ".ply", rb"(?i)\s*ply\s"),
    "pcd": InputFormat("meepo.io.pcd:inspect_pcd", ".pcd", ".pcd", _PCD_SIGNATURE),
    "e57": InputFormat("meepo.io.e57:inspect_e57", ".e57", ".laz", rb"ASTM-E57"),
    "npy": InputFormat("meepo.io.npy:inspect_npy", ".npy", ".label", rb"\x93NUMPY"),
    "bin": InputFormat("meepo.io.bin:inspect_bin", ".bin", ".label"),
    "text": InputFormat(_TEXT_READER, None, None),
    **{name: InputFormat(_TEXT_READER, f".{name}", f".{name}") for name in ("xyz", "pts", "csv", "txt")},
}
OUTPUT_FORMATS = {
    "json": OutputFormat("meepo.io.label_writers:write_json", ".json", has_points=False, media_type="application/json"),
    "npy": OutputFormat("meepo.io.label_writers:write_npy", ".npy", has_points=False),
    "label": OutputFormat("meepo.io.label_writers:write_uint32", ".label", has_points=False, supports_confidence=False),
    "same": OutputFormat("meepo.io.label_columns:write_source_format", None, has_points=True),
    "las": OutputFormat(
        "meepo.io.las.write:write_las",
        ".las",
        has_points=True,
        media_type="application/vnd.las",
        has_classification=True,
    ),
    "laz": OutputFormat(
        "meepo.io.las.write:write_laz",
        ".laz",
        has_points=True,
        media_type="application/vnd.laszip",
        has_classification=True,
    ),
    "copc": OutputFormat(
        "meepo.io.las.write:write_copc",
        ".copc.laz",
        has_points=True,
        media_type="application/vnd.laszip+copc",
        has_classification=True,
    ),
    "ply": OutputFormat("meepo.io.ply.write:write_ply", ".ply", has_points=True),
    **{
        name: _define_product(f"meepo.products.geotiff:write_{name}", f"_{name}.tif", media_type=_COG_MEDIA_TYPE)
        for name in ("dtm", "dsm", "chm")
    },
    "footprints": _define_product(
        "meepo.products.geopackage:write_footprints", "_footprints.gpkg", media_type="application/geopackage+sqlite3"
    ),
    "report": _define_product(
        "meepo.products.report:write_html_report",
        "_report.html",
        media_type="text/html; charset=utf-8",
        uses_confidence=True,
    ),
    "report_json": _define_product(
        "meepo.products.report:write_json_report", "_report.json", media_type="application/json", uses_confidence=True
    ),
}

# The outputs that any input can be saved as, by suffix.
OUTPUT_BY_SUFFIX = {
    entry.suffix: name for name, entry in OUTPUT_FORMATS.items() if entry.suffix and not entry.is_product
}
# The products that the end of a file name selects. A name that ends in `.json` selects the labels.
_PRODUCT_BY_ENDING = {"dtm.tif": "dtm", "dsm.tif": "dsm", "chm.tif": "chm", ".gpkg": "footprints", ".html": "report"}
_INPUT_BY_SUFFIX = {entry.suffix: entry for entry in INPUT_FORMATS.values() if entry.suffix}
INPUT_SUFFIXES = tuple(_INPUT_BY_SUFFIX)
# The formats that are written only by adding labels to an input of the same format.
_SAME_ONLY_BY_SUFFIX = {
    suffix: entry
    for suffix, entry in _INPUT_BY_SUFFIX.items()
    if entry.labelled_suffix == suffix and suffix not in OUTPUT_BY_SUFFIX
}


def get_output_format(name: str) -> OutputFormat:
    """Return the entry for an output name. A source format without an entry, such as `csv`, has that of `same`."""
    return OUTPUT_FORMATS.get(name, OUTPUT_FORMATS["same"])


def get_source_format(cloud: PointCloud) -> str:
    """Return the format that the output `same` means for `cloud`."""
    if cloud.source is None:
        choices = ", ".join(OUTPUT_BY_SUFFIX.values())
        raise InvalidOptionError(f"output='same' needs an input format that can store labels. Choose from: {choices}.")
    return cloud.source.format


def get_labelled_filename(source: Path) -> str:
    """Return the name of the output for the file `source` in an output directory."""
    entry = _INPUT_BY_SUFFIX.get(source.suffix.lower())
    if entry and entry.labelled_suffix == entry.suffix:
        return source.name
    return f"{source.stem}{entry.labelled_suffix if entry else '.label'}"


def infer_output(path: Path, outputs: dict[str, str] | None = None) -> str:
    """Return the output name that the suffix of `path` selects, by default from all `outputs` by suffix."""
    outputs = outputs or OUTPUT_BY_SUFFIX | dict.fromkeys(_SAME_ONLY_BY_SUFFIX, "same") | _PRODUCT_BY_ENDING
    if not (endings := [ending for ending in outputs if path.name.lower().endswith(ending)]):
        raise InvalidOptionError(
            f"Unsupported output suffix {path.suffix!r} in {path.name!r}. Supported: {', '.join(outputs)}."
        )
    return outputs[max(endings, key=len)]


def check_suffix(path: Path, input_format: str) -> None:
    """Raise InvalidOptionError if `path` has a PCD or text suffix and `input_format` is another format."""
    required, actual = _SAME_ONLY_BY_SUFFIX.get(path.suffix.lower()), INPUT_FORMATS.get(input_format)
    if required and (actual is None or actual.reader != required.reader):
        raise InvalidOptionError(
            f"The output suffix {path.suffix!r} needs an input of the same format. "
            f"Use one of: {', '.join(OUTPUT_BY_SUFFIX)}."
        )


def resolve_output(output: str, cloud: PointCloud, *, confidence: bool, height: bool = False) -> str:
    """Validate `output` for `cloud` and return the format to write, with `same` replaced by the source format.

    `confidence` and `height` say whether the output must store those. Call this before inference, to fail early.
    """
    if cloud.source and output == cloud.source.format:
        return output
    if output not in OUTPUT_FORMATS:
        raise InvalidOptionError(f"Unknown output {output!r}. Choose from: {', '.join(OUTPUT_FORMATS)}.")
    if (confidence or height) and not OUTPUT_FORMATS[output].supports_confidence:
        choices = ", ".join(name for name in OUTPUT_BY_SUFFIX.values() if OUTPUT_FORMATS[name].supports_confidence)
        raise InvalidOptionError(f"output={output!r} cannot store confidence or height. Choose from: {choices}.")
    return get_source_format(cloud) if output == "same" else output
