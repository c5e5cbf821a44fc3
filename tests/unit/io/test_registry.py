from pathlib import Path
from pkgutil import resolve_name
from typing import get_args

import numpy as np
import pytest

from meepo.errors import InvalidOptionError
from meepo.io.registry import (
    INPUT_FORMATS,
    OUTPUT_FORMATS,
    check_suffix,
    get_labelled_filename,
    infer_output,
    resolve_output,
)
from meepo.options import Format, Output
from meepo.point_cloud import PointCloud


def test_every_reader_and_writer_exists():
    assert all(callable(resolve_name(entry.reader)) for entry in INPUT_FORMATS.values())
    assert all(callable(resolve_name(entry.writer)) for entry in OUTPUT_FORMATS.values())


def test_option_values_are_the_registered_formats():
    assert (get_args(Format), get_args(Output)) == (tuple(INPUT_FORMATS), tuple(OUTPUT_FORMATS))


@pytest.mark.parametrize(
    ("source", "expected_name", "expected_output"),
    [
        ("a.LAZ", "a.LAZ", "laz"),
        ("a.copc.laz", "a.copc.laz", "copc"),
        ("a.csv", "a.csv", "same"),
        ("a.pcd", "a.pcd", "same"),
        ("a.e57", "a.laz", "laz"),
        ("a.npy", "a.label", "label"),
        ("a.pcd.bin", "a.pcd.label", "label"),
        ("a", "a.label", "label"),
    ],
)
def test_default_output_of_each_suffix(source, expected_name, expected_output):
    assert get_labelled_filename(Path(source)) == expected_name
    assert infer_output(Path(expected_name)) == expected_output


@pytest.mark.parametrize("name", ["a.e57", "a.same", "a.text", "a.tif", "a"])
def test_unsupported_output_suffix_is_rejected(name):
    with pytest.raises(InvalidOptionError, match="Unsupported output suffix"):
        infer_output(Path(name))


def test_pcd_and_text_suffixes_require_such_an_input():
    for name, input_format in [("a.txt", "csv"), ("a.xyz", "text"), ("a.pcd", "pcd"), ("a.laz", "")]:
        check_suffix(Path(name), input_format)
    for name, input_format in [("a.txt", "pcd"), ("a.pcd", "csv"), ("a.csv", "points.npy"), ("a.pcd", "")]:
        with pytest.raises(InvalidOptionError, match="same format"):
            check_suffix(Path(name), input_format)


@pytest.mark.parametrize(("output", "message"), [("tif", "Unknown output"), ("label", "confidence"), ("same", "store")])
def test_unsuitable_output_is_rejected(output, message):
    with pytest.raises(InvalidOptionError, match=message):
        resolve_output(output, PointCloud(np.eye(3)), confidence=True)
