import pytest

import meepo
from tests.integration.products.site import ORIGIN, generate_site, write_las


@pytest.fixture(scope="package")
def site():
    return generate_site()


@pytest.fixture(scope="package")
def site_path(site, tmp_path_factory):
    return write_las(tmp_path_factory.mktemp("site") / "site.las", site[0] + ORIGIN, site[1])


@pytest.fixture(scope="package")
def site_result(site_path):
    return meepo.segment(site_path, model="aerial", confidence=True)
