"""Fixtures for every test, and the rule that nothing is skipped in CI."""

import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support import write_files

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KG2RDF_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def make_vault(tmp_path):
    """Write {path: text or bytes} into a new folder and return the folder."""

    def make(files, name="vault"):
        return write_files(tmp_path / name, files)

    return make


@pytest.fixture(params=["fast", "reference"])
def engine(request):
    return request.param


def _forbid_skip(report):
    if report.skipped and os.environ.get("KG2RDF_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))
