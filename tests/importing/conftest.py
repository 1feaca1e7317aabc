"""An empty vault, and a way to import text into it."""

import pytest

from kg2rdf import Vault
from kg2rdf.importing import import_rdf


@pytest.fixture
def root(make_vault):
    return make_vault({})


@pytest.fixture
def run(root, tmp_path):
    def run(text, into="t", **options):
        (tmp_path / "in.txt").write_bytes(text.encode())
        return import_rdf(Vault(root, cache=False), tmp_path / "in.txt", into=into, **options)

    return run
