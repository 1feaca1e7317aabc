"""What holds for any note, any value and any frontmatter."""

import io
import json
import tempfile
from pathlib import Path
from unittest import mock

import frontmatter
import networkx
import pyoxigraph as ox
import pytest
import rdflib
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base import yamlevents, yamlreader, yamltree
from kg2rdf.base.settings import Limits
from kg2rdf.base.terms import DEFAULT_BASE, KG, field_iri, key_of, xml_name
from kg2rdf.core.export.rdf import NOT_XML
from kg2rdf.core.notes import mask
from kg2rdf.core.notes.note import parse_note
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.reference import from_graph
from tests.support import EXAMPLE, shared, write_files


def joined(*pieces, size=30):
    return st.lists(st.sampled_from(pieces) | st.characters(codec="utf-8"), max_size=size).map("".join)


def only(*pieces, size=30):
    return st.lists(st.sampled_from(pieces), max_size=size).map("".join)


MARKDOWN = (
    *(
        "[[",
        "]]",
        "[",
        "](",
        ")",
        "(",
        "|",
        "#",
        "^",
        "::",
        "!",
        "\\",
        "$",
        "$$",
        "<!--",
        "-->",
        "%%",
        "<code>",
    ),
    *("`", "```", "~~~", "\n", "\n\n", "    ", "\t", " ", "- ", "1. ", "> ", "---", "=", "[^1]: ", "<div>"),
    *("a", "é", "😀", "part_of", "../", ".md", "%FF", "\0", "\r"),
)
YAML = (
    *(
        "\n",
        "\n  ",
        "\n- ",
        "\n  - ",
        ": ",
        "{",
        "}",
        "[",
        "]",
        ", ",
        '"',
        "'",
        "&a ",
        "*a",
        "<<",
        "? ",
        "|",
        "!!str ",
    ),
    *("[[a]]", "kg", "id", "1", "~", "#", "\t", "\\ud800", "\\0", "%"),
)
KEYS = st.sampled_from(
    [
        *(
            "kg",
            "id",
            "type",
            "status",
            "deprecated_by",
            "superseded_at",
            "relationships",
            "target",
            "target_id",
        ),
        *(
            "evidence",
            "start",
            "end",
            "related",
            "title",
            "tags",
            "aliases",
            "part_of",
            "polarity",
            "valid_from",
            "",
        ),
    ]
)
SCALARS = st.sampled_from(
    ["[[0]]", "[[#a]]", "#part_of [[1]]", "part_of", "mechanism", "a:b", "#", " ", 1, None]
)
TREES = st.recursive(
    SCALARS | joined(*MARKDOWN, size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)
HEADS = joined(*YAML) | st.dictionaries(KEYS, TREES, max_size=5).map(json.dumps)
NOTES = st.binary(max_size=40) | st.builds("---\n{}\n---\n{}".format, HEADS, joined(*MARKDOWN)).map(
    str.encode
)
VALUES = joined(
    *(
        '"',
        "'",
        '"""',
        "\\",
        "\\u0022",
        "\\U00000022",
        "\x01",
        "beef",
        "\n",
        "\r",
        "\t",
        " ",
        "\x85",
        "\u2028",
    ),
    *("<", ">", "&", "]]>", "}", "{", "#", "%", "/", ";", ":", ".", "@id", "_x0020_", "type", "é", "😀", "-"),
    *(" SERVICE ", " FROM ", "VALUES ?v { 1 }", "?v"),
    size=6,
)


@pytest.fixture(scope="module")
def vault_of():
    """One vault that is rewritten for each example, so that the ontology is compiled once."""
    with tempfile.TemporaryDirectory() as folder:
        vault = Vault(folder, cache=False)

        def rewrite(notes):
            for path in Path(folder).iterdir():
                path.unlink()
            write_files(Path(folder), {f"{number}.md": note for number, note in enumerate(notes)})
            return vault

        yield rewrite


@settings(max_examples=500)
@given(NOTES)
def test_any_bytes_parse_and_every_line_is_in_the_file(data):
    note = parse_note("a.md", data)
    lines = [item.line for item in (*note.flaws, *note.body.links, *note.body.fields)]
    assert all(1 <= line <= data.count(b"\n") + data.count(b"\r") + 1 for line in lines)


@settings(max_examples=60)
@given(st.lists(NOTES, min_size=4, max_size=8))
def test_any_notes_validate_and_export(vault_of, notes):
    vault = vault_of(notes)
    assert all(finding.message for finding in vault.validate(links=True))
    triples = list(ox.parse(vault.export("nt", infer=True), ox.RdfFormat.N_TRIPLES))
    assert sum(triple.predicate.value == KG + "path" for triple in triples) == len(notes)
    assert isinstance(json.loads(vault.export("json", infer=True)), list)


def note_with(text):
    edge = {"type": "part_of", "target": "[[0]]", "note": text, "status": text}
    fields = {"title": text, "kg": {"id": text}, "k" + text: text, "relationships": [edge]}
    return f"---\n{json.dumps({text: 'v'} | fields)}\n---\n"


def triples_of(text, syntax):
    graph = rdflib.Dataset(default_union=True).parse(data=text, format=syntax)
    return set(from_graph(graph.triples((None, None, None))))


@settings(max_examples=60)
@given(st.lists(VALUES.filter(lambda text: text.strip() and "[" not in text), min_size=1, max_size=4))
@example(["a.", ".", "-", "a\r\nb", " a "])
def test_any_title_id_key_or_value_survives_every_format(vault_of, texts):
    vault = vault_of(map(note_with, texts))
    expected = {quad.triple for quad in ox.parse(vault.export("nt"), ox.RdfFormat.N_TRIPLES)}
    said = {(triple.predicate.value, triple.object.value) for triple in expected}
    for text in texts:
        assert {
            (KG + "id", text.strip()),
            (rdflib.RDFS.label[:], text.strip()),
            (field_iri("k" + text), text),
        } <= said
    for format, syntax in {"turtle": "turtle", "trig": "trig", "jsonld": "json-ld"}.items():
        assert triples_of(vault.export(format), syntax) == expected, format
    assert {quad.triple for quad in ox.parse(vault.export("nq"), ox.RdfFormat.N_QUADS)} == expected
    if any(map(NOT_XML.search, texts)):
        for format in ("rdfxml", "graphml"):
            with pytest.raises(Kg2rdfError, match=r"^\d\.md: XML cannot hold"):
                vault.export(format)
    else:
        assert triples_of(vault.export("rdfxml"), "xml") == expected
        graph = networkx.read_graphml(io.BytesIO(vault.export("graphml").encode()))
        assert {label for _, label in graph.nodes(data="label")} == {text.strip() for text in texts}


@given(VALUES)
def test_a_key_is_an_xml_name_and_comes_back(key):
    assert key_of(xml_name(key)) == key
    ox.NamedNode(field_iri(key))


@pytest.mark.parametrize("name", ["fast", "reference"])
@settings(max_examples=120)
@given(VALUES, VALUES)
@example("\x01beef", '\\u0022 } ?s ?p ?o { "')
def test_no_value_alters_a_query(name, first, second):
    dataset = new_dataset(name, DEFAULT_BASE)
    rows = dataset.select("SELECT ?v ?w { VALUES ?w { UNDEF } }", {"w": first, "v": second})
    assert rows == [(second, first)]


@settings(max_examples=25)
@given(VALUES.filter(lambda text: text.strip()))
def test_nothing_in_a_note_alters_a_query_about_it(vault_of, text):
    vault = vault_of([note_with(text), "part_of:: [[0]]"])
    rows = vault.query("SELECT ?path { ?note kg:id ?id ; kg:path ?path }", {"id": text.strip()})
    assert list(rows) == [{"path": "0.md"}]
    assert len(vault.query("backlinks", {"note": "0.md"})) == 1
    assert vault.explain("0.md", "has_part", "1.md").holds


LINES = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "", "", " ", "  ", "  ", "    "]),
    st.sampled_from(["", "", "- ", "-  "]),
    st.sampled_from(["", "a: ", "b: ", "c:", "d:", "null: ", "e-f:  "]),
    st.sampled_from(["", "", "x", "1", '"q"', '""', "[]", "~"])
    | only(*"a :#\"'[]{},-é\xa0&*!|=<\\.", size=4),
)


