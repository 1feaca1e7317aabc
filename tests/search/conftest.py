"""What the tests of search share."""

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base.settings import load_settings
from kg2rdf.search import search
from kg2rdf.search.embedding import load_model
from tests.support import EXAMPLE


@pytest.fixture
def vault_of(make_vault):
    return lambda files, **options: Vault(make_vault(files), **options)


@pytest.fixture
def paths():
    return lambda vault, words, **options: [hit.path for hit in search(vault, words, **options)]


@pytest.fixture(scope="session")
def model():
    try:
        return load_model(load_settings(EXAMPLE))
    except Kg2rdfError as error:
        pytest.skip(f"needs the embedding model: {error}")
