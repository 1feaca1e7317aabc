"""Properties of the parts that need no server."""

import random
from types import SimpleNamespace

import yaml
from hypothesis import given
from hypothesis import strategies as st

from tests.lsp.client import edited, offset_of, position_of, types

# isort: split
from kg2rdf.core.mapping import edges
from kg2rdf.core.mapping.notes import KG_PROPERTIES
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import ALIAS_KEYS, OWN_KEYS, TAG_KEYS, Identity
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.lsp.edits import text_edits
from kg2rdf.lsp.expectations import _FORMAT
from kg2rdf.lsp.index import NameIndex
from kg2rdf.lsp.positions import BOM, Lines
from kg2rdf.lsp.slots import Frontmatter
from kg2rdf.session.writer import Change

PIECES = st.sampled_from(
    ["a", "é", "東", "😀", "👩‍💻", "e\u0301", "\t", "\x0c", "\x85", "\u2028", "\n", "\r\n", "\r"]
)


@given(st.lists(PIECES).map("".join), st.sampled_from(["utf-8", "utf-16", "utf-32"]), st.booleans())
def test_positions_are_the_protocols(text, encoding, has_bom):
    lines, written = Lines(text, encoding, has_bom), BOM * has_bom + text
    for offset in (at for at in range(len(text) + 1) if text[max(at - 1, 0) : at + 1] != "\r\n" or not at):
        position = lines.position(offset)
        assert position == position_of(written, offset + has_bom, encoding)
        assert lines.offset(position) == offset_of(written, position, encoding) - has_bom == offset
        assert lines.offset(types.Position(position.line, 10_000)) == lines.line(position.line + 1).end
    assert lines.offset(types.Position(10_000, 0)) == len(text)


def test_the_formats_keys_are_those_that_the_mapping_reads():
    assert set(_FORMAT[()]) == OWN_KEYS - {*TAG_KEYS[1:], *ALIAS_KEYS[1:]}
    assert set(_FORMAT["kg",]) == set(KG_PROPERTIES)
    assert set(_FORMAT["relationships",]) == {
        "type",
        "target",
        "note",
        "evidence",
        *edges._METADATA,
        *edges._BOUNDS,
    }


WORDS = st.text("ab 😀:#'\"[],-", min_size=1, max_size=6).map(lambda text: f"x{text}y")
TREES = st.recursive(
    WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3)
)


def scalars(tree, keys=()):
    if isinstance(tree, str):
        yield keys, False, tree
    for item in tree if isinstance(tree, list) else ():
        yield from scalars(item, keys)
    for key, value in tree.items() if isinstance(tree, dict) else ():
        yield keys, True, key
        yield from scalars(value, (*keys, key))


@given(st.dictionaries(WORDS, TREES, min_size=1, max_size=4), st.sampled_from([False, None]))
def test_slots_are_the_keys_and_values_of_valid_yaml(tree, flow):
    text = yaml.safe_dump(tree, default_flow_style=flow, sort_keys=False, allow_unicode=True, width=10_000)
    slots = Frontmatter(f"---\n{text}---\n").slots
    assert [(slot.keys, slot.is_key, slot.text) for slot in slots] == list(scalars(tree))


@given(
    st.lists(st.sampled_from(["a", "[[B]]", "c:", "it's", '"d"', "é"]), min_size=1),
    st.sampled_from(["", "'", '"']),
)
def test_the_lines_of_a_folded_value_are_slots_of_its_key(words, style):
    value = " ".join(["x", *words])
    folded = yaml.safe_dump(value, default_style=style or None, allow_unicode=True, width=10).removesuffix(
        "...\n"
    )
    *lines, last = Frontmatter(f"---\nkey: {folded}next:\n---\n").slots[1:]
    assert {(slot.keys, slot.is_key, slot.is_closed) for slot in lines} == {(("key",), False, True)}
    assert len(lines) == folded.count("\n") and last.text == "next"
    assert style == '"' or " ".join(slot.text for slot in lines) == value


@given(st.text("a :-#'\"[]{},|\\\n\t\xa0", max_size=40))
def test_slots_of_any_text_are_in_order(text):
    ends = [end for slot in Frontmatter(f"---\n{text}\n---\n").slots for end in slot.span]
    assert ends == sorted(ends)


@given(st.lists(PIECES).map("".join), st.lists(PIECES).map("".join))
def test_a_change_that_has_no_splices_becomes_an_edit(before, after):
    workspace = SimpleNamespace(open={}, encoding="utf-16")
    assert edited(before, text_edits(workspace, Change("a", before.encode(), after.encode()))) == after


def test_an_index_that_follows_revisions_equals_a_new_one():
    chance, notes, dataset = random.Random(18), {}, new_dataset("fast", "urn:x:")
    names, index = Names(notes), NameIndex()
    iris, store = SimpleNamespace(of=lambda path: "urn:x:a"), SimpleNamespace(readable=lambda: dataset)
    snapshot = SimpleNamespace(names=names, iris=iris, store=store)
    index.catch_up(snapshot, None, False)
    words = ["ada", "Adam", "b c", "東京", "京都"]
    for _ in range(200):
        path = f"{chance.choice('xy')}/{chance.choice(words)}.md"
        aliases, kinds = tuple(chance.sample(words, 2)), tuple(chance.sample("pq", chance.randint(0, 2)))
        notes[path] = Identity(None, chance.choice(words), aliases, False, False, None, types=kinds)
        if chance.random() < 0.3:
            del notes[path]
        names.revised.append(path)
        assert index.catch_up(snapshot, set(), False) == {path}
        (fresh := NameIndex()).catch_up(snapshot, None, False)
        for typed in ("", "ad", "c", "京", "x/"):
            assert index.notes(typed, 20, ["p"]) == fresh.notes(typed, 20, ["p"])
        assert set(index.notes("", 20)) == set(notes)
