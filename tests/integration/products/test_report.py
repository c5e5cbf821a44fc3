"""The quality report."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from meepo.products.survey_report import write_survey_report
from tests.integration.products import site as geometry

MARKUP = '"><script>alert(1)</script>{{ 7 * 7 }}'


def test_json_report_has_counts_density_and_voids(site, site_result, tmp_path):
    site_result.save(tmp_path / "report.json", "report")
    report = json.loads((tmp_path / "report.json").read_text())
    expected_counts = dict(zip(*np.unique(site[1], return_counts=True), strict=True))
    assert {entry["id"]: entry["count"] for entry in report["classes"]} == expected_counts
    assert ({int(code): count for code, count in report["kept"].items()}, report["changed"]) == (expected_counts, {})
    assert (report["model_version"], report["crs"]) == (site_result.model_version, "WGS 84 / UTM zone 32N")
    assert report["density"]["points_per_m2"] == pytest.approx(8, rel=0.03)
    assert report["voids"]["count"] == 1
    void = report["voids"]["largest"][0]
    assert void["area_m2"] == pytest.approx(geometry.POND.area, rel=0.15)
    assert void["centroid"] == pytest.approx(geometry.ORIGIN[:2] + geometry.POND.centroid.coords[0], abs=0.5)
    assert report["low_confidence"]["points"] == np.sum(site_result.confidence[site_result.labels > 0] < 0.7)


def test_html_report_is_self_contained_and_escapes_text(site_result, tmp_path):
    classes = tuple(replace(entry, name=MARKUP, colour=MARKUP) for entry in site_result.card.classes)
    result = replace(
        site_result, card=replace(site_result.card, name=MARKUP, classes=classes), warnings=[MARKUP], source_name=MARKUP
    )
    result.save(tmp_path / "report.html", "report")
    page = (tmp_path / "report.html").read_text()
    assert re.findall(r'(?:src|href)="(.{14})', page) == ["data:image/png"] * 6
    assert "<script" not in page
    assert "2 &#34;&gt;&lt;script&gt;alert(1)&lt;/script&gt;{{ 7 * 7 }}" in page


def test_report_omits_what_does_not_apply(site_result, tmp_path):
    result = replace(site_result, card=replace(site_result.card, scene="street"), confidence=None)
    result.save(tmp_path / "report.html", "report")
    page = (tmp_path / "report.html").read_text()
    assert page.count("<img") == 3
    assert "No probabilities were computed" in page


def test_survey_report_sums_files_and_links_their_reports(site_result, tmp_path):
    paths = [tmp_path / f"{stem}_report.json" for stem in ("a", "<b> #1")]
    for path in paths:
        site_result.save(path, "report")
    site_result.save(tmp_path / "mosaic_dtm.tif")
    json_path, html_path = write_survey_report(paths, tmp_path)
    report, page = json.loads(json_path.read_text()), html_path.read_text()
    assert (report["points"], report["kept"]["6"]) == (2 * len(site_result.labels), 2 * site_result.kept[6])
    assert '<a href="./%3Cb%3E%20%231_report.html">&lt;b&gt; #1_report.html</a>' in page
    assert page.count('<img src="data:image/png') == 1
