"""The viewer's binary messages, for results with given labels."""

import json
from collections import Counter
from dataclasses import replace

import laspy
import numpy as np
import pytest

from meepo import PointCloud
from meepo_service.viewer import layers, packing
from tests.support.results import make_result, read_classified_las

METRES_PER_FOOT = 0.3048


def parse_message(message):
    offset = 8 + int.from_bytes(message[:8], "little")
    header, arrays = json.loads(message[8:offset]), {}
    for entry in header["arrays"]:
        offset += -offset % 8
        arrays[entry["name"]] = np.frombuffer(message, entry["type"], entry["length"], offset)
        offset += arrays[entry["name"]].nbytes
    return header, arrays


def get_counts(header, layer, key="id"):
    return {entry[key]: entry["count"] for entry in header["layers"][layer]}


def test_large_cloud_is_packed_as_an_unbiased_sample_with_full_class_counts(village, monkeypatch):
    monkeypatch.setattr(packing, "MAX_PREVIEW_POINTS", 5000)
    labels = np.where(village.xyz[:, 0] < np.quantile(village.xyz[:, 0], 0.3), 2, 6)
    header, arrays = parse_message(
        packing.pack_preview(make_result(PointCloud(village.xyz), labels, vegetation_heights="none"))
    )
    assert get_counts(header, "written") == Counter(labels.tolist())
    np.testing.assert_allclose(np.bincount(arrays["written"]) / 5000, [0.3, 0.7], atol=0.02)
    xyz = header["origin"] + header["step"] * arrays["positions"].reshape(5000, 3)
    np.testing.assert_allclose(xyz.mean(axis=0), village.xyz.mean(axis=0), atol=1)


@pytest.mark.parametrize("options", [{}, {"keep": "none"}, {"keep": "9", "remap": "usgs"}, {"min_confidence": 0.5}])
@pytest.mark.parametrize(("model", "layer"), [("aerial", "written"), ("street", "las")])
@pytest.mark.parametrize("output", ["laz", "copc"])
def test_every_point_has_the_class_that_is_written(tmp_path, options, model, layer, output):
    rng = np.random.default_rng(0)
    cloud = read_classified_las(tmp_path, rng.choice([0, 1, 2, 9, 25], 500), point_format=1)
    labels = rng.choice([2, 5, 6] if model == "aerial" else [10, 40, 50], 500)
    result = make_result(cloud, labels, rng.random(500, np.float32), model=model, **options)
    result.save(tmp_path / "out.laz", output)
    written = laspy.read(tmp_path / "out.laz")
    codes = np.array(written.classification).tolist()
    header, arrays = parse_message(packing.pack_preview(result, output))
    assert get_counts(header, layer) == Counter(codes)
    coordinates = parse_message(packing.pack_details(result))[1]["coordinates"].reshape(-1, 3)
    drawn_codes = [header["layers"][layer][index]["id"] for index in arrays[layer]]
    drawn, expected = np.column_stack([coordinates, drawn_codes]), np.column_stack([written.xyz, codes])
    np.testing.assert_allclose(np.unique(drawn, axis=0), np.unique(expected, axis=0), rtol=1e-12)


def test_differences_are_grouped_by_pair_in_order_of_frequency(tmp_path, monkeypatch):
    monkeypatch.setattr(layers, "PAIR_COLOURS", layers.PAIR_COLOURS[:2])
    counts = {(2, 2): 9, (1, 6): 4, (7, 0): 3, (2, 6): 5, (6, 5): 8, (9, 2): 2, (200, 2): 1}
    input_codes, labels = np.repeat(list(counts), list(counts.values()), axis=0).T
    header, arrays = parse_message(
        packing.pack_preview(make_result(read_classified_las(tmp_path, input_codes), labels, vegetation_heights="none"))
    )
    assert list(get_counts(header, "differences", "name").items()) == [
        ("same class", 9),
        ("not compared", 7),
        ("building → high vegetation", 8),
        ("ground → building", 5),
        ("other differences", 3),
    ]
    assert np.bincount(arrays["differences"]).tolist() == [9, 7, 8, 5, 3]
    assert get_counts(header, "model") == Counter(labels.tolist())


def test_heights_and_terrain_of_a_survey_in_feet_are_in_the_frame_of_the_preview():
    xy = np.random.default_rng(0).uniform(0, [200, 100], (20_000, 2))
    is_roof = (np.abs(xy - 50) < 10).all(axis=1)
    xyz = np.column_stack([xy + np.array([2e6, 7e5]), 300 + 0.2 * xy[:, 0] + 20 * is_roof])
    result = replace(make_result(PointCloud(xyz), np.where(is_roof, 6, 2)), transform=METRES_PER_FOOT * np.eye(3))
    preview_header, preview = parse_message(packing.pack_preview(result))
    header, details = parse_message(packing.pack_details(result))
    np.testing.assert_allclose(details["heights"], 20 * METRES_PER_FOOT * preview["written"], atol=0.1)
    x, _, z = (preview_header["origin"] + preview_header["step"] * details["mesh"].reshape(-1, 3)).T / METRES_PER_FOOT
    np.testing.assert_allclose(z, 300 + 0.2 * (x - 2e6), atol=1)
    assert header["decimals"] == [3, 3, 3]
    assert header["hillshadeShape"][1] == 2 * header["hillshadeShape"][0]


def test_cloud_without_ground_has_coordinates_and_the_reason_for_no_terrain():
    xyz = np.random.default_rng(0).uniform(0, 20, (100, 3))
    header, arrays = parse_message(packing.pack_details(make_result(PointCloud(xyz), np.full(100, 6))))
    assert list(arrays) == ["coordinates"]
    assert "No point is classified as ground" in header["terrainError"]
