"""The rows of a type's table, held to a plain reading of the notes and to the query behind the table."""

import json
import random

import pytest

from kg2rdf import Vault, analysis
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import fold, without_accents
from kg2rdf.server.explorer.overview import overview
from kg2rdf.server.explorer.tables.outline import outline
from kg2rdf.server.explorer.tables.table import TableChoices, table
from tests.analysis.test_schema import LIBRARY
from tests.support import EXAMPLE, write_files

FAMILY = EXAMPLE.parent / "family"
ODD_KEY = 'my "odd" key'
WORDS = [
    "apple",
    "Banana",
    'say "hi"',
    "a\\u0022b",
    "} # ?note",
    "Éclair",
    "E\u0301cru",
    "fig",
    "value",
    "note",
]
DATES = ["1999-12-31", "2001-02-03", "2001-02-03T10:00:00", "2020-06-01"]
NUMBERS = [-2, 0, 2.5, 9, 10, 100, 2000]
LINKS = ["[[Zed]]", "[[Missing]]"]
POOLS = {"size": NUMBERS, "when": DATES, ODD_KEY: WORDS, "mixed": [*NUMBERS, *DATES, *WORDS, *LINKS]}


def opened(root):
    vault = Vault(root, cache=False)
    vault.session.refresh()
    return vault


def page_of(vault, name, inferred=False, **choices):
    return vault.session.read(
        lambda snapshot: table(snapshot, outline(snapshot, name, not name, inferred), TableChoices(**choices))
    )


def titles(page):
    return [row["note"]["title"] for row in page["rows"]]


def queried(vault, page, inferred=False):
    return [row["note"] for row in vault.query(page["query"], infer=inferred).titled()]


def cells(page, title):
    names = [column["name"] for column in page["columns"] if column["shown"]][1:]
    row = page["rows"][titles(page).index(title)]
    return {
        name: [value["note"]["title"] if "note" in value else value["text"] for value in cell["values"]]
        for name, cell in zip(names, row["cells"], strict=True)
        if cell
    }


@pytest.fixture(scope="module")
def things(tmp_path_factory):
    rng = random.Random(1)
    notes = {
        f"{rng.choice('aB')}{n:02}": {
            key: rng.sample(pool, rng.choice([0, 1, 1, 2])) for key, pool in POOLS.items()
        }
        for n in range(70)
    }
    files = {
        f"{name}.md": f"---\n{json.dumps(fields | {'type': 'thing'})}\n---\n"
        for name, fields in notes.items()
    }
    other = {"Zed.md": "---\ntype: other\nsize: 9\nmixed: apple\n---\n"}
    return opened(write_files(tmp_path_factory.mktemp("things"), files | other)), notes


def shown(value):
    return without_accents(str(value).strip("[]").lower())


def year(value):
    return int(value[:4]) if value in DATES else value


def in_order(notes, key, descending):
    def rank(value):
        return 0 if value in [*DATES, *NUMBERS] else 1

    by_title = sorted(notes, key=str.lower)
    if key == "title":
        return by_title[::-1] if descending else by_title
    ordered = []
    for kind in range(2):
        alike = [name for name in by_title if min(map(rank, notes[name][key]), default=None) == kind]
        values = {
            name: [shown(v) if kind else (year(v), str(v)) for v in notes[name][key] if rank(v) == kind]
            for name in alike
        }
        ordered += sorted(
            alike, key=lambda name: (max if descending else min)(values[name]), reverse=descending
        )
    return ordered + [name for name in by_title if not notes[name][key]]


