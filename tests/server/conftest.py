"""One server on the example vault, for the tests that only read."""

import pytest

from tests.server.support import serving
from tests.support import EXAMPLE


@pytest.fixture(scope="package")
def example():
    with serving(EXAMPLE) as served:
        yield served
