import pytest

from meepo.errors import InvalidOptionError
from meepo.training.datasets import find_scans
from meepo.training.recipe import LabelConfig

MANIFEST = "file,class_1_means,ignore,producer,licence\ntrain/Zürich.LAZ,other|vegetation,7 65,Kanton Zürich,CC0\n"


@pytest.fixture
def read_scan(tmp_path):
    """A function that writes a manifest in the parent of the data directory, and returns the only scan."""
    (tmp_path / "train").mkdir()
    for name in ("Zürich.LAZ", "._Zürich.LAZ"):
        (tmp_path / "train" / name).touch()

    def write_and_read(text, encoding="utf-8"):
        (tmp_path / "manifest.csv").write_bytes(text.encode(encoding))
        [scan] = find_scans(tmp_path / "train", LabelConfig())
        return scan

    return write_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "replacements",
    [
        {},
        {",": ";", "\n": "\r\n", "file": "File", "class_1_means": "Class 1 Means", "licence": "LICENSE", "/": "\\"},
        {",": "\t", "\n": "\r", "other|vegetation": "Other | Vegetation ", "7 65": "7, 65"},
        {",": ", ", "train/Zürich.LAZ": "./train/zürich.laz", "7 65": '"7,65"'},
        {"file,": "sep=,\nSurveys of 2024,,,,\n\nfile,", "CC0\n": "CC0,,\n,,,,\ntest/other.laz,other,,,\n"},
    ],
)
def test_spreadsheet_forms_give_the_same_scan(read_scan, replacements, encoding):
    text = MANIFEST
    for old, new in replacements.items():
        text = text.replace(old, new)
    scan = read_scan(text, encoding)
    assert [scan.code_table[code] for code in (1, 2, 7, 65)] == [{1, 3, 4, 5}, {2}, set(), set()]
    assert (scan.producer, scan.licence) == ("Kanton Zürich", "CC0")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("file,", "path,", "no row with a column `file`"),
        (MANIFEST, "", "no row"),
        (MANIFEST.partition("\n")[2], "", "no row"),
        ("Zürich.LAZ", "Zurich.LAZ", "line 2: file='train/Zurich.LAZ' does not exist"),
        ("train/", "C:\\data\\", "train/Zürich.LAZ is not listed"),
        ("vegetation", "trees", "line 2: class_1_means='other|trees'"),
        ("Kanton ", "Kanton, ", "line 2 has too many cells"),
        ("Kanton ", '"Kanton ', "invalid quoting"),
        ("CC0\n", "CC0\ntrain/Zürich.LAZ,other\n", "line 3: 'train/Zürich.LAZ' is listed twice"),
    ],
)
def test_an_invalid_manifest_is_rejected_with_the_cause(read_scan, old, new, message):
    with pytest.raises(InvalidOptionError) as error:
        read_scan(MANIFEST.replace(old, new))
    assert message in str(error.value)


def test_ignore_applies_without_class_1_means(read_scan):
    scan = read_scan("file,ignore\ntrain/Zürich.LAZ,12\n")
    assert (scan.code_table, scan.ignored_codes) == ({}, {12})


def test_an_unrelated_manifest_in_the_parent_directory_is_not_used(read_scan):
    assert read_scan("name,checksum\ntrain.zip,1\n").code_table == {}