FILTERS = [
    ("size", ">9", lambda values: any(v > 9 for v in values)),
    ("size", "-2..2.50", lambda values: any(-2 <= v <= 2.5 for v in values)),
    ("size", "!=9.0", lambda values: 9 not in values),
    ("when", "<=2001", lambda values: any(v < "2002" for v in values)),
    ("when", "=3 February 2001", lambda values: any(v.startswith("2001-02-03") for v in values)),
    ("when", "-", lambda values: not values),
    ("mixed", "*", bool),
    ("mixed", ">=10", lambda values: any(v in (10, 100, 2000, *DATES) for v in values)),
    ("mixed", "<2000", lambda values: any(v in [*NUMBERS[:-1], DATES[0]] for v in values)),
    ("mixed", "=zed", lambda values: "[[Zed]]" in values),
    ("mixed", "note", lambda values: any("note" in shown(v) for v in values)),
    *((ODD_KEY, f"={word.upper()}", lambda values, word=word: word in values) for word in WORDS),
]


@pytest.mark.parametrize("seed", range(40))
def test_any_sort_and_filters_give_the_right_rows_and_so_does_the_query(things, seed):
    (vault, notes), rng = things, random.Random(seed)
    chosen = {key: (typed, holds) for key, typed, holds in rng.sample(FILTERS, rng.randrange(3))}
    words = rng.sample(["A", "?NOTE", "miss", "\\u0022", 'hi"', "éc", "2001"], rng.choice([0, 0, 1]))
    sort, descending = rng.choice(["title", *POOLS]), rng.random() < 0.5
    kept = {
        name: fields
        for name, fields in notes.items()
        if all(holds(fields[key]) for key, (_, holds) in chosen.items())
        if all(any(shown(w) in shown(v) for vs in [[name], *fields.values()] for v in vs) for w in words)
    }
    filters = {key: typed for key, (typed, _) in chosen.items()}
    choices = {"words": " ".join(words), "filters": filters, "sort": sort, "descending": descending}
    first = page_of(vault, "thing", **choices)
    rest = titles(page_of(vault, "thing", page=2, **choices)) if first["paging"]["pages"] > 1 else []
    assert titles(first) + rest == in_order(kept, sort, descending) == queried(vault, first)


def test_whatever_is_typed_into_a_filter_is_run_or_refused(things):
    rng, parts = (
        random.Random(2),
        [*'<>=!.-*"\\ \n#{}0', "..", "1e999", "1e30", "2001", "-13", "1h", "\\u", "²", "\0"],
    )
    for _ in range(60):
        typed = "".join(rng.choices(parts, k=rng.randrange(1, 5)))
        page = page_of(things[0], "thing", words=typed, filters={rng.choice(list(POOLS)): typed})
        assert bool(page["refused"]) != bool(page["query"])


@pytest.mark.parametrize(
    ("column", "typed", "says"),
    [
        ("size", ">big", 'takes a number or a date, as in >5 or 2030..2031-03-04, not "big"'),
        ("when", "<01.06.1950", 'Did you mean "1950-01-06" or "1950-06-01"?'),
        ("when", ">2001-02-30", "takes a number or a date"),
    ],
)
def test_a_bad_value_gives_no_rows_and_says_why(things, column, typed, says):
    page = page_of(things[0], "thing", filters={column: typed})
    assert not page["rows"]
    assert says in page["refused"][0]["message"]


SPELLINGS = {
    ".obsidian/templates.json": '{"folder": "Forms"}',
    "Forms/Form.md": "---\ntype: person\n---\n",
    "A.md": "---\ntype: Person\n---\n",
    "B.md": "---\ntype: [person, 007, 5]\n---\n",
    "C.md": "type:: [[Human]]\n",
    "D.md": "---\ntype: person\nkg: {type: place}\n---\n",
    "E.md": '---\ntype: "[[Gone]]"\n---\n',
    "F.md": "---\ntype: {a: b}\n---\n",
    "G.md": "---\nkg: {type: ShortStory}\n---\n",
    "Human.md": "---\ntitle: Person\n---\n",
}