def blocks(depth=0):
    """Well-formed block YAML, in each style of indenting."""
    scalar = st.sampled_from([[" x"], [' "y"'], [" 1"], [" []"], [""]])
    if depth == 4:
        return scalar

    def mapping(items):
        return [line for key, (first, *rest) in items.items() for line in (f"{key}:{first}", *rest)]

    def under(lines, indent):
        return ["", *(" " * indent + line for line in lines)]

    def dashed(items):
        return [("  " if n else "- ") + line for item in items for n, line in enumerate(item)]

    inner = blocks(depth + 1)
    mappings = st.dictionaries(st.sampled_from("abc"), inner, min_size=1, max_size=2).map(mapping)
    lists = st.lists(mappings | st.just(["x"]), min_size=1, max_size=2).map(dashed)
    nested = st.builds(under, mappings, st.integers(1, 3)) | st.builds(under, lists, st.integers(0, 2))
    return mappings if depth == 0 else scalar | nested


def test_the_quick_scanner_and_libyaml_give_the_same_tree():
    scanned = set()

    def compare(lines, nesting=64):
        text = "\n".join(lines) + "\n"
        if (simple := yamlreader.scan_simple(text, 2, nesting)) is not None:
            scanned.add(text)
            full = yamlevents.compose(text, 2, Limits(nesting=nesting))
            assert repr(simple) == repr(full.root.value)
            assert full.duplicate_keys == full.unquoted_links == []

    @settings(max_examples=300)
    @given(blocks(), st.lists(LINES, min_size=3, max_size=3))
    def check(lines, extras):
        for nesting in (1, 2, 3, 4, 5, 6, 64):
            compare(lines, nesting)
        for place in range(len(lines) + 1):
            compare(lines[:place] + lines[place + 1 :])
            for extra in extras:
                compare([*lines[:place], extra, *lines[place:]])

    check()
    assert len(scanned) > 300


