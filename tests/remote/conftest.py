"""The two real stores, a relay in front of one, and a graph name for each test."""

import uuid

import pytest

from tests.remote import servers
from tests.remote.relay import Relay
from tests.support import typed_note, write_files

# Small, since Virtuoso takes its time over each row. father_of gives the vocabulary a blank node.
SMALL = {
    "edge-ontology.yaml": """
node_types:
  artifact: {description: A made thing.}
edges:
  part_of: {description: Is in., inverse: has_part, transitive: true}
  has_part: {description: Holds., inverse: part_of, transitive: true}
  parent_of: {description: Has as a child., inverse: child_of}
  child_of: {description: Has as a parent., inverse: parent_of}
  father_of: {description: Is the father of., inverse: child_of}
""",
    "Engine.md": typed_note("artifact:engine"),
    "Mill.md": typed_note("artifact:mill", ("part_of", "Engine")),
    "Carriage.md": typed_note("artifact:carriage", ("part_of", "Mill")),
    "Loops.md": "On the [[Mill]].",
}


@pytest.fixture(scope="session")
def _oxigraph(tmp_path_factory):
    with servers.oxigraph(tmp_path_factory.mktemp("oxigraph")) as server:
        yield server


@pytest.fixture(scope="session")
def _virtuoso(tmp_path_factory):
    with servers.virtuoso(tmp_path_factory.mktemp("virtuoso")) as server:
        yield server


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch):
    for name in ("USER", "PASSWORD", "TOKEN"):
        monkeypatch.delenv(f"KG2RDF_STORE_{name}", raising=False)
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request, monkeypatch, _own_environment):
    running = request.getfixturevalue(f"_{request.param}")
    for name, value in running.env.items():
        monkeypatch.setenv(name, value)
    return running


@pytest.fixture
def relay(server):
    with Relay(server) as running:
        yield running


@pytest.fixture
def graph():
    return f"https://example.org/{uuid.uuid4().hex}"


@pytest.fixture
def root(tmp_path):
    """A small vault, in a folder whose name no other test has."""
    return write_files(tmp_path / f"notes {uuid.uuid4().hex[:8]}", SMALL)