@pytest.mark.parametrize("files", [SPELLINGS, LIBRARY, SPELLINGS | LIBRARY, EXAMPLE, FAMILY], ids=range(5))
def test_each_count_is_that_of_the_table_and_of_the_type_option(make_vault, files):
    vault = opened(make_vault(files) if isinstance(files, dict) else files)
    front, typed = vault.session.read(overview), set()
    assert front["types"]
    for kind in front["types"]:
        page, found = page_of(vault, kind["name"]), analysis.clusters(vault, type=kind["name"])
        notes = [*found.unclustered, *(note for cluster in found.clusters for note in cluster.members)]
        assert sorted(titles(page)) == sorted(note.title for note in notes)
        assert kind["notes"] == page["total"] == len(page["rows"])
        reasoned = page_of(vault, kind["name"], inferred=True)
        assert kind["notes"] + kind["inferred"] == reasoned["total"] == len(reasoned["rows"])
        assert queried(vault, reasoned, inferred=True) == titles(reasoned)
        typed.update(note.path for note in notes)
    assert front["untyped"] == len(page_of(vault, "")["rows"]) == front["notes"] - len(typed)


BOOKS = {
    "edge-ontology.yaml": """\
version: 1
extends: shipped
node_types:
  book:
    match: {folder: Books}
    fields:
      author: {to: person, ordered: true}
      pages: {kind: integer}
      length: duration
      press: {fields: {city: text}}
""",
    "Books/One.md": '---\nauthor: ["[[Zoe]]", "[[Al]]"]\npages: many\nlength: 2h\nprice: 4.50\n'
    "press: {city: Oslo}\nserial: 123456789012345678\n---\n",
    "Books/Two.md": "---\npages: 007\nlength: 95m\nextra: [plain, {deep: [[x, y], z]}]\n---\n",
    "Books/Three.md": "---\npages: 30\nlength: 1 week\n---\n",
}


def test_no_value_vanishes(make_vault):
    vault = opened(make_vault(BOOKS))
    page = page_of(vault, "book", show=["price", "serial", "extra", "extra.deep.item"], sort="pages")
    assert titles(page) == ["Two", "Three", "One"]
    assert cells(page, "One") == {
        "author": ["Zoe", "Al"],
        "pages": ["many"],
        "length": ["2h"],
        "press.city": ["Oslo"],
        "price": ["4.5"],
        "serial": ["123456789012345678"],
    }
    assert cells(page, "Two").items() >= {"extra": ["plain"], "extra.deep.item": ["x", "y"]}.items()
    assert titles(page_of(vault, "book", sort="length")) == ["Two", "One", "Three"]
    for filters, found in [
        ({"price": "4.50"}, ["One"]),
        ({"pages": "=007"}, ["Two"]),
        ({"length": ">100m"}, ["One", "Three"]),
        ({"length": "1 week"}, ["Three"]),
        ({"author": "[[Zoe]]"}, ["One"]),
        ({"author": "=[[Al]]"}, ["One"]),
        ({"press.city": "oslo"}, ["One"]),
        ({"extra": "value"}, []),
    ]:
        assert titles(page_of(vault, "book", filters=filters)) == found
    with pytest.raises(Kg2rdfError, match=r'no column "page"\. Did you mean "pages"'):
        page_of(vault, "book", sort="page")


BORN = {
    "Aristotle": -384,
    "Avicenna": 980,
    "Leonardo": "1452-04-15",
    "Émilie": "1706-12",
    "Zu\u0308rcher": '"1707"',
}


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({}, list(BORN)),
        ({"born": "<1500-01-01"}, ["Aristotle", "Avicenna", "Leonardo"]),
        ({"born": "=>1706"}, ["Émilie", "Zu\u0308rcher"]),
        ({"born": ">=1706-12-17"}, ["Émilie", "Zu\u0308rcher"]),
        ({"born": "..980"}, ["Aristotle", "Avicenna"]),
        ({"born": "1452-04-15T00:00..1706"}, ["Leonardo", "Émilie"]),
        ({"born": "=1707-01"}, []),
        ({"title": "zürch"}, ["Zu\u0308rcher"]),
        ({"title": '="emilie"'}, ["Émilie"]),
        ({"tags": "=#sage", "born": "<0"}, ["Aristotle"]),
    ],
)
def test_years_months_and_accents_as_people_write_them(make_vault, filters, found):
    files = {f"{name}.md": f"---\ntype: one\ntags: sage\nborn: {born}\n---\n" for name, born in BORN.items()}
    vault = opened(make_vault(files | {"Homer.md": "---\ntype: one\nborn: unknown\n---\n"}))
    page = page_of(vault, "one", sort="born", filters=filters)
    assert list(map(fold, titles(page))) == list(map(fold, found + ["Homer"] * (not filters)))
    assert queried(vault, page) == titles(page)
    compares = not filters.get("born", "=1").startswith("=1")
    assert page["uncompared"] == [{"column": "born", "notes": 1}] * compares
    assert titles(page_of(vault, "one"))[2:4] == ["Émilie", "Homer"]