WORDS = joined(*YAML, *"ab ", size=5).filter(lambda text: "\x85" not in text and "---" not in text)


@settings(max_examples=200)
@given(
    st.dictionaries(
        WORDS,
        st.recursive(
            WORDS, lambda x: st.lists(x, max_size=3) | st.dictionaries(WORDS, x, max_size=3), max_leaves=6
        ),
        min_size=1,
        max_size=3,
    )
)
def test_what_python_frontmatter_writes_is_read_back(metadata):
    post = frontmatter.Post("[[B]]")
    post.metadata = metadata
    note = parse_note("a.md", frontmatter.dumps(post, allow_unicode=False).encode())
    assert {key: node.data() for key, node in note.frontmatter.items()} == metadata
    assert [link.name for link in note.body.links] == ["B"]


def test_python_frontmatter_reads_real_notes_alike():
    def present(value):
        if isinstance(value, dict):
            return {key: kept for key, item in value.items() if (kept := present(item)) is not None}
        if isinstance(value, list):
            return [kept for item in value if (kept := present(item)) is not None]
        return None if value in yamltree.NULLS else value

    compared = 0
    for path in [*EXAMPLE.rglob("*.md"), *shared("data", "vaults").rglob("*.md")]:
        note, text = parse_note(path.name, path.read_bytes()), path.read_text(encoding="utf-8")
        if not text.startswith("---\n") or any(flaw.kind == "unquotedLink" for flaw in note.flaws):
            continue
        handler = frontmatter.YAMLHandler()
        try:
            theirs = handler.load(handler.split(text)[0], Loader=yaml.BaseLoader)
        except yaml.YAMLError:
            assert [flaw.kind for flaw in note.flaws] == ["unreadable"], path
        else:
            assert present({key: node.data() for key, node in note.frontmatter.items()}) == present(theirs), (
                path
            )
            compared += 1
    assert compared > 200


@settings(max_examples=500)
@given(only(*(piece for piece in MARKDOWN if piece not in ("\r", "\0"))))
def test_masking_keeps_every_offset_and_its_shortcut_changes_nothing(text):
    masked = mask.mask(text)
    for result in (masked, mask.mask_value(text)):
        assert all(
            kept == char or (kept == mask.BLANK and char != "\n")
            for char, kept in zip(text, result, strict=True)
        )
    with mock.patch.object(mask, "_may_hold_code", return_value=True):
        assert mask.mask(text) == masked


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            ["a `b\nc` d", "```\na\n\nb\n\nc\n```", "    a", "- a\n\n    b", "<!--\n\n`a`\n\n-->", "a ` b"]
        ),
        min_size=10,
        max_size=40,
    )
)
def test_a_long_note_is_masked_alike_in_pieces(parts):
    text = "\n\n".join(f"{part}\n\ntext" for part in parts)
    whole = mask.mask(text)
    with mock.patch.object(mask, "_PIECE", 40):
        assert mask.mask(text) == whole
