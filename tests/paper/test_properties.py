"""Any proposal, on any book in any style, does exactly what it says and nothing more."""

import itertools
import json
import re
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import paper
from kg2rdf.base.text import decode
from kg2rdf.paper.model import MAP_PATH
from kg2rdf.paper.ordering import dependency_orders
from tests.paper.books import (
    Style,
    layout,
    measured,
    names_in,
    snapshot,
    write_blueprint,
    write_folio,
    write_markdown,
)
from tests.support import write_files

SMALL = {"max_section_blocks": 5, "min_section_blocks": 2, "move_dependents": 2}
styles = st.builds(
    Style,
    quote=st.sampled_from("\"'"),
    one_line=st.booleans(),
    trailing_comma=st.booleans(),
    wrapper=st.sampled_from(["section", "Object.freeze"]),
    comments=st.booleans(),
    subsections=st.booleans(),
    eol=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)


@st.composite
def books(draw):
    sizes = draw(
        st.lists(st.lists(st.sampled_from([1, 1, 3, 7, 0]), min_size=2, max_size=3), min_size=1, max_size=2)
    )
    names = (f"b{number}x" for number in itertools.count())
    chapters = [[list(itertools.islice(names, size)) for size in sections] for sections in sizes]
    chapters[0][0].append(next(names))
    listed, random = names_in(chapters), draw(st.randoms(use_true_random=True))
    uses = {name: random.choices(listed, k=random.randrange(3)) for name in listed}
    return (
        chapters,
        uses,
        {name: random.choice(["lemma", "lemma", "lemma", "remark", "prose"]) for name in listed},
    )


def _without(text, names):
    """The words and signs of a manifest, less these entries and what goes along with them."""
    for name in names:
        text = re.sub(rf"""["']{name}["']|- \[\[{name}\]\]|(// )?about {name}""", "", text)
    return re.findall(r"\w+|[^\s,]", text)


def _lines_naming_none(text, names):
    return [line.replace(",", "") for line in text.splitlines() if not any(name in line for name in names)]


def _check_bytes(old, new, proposal, style):
    moved = dict(proposal.files)
    assert set(new) == {moved.get(path, path) for path in old} | {MAP_PATH}
    edited = {path for path in old if old[path] != new[moved.get(path, path)]}
    assert edited <= {"book.md", *(f"{chapter}/{chapter}.ts" for chapter in proposal.chapters)}
    for path in edited:
        before, after = decode(old[path]), decode(new[path])
        assert before[1:] == after[1:]
        assert set(re.findall(r"\r\n|\r|\n", after.text)) == {style.eol}
        if proposal.moves:
            assert _without(before.text, proposal.blocks) == _without(after.text, proposal.blocks)
            if not style.one_line or path == "book.md":
                names = proposal.blocks
                assert _lines_naming_none(before.text, names) == _lines_naming_none(after.text, names)
        else:
            pieces = [
                re.findall(r"b\d+x|Part é\d|/\* é \*/|about|Sub|Héading", text)
                for text in (before.text, after.text)
            ]
            headings = Counter([proposal.titles[-1]] if proposal.kind == "split" else [])
            assert not Counter(pieces[0]) - Counter(pieces[1])
            assert not Counter(pieces[1]) - Counter(pieces[0]) - headings


@pytest.mark.parametrize("write", [write_folio, write_markdown])
def test_every_proposal_does_what_it_predicts(write):
    kinds_seen = Counter()

    @settings(max_examples=25)
    @given(books(), styles)
    def holds(book, style):
        chapters, uses, kinds = book
        with tempfile.TemporaryDirectory() as scratch:
            old = snapshot(write(Path(scratch, "old"), chapters, uses, kinds, style))
            analysis = paper.analyze(Path(scratch, "old"), proposals=True, thresholds=SMALL)
            assert not analysis.problems
            energy, forward = measured(names_in(chapters), uses)
            for proposal in analysis.proposals:
                folder = write_files(Path(scratch, proposal.id), old)
                paper.apply(folder, [proposal])
                result = paper.analyze(folder, thresholds=SMALL)
                order, after = names_in(layout(result)), proposal.after
                assert sorted(order) == sorted(names_in(chapters))
                assert measured(order, uses) == (after.energy, after.forward_references)
                assert measured(order, uses) == (result.summary.energy, result.summary.forward_references)
                assert after.energy <= energy and after.forward_references <= forward
                assert after.sparse_sections == sum(finding.heuristic == "H4" for finding in result.findings)
                _check_bytes(old, snapshot(folder), proposal, style)
                kinds_seen.update([proposal.kind, *["across chapters"] * bool(proposal.files)])

    holds()
    assert set(kinds_seen) == {"split", "merge", "move", "reverse", "reorder", "across chapters"}