FILMS = {
    "Part 10": 'score: "8.5"\nat: 2020-01-05T23:30:00-05:00\nseen: true\nplace: [35.02, 135.75]\nlength: 90',
    "Part 2": 'score: "10"\nat: 2020-01-06T01:00:00Z\nseen: false\ncast: ["[[Zoe|Z]]", "[[Al]]"]',
    "Part 1": 'score: "9"\nkg: {status: deprecated}',
}


def test_quoted_numbers_zones_and_lists_keep_their_meaning(make_vault):
    vault = opened(
        make_vault({f"{name}.md": f"---\ntype: film\n{text}\n---\n" for name, text in FILMS.items()})
    )
    for choices, found in [
        ({}, [1, 2, 10]),
        ({"sort": "score"}, [10, 1, 2]),
        ({"filters": {"score": ">8.9"}}, [1, 2]),
        ({"sort": "at"}, [2, 10, 1]),
        ({"filters": {"at": ">2020-01-06T02:00:00Z"}}, [10]),
        ({"filters": {"seen": "=yes"}}, [10]),
        ({"filters": {"length": ">1", "seen": "yes"}}, [10]),
    ]:
        page = page_of(vault, "film", **choices)
        assert titles(page) == [f"Part {number}" for number in found], choices
        assert not vault.query(page["query"], infer=False).hints
    page = page_of(vault, "film", show=["place", "cast"])
    assert (cells(page, "Part 10")["place"], cells(page, "Part 2")["cast"]) == (
        ["35.02", "135.75"],
        ["Zoe", "Al"],
    )
    assert [row["deprecated"] for row in page["rows"]] == [True, False, False]


def test_text_that_looks_like_a_number_stays_text(make_vault):
    notes = {
        "A": 'ver: 1.10\nzip: "02134"\nprice: $1,200\nday: "[[2031-03-10]]"',
        "B": 'ver: 1.1\nzip: "2134"\nprice: $250\nday: "[[2031-03-11]]"',
        "C": "ver: 1.9\nzip: 2134-001\nprice: 5",
        "D": "ver: 1.2.3\nprice: free",
    }
    files = {f"{name}.md": f"---\ntype: release\n{text}\n---\n" for name, text in notes.items()}
    files["edge-ontology.yaml"] = "extends: shipped\nnode_types: {release: {fields: {ver: text}}}"
    vault = opened(make_vault(files | {"Daily/2031-03-10.md": "---\ntitle: Big Monday\n---\n"}))
    for filters, found, uncompared in [
        ({"ver": "=1.1"}, "B", []),
        ({"ver": ">1.9"}, "", [4]),
        ({"zip": "=2134"}, "B", []),
        ({"zip": ">2000"}, "AB", [1]),
        ({"day": "=2031-03-10"}, "A", []),
        ({"day": "monday"}, "A", []),
        ({"day": "daily"}, "", []),
        ({"day": "<2031-03-11"}, "A", [0]),
    ]:
        page = page_of(vault, "release", filters=filters)
        assert (titles(page), [one["notes"] for one in page["uncompared"]]) == (list(found), uncompared), (
            filters
        )
    assert titles(page_of(vault, "release", sort="ver")) == list("BDCA")
    assert page_of(vault, "release", sort="price")["sorted_as_text"] == {"column": "price", "notes": 2}


