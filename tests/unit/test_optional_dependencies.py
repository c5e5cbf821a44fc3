import pytest

from meepo.errors import MissingExtraError
from meepo.utils import optional_dependencies


def test_a_missing_extra_is_named_in_a_checkout_that_is_not_installed(monkeypatch):
    monkeypatch.setattr(optional_dependencies, "PACKAGE", "not-installed")
    with pytest.raises(MissingExtraError, match=r"pip install '\.\[spconv\]'"):
        optional_dependencies.import_optional_dependency("not_installed", "spconv")
