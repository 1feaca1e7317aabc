"""Long supersession chains, and many notes that share a value: work and output grow with the notes, no faster."""

import cProfile
import json
import pstats
import random

import pyoxigraph as ox
import pytest
import rdflib

from kg2rdf import Vault, analysis, editing
from kg2rdf.analysis import succession
from kg2rdf.core.store.named import named_query
from tests.analysis.test_conflicts import claims, conflicts
from tests.support import kg2rdf, typed_note

BOOKS = """
version: 1
node_types:
  book:
    match: {folder: books}
    fields: {isbn: {kind: text, unique: true}, sequel: {kind: link, by: isbn}}
"""


def chain(size, last=()):
    return claims(**{f"n{i:03}": f"n{i + 1:03}" for i in range(size - 1)}, **{f"n{size - 1:03}": last})


def merging(size):
    return chain(size // 2) | claims(**{f"side{i}": "n000" for i in range(size // 2)})


def loop_with_a_tail(size):
    return chain(size, f"n{size // 2:03}")


def unreadable_successors(size):
    broken = {f"new{i}.md": f"---\nkg:\n  id: claim:new{i}\nlist: [\n---\n" for i in range(size // 2)}
    return broken | claims(**{f"n{i}": f"new{i}" for i in range(size // 2)})


def one_id(size):
    return {f"n{i}.md": typed_note("claim:same") for i in range(size)}


def one_isbn(size):
    """Only a third of them are books, and a search of the others comes first from either end."""
    text = "---\nisbn: same\nsequel: same\n---\n"
    notes = {f"{('articles', 'books', 'films')[i % 3]}/n{i}.md": text for i in range(size)}
    return notes | {"edge-ontology.yaml": BOOKS}


def collapse(vault):
    return editing.fix(vault, collapse_chains=True, dry_run=True)


def is_linear(small, medium, large):
    """For sizes of 1, 2 and 3 units. With the square, the second step is up to 5/3 of the first."""
    return 0 < large - medium < 1.1 * (medium - small)


@pytest.mark.parametrize(
    ("files", "job"),
    [
        (chain, analysis.analyze),
        (merging, analysis.analyze),
        (chain, collapse),
        (loop_with_a_tail, collapse),
        (unreadable_successors, Vault.validate),
        (one_isbn, Vault.validate),
    ],
)
def test_function_calls_grow_linearly(make_vault, monkeypatch, files, job):
    monkeypatch.setattr(succession, "MOST_POINTERS", 100)

    def calls(size):
        vault = Vault(make_vault(files(size), f"v{size}"), cache=False)
        with cProfile.Profile() as profile:
            job(vault)
        return pstats.Stats(profile).total_calls

    calls(30)  # imports what the job needs
    assert is_linear(*map(calls, (150, 300, 450)))


class CountingGraph(rdflib.Graph):
    read = 0

    def triples(self, pattern):
        for triple in super().triples(pattern):
            self.read += 1
            yield triple


def compiled_query(vault, code):
    book = vault.session.read(lambda snapshot: snapshot.model.rulebook)
    (query,) = (check.whole for check in book.checks if book.rules[check.shape].code == code)
    return query


def test_the_check_of_a_unique_field_reads_linearly_many_triples(make_vault):
    """Oxigraph does not say what it reads, so rdflib runs the compiled query."""

    def read(size):
        vault = Vault(make_vault(one_isbn(size), f"v{size}"), cache=False)
        graph = CountingGraph(store="SimpleMemory")  # which keeps their order
        graph.parse(data="\n".join(sorted(vault.export("nt", infer=False).splitlines())), format="nt")
        assert len(graph.query(compiled_query(vault, "KG606"))) == size // 3
        assert sum(finding.code == "KG606" for finding in vault.validate()) == size // 3
        return graph.read

    assert is_linear(*map(read, (30, 60, 90)))


def test_the_check_of_ids_compares_each_note_with_two_at_most(make_vault):
    vault, store, compared = Vault(make_vault(one_id(50)), cache=False), ox.Store(), []
    store.load(vault.export("nt", infer=False), ox.RdfFormat.N_TRIPLES)

    def same(a, b):
        compared.append((a, b))
        return ox.Literal(a == b)

    query = compiled_query(vault, "KG500").replace("sameTerm(", "<urn:same>(")
    assert len(list(store.query(query, custom_functions={ox.NamedNode("urn:same"): same}))) == 50
    assert 50 <= len(compared) <= 100


def test_a_loop_is_walked_from_one_note(make_vault):
    shown = kg2rdf(
        "query", "supersession_cycles", "--show", "--fill", "--root", make_vault(loop_with_a_tail(20))
    )
    assert [i for i in range(20) if f"claim:n{i:03}>" not in shown.stdout] == [10]


def test_a_chain_of_200_is_listed_whole(make_vault):
    items = conflicts(make_vault(chain(200)))["supersession_chains"]
    assert [len(item["hops"]) for item in items] == list(range(200, 2, -1))
    assert not any("hops_omitted" in item for item in items)


def test_a_longer_chain_says_what_it_leaves_out(make_vault):
    root = make_vault(chain(201))
    items = conflicts(root)["supersession_chains"]
    assert [len(item["hops"]) + item.get("hops_omitted", 0) for item in items] == list(range(201, 2, -1))
    assert [len(item["hops"]) for item in items] == [3] * 191 + list(range(10, 2, -1))
    assert items[0]["hops"] == ["claim:n000", "claim:n001", "claim:n200"]
    assert (items[0]["from"], items[0]["head"]) == ("claim:n000", "claim:n200")
    assert "n000 → n001 → (198 more notes) → n200" in kg2rdf("analyze", "--root", root).stdout


def test_a_path_selects_the_chains_that_leave_it_out(make_vault):
    items = conflicts(make_vault(chain(201)), paths=["n100.md"])["supersession_chains"]
    assert [item["from"] for item in items] == [f"claim:n{i:03}" for i in range(101)]
    assert [note["path"] for note in items[0]["notes"]] == ["n000.md", "n001.md", "n100.md", "n200.md"]


@pytest.mark.parametrize("seed", range(2))
def test_chains_and_loops_are_those_of_a_plain_walk(make_vault, engine, seed):
    rng, names = random.Random(seed), [f"n{i:02}" for i in range(80)]
    following = {
        name: rng.choice(names[i // 8 * 8 :][:8]) for i, name in enumerate(names) if rng.random() < 0.75
    }
    chains, loops = set(), set()
    for name in following:
        way = [name]
        while way[-1] in following and way[-1] not in way[:-1]:
            way.append(following[way[-1]])
        if way[-1] not in following and len(way) > 2:
            chains.add((name, way[1], way[-1]))
        elif way[-1] == name == min(way):
            loops.add((name, str(len(way) - 1)))
    assert chains
    assert loops

    vault = Vault(make_vault(claims(**{name: following.get(name, ()) for name in names})), engine=engine)
    store = ox.Store()
    store.load(vault.export("nt"), ox.RdfFormat.N_TRIPLES)
    for query, expected in (("supersession_chains", chains), ("supersession_cycles", loops)):
        here = json.loads(vault.query(query).serialize("json"))["results"]["bindings"]
        elsewhere = json.loads(
            store.query(named_query(query).text).serialize(format=ox.QueryResultsFormat.JSON)
        )
        assert here == elsewhere["results"]["bindings"]
        rows = store.query(named_query(query).text)
        assert {tuple(term.value.rpartition(":")[2] for term in row) for row in rows} == expected


def test_removing_many_notes_with_one_id_updates_the_cache_in_linear_work(make_vault):
    def calls(size):
        vault = Vault(make_vault(one_id(size), f"v{size}"))
        vault.validate()
        for number in range(size // 2):
            (vault.root / f"n{number}.md").unlink()
        with cProfile.Profile() as profile:
            assert len(vault.validate()) == size // 2
        return pstats.Stats(profile).total_calls

    calls(30)
    assert is_linear(*map(calls, (100, 200, 300)))