@settings(max_examples=20)
@given(books(), styles)
def test_all_proposals_at_once_end_as_reported(book, style):
    with tempfile.TemporaryDirectory() as scratch:
        for write in (write_folio, write_markdown):
            folder = write(Path(scratch, write.__name__), *book, style)
            applied = paper.apply(folder, paper.analyze(folder, proposals=True, thresholds=SMALL).proposals)
            result = paper.analyze(folder)
            order = names_in(layout(result))
            assert not result.problems and sorted(order) == sorted(names_in(book[0]))
            assert measured(order, book[1]) == (applied.after.energy, applied.after.forward_references)


@settings(max_examples=20)
@given(books())
def test_latex_edits_made_by_hand_give_the_prediction(book):
    chapters, uses, _ = book
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_blueprint(Path(scratch), chapters, uses)
        for proposal in paper.analyze(folder, proposals=True, thresholds=SMALL).proposals:
            order = names_in(chapters)
            for block, side, anchor in proposal.moves:
                order.remove(block)
                order.insert(order.index(anchor) + (side == "after"), block)
            assert measured(order, uses) == (proposal.after.energy, proposal.after.forward_references)


@settings(max_examples=20)
@given(books(), st.randoms(use_true_random=True))
def test_formal_edges_change_impact_and_never_a_heuristic(book, random):
    chapters, uses, kinds = book
    names = names_in(chapters)
    formal = {name: random.choices(names, k=2) for name in names}
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_folio(Path(scratch), chapters, uses, kinds)
        plain = paper.analyze(folder, proposals=True, thresholds=SMALL)
        decls = {name: {"type_deps": used[:1], "value_deps": used[1:]} for name, used in formal.items()}
        write_files(folder, {"docs/audits/lean-atlas-deps.json": json.dumps({"decls": decls})})
        joined = paper.analyze(folder, proposals=True, thresholds=SMALL)
        assert (joined.summary, joined.findings, joined.proposals) == (
            plain.summary,
            plain.findings,
            plain.proposals,
        )
        for kind, relations in (("editorial", [uses]), ("formal", [formal]), (None, [uses, formal])):
            reached = {names[0]}
            for _ in names:
                reached |= {name for edges in relations for name in names if reached & set(edges[name])}
            assert {item.label for item in paper.impact(folder, names[0], kind=kind).impacted} == reached - {
                names[0]
            }


@settings(max_examples=80)
@given(
    st.permutations(range(6)),
    st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=3, max_size=9),
)
def test_reorder_takes_the_fewest_moves(hidden, pairs):
    needs = [(hidden[a], hidden[b]) for a, b in pairs if a > b]

    def in_order(order):
        return all(order.index(target) < order.index(source) for source, target in needs)

    def moves_to(order):
        rises = []
        for index, item in enumerate(order):
            rises.append(1 + max((rises[i] for i in range(index) if order[i] < item), default=0))
        return 6 - max(rises)

    fewest = min(map(moves_to, filter(in_order, itertools.permutations(range(6)))))
    for order, moved in dependency_orders(6, needs):
        staying = [item for item in order if item not in moved]
        assert in_order(order) and len(moved) == fewest and staying == sorted(staying)


@settings(max_examples=60)
@given(st.sampled_from([write_folio, write_markdown, write_blueprint]), st.randoms(use_true_random=True))
def test_a_damaged_file_is_reported_or_read_and_never_a_crash(write, random):
    with tempfile.TemporaryDirectory() as scratch:
        folder = write(Path(scratch), [[["a", "b"], ["c"]], [["d"]]], {"a": ["b", "d"]})
        path, data = random.choice([item for item in sorted(snapshot(folder).items()) if item[0][0] == "c"])
        at = random.randrange(len(data))
        junk = random.choice([b"", b"{", b"}", b"\\", b"'", b"\xff", b"[", b"\n\n", b"\0", b"...", b"%"])
        write_files(folder, {path: data[:at] + junk + data[at + random.randrange(9) :]})
        result = paper.analyze(folder, proposals=True)
        assert result.summary.blocks >= 1
        assert all(problem.line >= 1 and (folder / problem.path).exists() for problem in result.problems)
