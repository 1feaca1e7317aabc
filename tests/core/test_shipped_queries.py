"""The shipped queries run in other tools, and one that is broken is named."""

from collections import Counter

import pyoxigraph as ox
import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base.settings import load_settings
from kg2rdf.core.store import named
from kg2rdf.core.store.named import named_query, query_names
from kg2rdf.paper.mapping import paper_dataset
from kg2rdf.session.querying import QueryRequest
from tests.remote.troubled import NOTES
from tests.support import EXAMPLE, REPO, copy_vault, kg2rdf, write_files

PAPER = REPO / "examples" / "folio"
PAIR = {"a": "Ada Lovelace", "b": "Charles Babbage"}
NEEDED = {
    "graph/path": PAIR,
    "graph/strength": {"a": "Ada Lovelace"},
    "graph/traverse": {"note": "Ada Lovelace"},
}


def loaded(turtle):
    store = ox.Store()
    store.load(turtle, ox.RdfFormat.TURTLE)
    return store


def plain_rows(store, text):
    """With no prefixes passed."""
    found = store.query(text)
    if isinstance(found, ox.QueryTriples):
        found = set(found)
    return Counter("\t".join("" if term is None else str(term) for term in row) for row in found)


def own_rows(result):
    return Counter(result.serialize("tsv").split("\n")[1:-1])


@pytest.fixture(scope="module", params=[None, "https://example.org/notes/"])
def vault(request, tmp_path_factory):
    root = write_files(copy_vault(EXAMPLE, tmp_path_factory.mktemp("shipped") / "vault"), NOTES)
    return Vault(root, cache=False, base=request.param)


@pytest.fixture(scope="module")
def exported(vault):
    return loaded(vault.export("turtle", infer=True, vocabulary=True, contents=True))


@pytest.fixture(scope="module")
def paper():
    return paper_dataset(PAPER), loaded(kg2rdf("export", "--paper", PAPER, "--with-vocabulary").stdout)


@pytest.mark.parametrize(
    "name", [name for name in query_names() if not name.startswith(("paper/", "recent-notes"))]
)
def test_a_query_gives_the_same_rows_over_an_export(vault, exported, name):
    """No export has the times that `recent-notes` goes by."""
    query = named_query(name)
    text, request = query.text, QueryRequest(query, NEEDED.get(name, {}))
    if "computed" in query.directives:
        text = vault.session.read(lambda snapshot: request.text(snapshot.dataset(), snapshot))
    assert plain_rows(exported, text) == own_rows(vault.query(name, request.parameters))


@pytest.mark.parametrize("name", [name for name in query_names() if name.startswith("paper/")])
def test_so_does_a_papers(paper, name):
    dataset, exported = paper
    query = named_query(name)
    assert plain_rows(exported, query.text) == own_rows(
        QueryRequest(query).result(dataset, load_settings(PAPER))
    )


def test_show_points_to_fill_whose_text_runs_elsewhere():
    def query(*arguments):
        return kg2rdf("query", "graph/traverse", "-p", "note=Ada Lovelace", "--root", EXAMPLE, *arguments)

    shown, vault = query("--show"), Vault(EXAMPLE)
    assert shown.stdout == named_query("graph/traverse").text and "--fill" in shown.stderr
    rows = plain_rows(loaded(vault.export(infer=True, vocabulary=True)), query("--show", "--fill").stdout)
    assert rows and rows == own_rows(vault.query("graph/traverse", NEEDED["graph/traverse"]))
    assert "--fill needs --show" in query("--fill").stderr


@pytest.mark.parametrize(
    ("broken", "asked"),
    [
        ("edges", "edges"),
        ("graph/links", "graph/bridges"),
        ("rules/inverse", "edges"),
        ("rules/entail-edge", "edges"),
    ],
)
def test_a_file_that_does_not_parse_is_named(monkeypatch, request, make_vault, broken, asked):
    root = make_vault({"a.md": "part_of:: [[b]]", "b.md": "", "broken.rq": "# Finds.\nSELECT ?a {\n ?a }\n"})
    monkeypatch.setitem(named._files(), broken, root / "broken.rq")
    named_query.cache_clear()
    request.addfinalizer(named_query.cache_clear)
    with pytest.raises(Kg2rdfError, match="does not parse") as caught:
        Vault(root, cache=False).query(asked)
    assert caught.value.path == str(root / "broken.rq") and caught.value.line


def test_a_declared_parameter_that_is_never_used_gets_a_notice(monkeypatch):
    notices = []
    monkeypatch.setattr("kg2rdf.base.progress.notice", notices.append)
    vault, query = Vault(EXAMPLE), "# @param tag (text) A tag.\nSELECT ?n { ?n kg:tag ?t }"
    assert len(vault.query(query, {"tag": "x"})) == len(vault.query(query)) > 0
    assert notices == ["The query never uses ?tag, so that parameter changes nothing."]
