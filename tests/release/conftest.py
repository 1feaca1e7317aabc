"""Each test runs once for each recorded release, away from the user's settings."""

import pytest

from tests.release.support import RELEASES, private_environment


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture(autouse=True)
def _private_environment(tmp_path_factory, monkeypatch):
    for name, value in private_environment(tmp_path_factory.mktemp("private")).items():
        monkeypatch.setenv(name, value)