def test_a_value_from_outside_data_is_not_shown_as_written(make_vault):
    root = make_vault({"A.md": "---\ntype: town\narea: 2\n---\n", "kg2rdf.toml": 'data = ["more.ttl"]'})
    write_files(root, {"more.ttl": "<urn:kg2rdf:note:path/A.md> <urn:kg2rdf:field#people> 5 ."})
    (row,) = page_of(opened(root), "town")["rows"]
    assert [cell["values"] for cell in row["cells"]] == [
        [{"inferred": False, "text": "2"}],
        [{"inferred": True, "text": "5"}],
    ]


PREFIXES = """\
PREFIX sh: <http://www.w3.org/ns/shacl#> PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX type: <urn:kg2rdf:type#> PREFIX field: <urn:kg2rdf:field#> PREFIX rel: <urn:kg2rdf:edge#>
"""
RULED = {
    "A.md": "---\ntype: novel\npages: 60\nsequel: '[[A]]'\n---\n",
    "kg2rdf.toml": 'shapes = ["shapes.ttl"]\naxioms = ["axioms.ttl"]',
    "edge-ontology.yaml": """\
extends: shipped
node_types:
  book: {fields: {isbn: {pattern: "^9"}, year: integer}}
  tome: {fields: {pages: {kind: integer, min: 50, required: true}}}
  novel: {parents: [book, tome], fields: {isbn: {pattern: "X$"}, year: {min: 1600}}}
""",
    "shapes.ttl": f"""{PREFIXES}
[] sh:targetClass type:Book ; sh:property [ sh:path field:year ; sh:minCount 1 ],
   [ sh:path field:isbn ; sh:minCount 1 ; sh:deactivated true ] .
[] sh:targetClass type:Book ; sh:path [ sh:inversePath field:holds ] ; sh:minCount 1 .
[] sh:targetSubjectsOf field:pages ; sh:path field:year ; sh:maxCount 1 .
[] sh:targetClass <urn:x:Thing> ; sh:property [ sh:path field:weight ; sh:minCount 1 ; sh:severity sh:Warning ] .
""",
    "axioms.ttl": f"""{PREFIXES}
[ owl:intersectionOf ([ owl:onProperty rel:authored_by ; owl:someValuesFrom type:Person ] type:Book) ]
  rdfs:subClassOf type:Novel .
type:Novel rdfs:subClassOf [ owl:onProperty field:year ; owl:minCardinality 1 ] .
type:Tome rdfs:subClassOf <urn:x:Goods> . <urn:x:Goods> rdfs:subClassOf <urn:x:Thing> .
field:sequel rdfs:range type:Book .
""",
}


def test_the_rules_are_all_that_apply_and_no_others(make_vault):
    sections = page_of(opened(make_vault(RULED)), "novel")["rules"]
    said = {one["title"]: [f"{rule.about} {rule.says}".strip() for rule in one["rules"]] for one in sections}
    assert said["Fields"] == [
        "isbn Any value; matches X$; one value.",
        "isbn Any value; matches ^9; one value.",
        "year A whole number; at least 1600; one value.",
        "pages Required; a whole number; at least 50; one value.",
    ]
    assert said["Your shapes"] == [
        "Expects field:year: at least 1 value.",
        "Expects (^field:holds): at least 1 value.",
        "For a note that has field:pages. Expects field:year: at most 1 value.",
        "Expects field:weight: at least 1 value. For field:weight, a breach is only a warning.",
    ]
    assert said["Axioms"] == [
        "If something is of type book and has a value of authored_by (one that is of type person), "
        "then it is of type novel.",
        "type:Novel rdfs:subClassOf [owl:onProperty field:year; owl:minCardinality 1]. "
        "It is outside OWL 2 RL, so it is followed only in part or not at all.",
        "If something is of type tome, then it is of type urn:x:Goods.",
        "Each value of sequel is of type book.",
    ]
