"""`ModelCard.version`, the hash of a model's card and weights."""

import hashlib
from dataclasses import replace

import pytest

from meepo.models.card import CARD_FILENAME, WEIGHTS_FILENAME, ModelCard
from meepo.models.registry import get_shipped_cards


@pytest.fixture
def model_directory(tmp_path):
    get_shipped_cards()["aerial"].write(tmp_path)
    (tmp_path / WEIGHTS_FILENAME).write_bytes(b"weights")
    return tmp_path


def test_version_is_the_sha256_prefix_of_the_card_and_the_weights(model_directory):
    content = (model_directory / CARD_FILENAME).read_bytes() + b"weights"
    assert ModelCard.read(model_directory).version == hashlib.sha256(content).hexdigest()[:12]


def test_version_changes_with_either_file_and_is_not_stored(model_directory):
    original = ModelCard.read(model_directory)
    (model_directory / WEIGHTS_FILENAME).write_bytes(b"retrained")
    retrained = ModelCard.read(model_directory)
    replace(retrained, description="edited").write(model_directory)
    assert len({original.version, retrained.version, ModelCard.read(model_directory).version}) == 3
    assert "model_version" not in (model_directory / CARD_FILENAME).read_text()
    assert original.to_dict(with_version=True)["model_version"] == original.version
