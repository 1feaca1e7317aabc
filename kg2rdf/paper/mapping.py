"""A paper as RDF, in the vocabulary of ontology/paper.ttl."""

import functools
from collections.abc import Iterator
from pathlib import Path

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.files import shipped
from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE, RDFS, VOCABULARY, XSD, A, literal, segment
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.rdffile import read_rdf
from kg2rdf.paper.cycles import cycles
from kg2rdf.paper.model import Block, Chapter, Edge, Paper, Problem, Section
from kg2rdf.paper.reading import open_folder, read_sources, with_lean
from kg2rdf.paper.table_size import largest_table

PAPER = "urn:kg2rdf:paper#"


def iri(thing: Block | Section | Chapter, base: str = DEFAULT_BASE) -> str:
    return f"{base}{type(thing).__name__.lower()}:{segment(thing.key)}"


class _Term(str):
    """A term that is already in N-Triples syntax."""


def _describe(subject: str, kinds: str, name: str | None, **values: object) -> Iterator[str]:
    """Triples about one subject. A list gives a triple for each item, and None gives none."""
    for kind in kinds.split():
        yield f"{subject} {A} <{PAPER}{kind}> .\n"
    if name is not None:
        yield f"{subject} <{RDFS}label> {literal(name)} .\n"
    for predicate, given in values.items():
        for value in given if isinstance(given, list | tuple) else () if given is None else (given,):
            if isinstance(value, int):
                value = _Term(f'"{value}"^^<{XSD}integer>')
            yield f"{subject} <{PAPER}{predicate}> {value if isinstance(value, _Term) else literal(str(value))} .\n"


def _place(thing: Block | Section | Chapter | Edge | Problem) -> dict[str, object]:
    return {"path": thing.path, "line": thing.line}


def triples(paper: Paper, base: str = DEFAULT_BASE) -> Iterator[str]:
    """N-Triples lines. The same paper gives the same ones."""
    whole = _Term(f"<{base}paper:{segment(paper.title)}>")
    blocks = {key: _Term(f"<{iri(block, base)}>") for key, block in paper.blocks.items()}
    on_cycle = cycles([(paper.position[edge.source], paper.position[edge.target]) for edge in paper.edges])
    yield from _describe(whole, "Paper", paper.title, format=paper.format)
    sections = 0
    for place, chapter in enumerate(paper.chapters, 1):
        in_chapter = _Term(f"<{iri(chapter, base)}>")
        where = _place(chapter)
        yield from _describe(
            in_chapter, "Chapter", chapter.title, paper=whole, position=place, number=chapter.number, **where
        )
        for section in chapter.sections:
            if not section.blocks:
                continue
            sections += 1
            in_section = _Term(f"<{iri(section, base)}>")
            yield from _describe(
                in_section,
                "Section",
                section.title,
                label=section.label,
                sectionOf=in_chapter,
                position=sections,
                opensWith=blocks[section.blocks[0]],
                **_place(section),
            )
            for key in section.blocks:
                block = paper.blocks[key]
                yield from _describe(
                    blocks[key],
                    f"Block {block.kind.capitalize()}",
                    key,
                    label=block.labels,
                    title=block.title or None,
                    section=in_section,
                    chapter=in_chapter,
                    position=paper.position[key] + 1,
                    **_place(block),
                    lean=block.lean,
                    status=block.status,
                    cycle=on_cycle.get(paper.position[key]),
                    tableRows=largest_table(block.text) or None,
                )
    for edge in paper.edges:
        source, target = blocks[edge.source], blocks[edge.target]
        yield f"{source} <{PAPER}needs> {target} .\n"
        yield from _describe(
            f"<{base}need:{segment(edge.source)}/{segment(edge.target)}>",
            "Edge",
            None,
            source=source,
            target=target,
            judgedFrom=blocks[edge.judged_from],
            relation=edge.relation,
            **_place(edge),
        )
    for name, pairs in (("foreshadows", paper.foreshadows), ("invokes", paper.formal)):
        yield from (f"{blocks[one]} <{PAPER}{name}> {blocks[other]} .\n" for one, other in pairs)
    for number, problem in enumerate(paper.problems, 1):
        about = {"problemKind": problem.kind, "aboutLabel": problem.label, **_place(problem)}
        yield from _describe(f"<{base}problem:{number}>", "Problem", problem.message, paper=whole, **about)


@functools.cache
def _vocabulary() -> bytes:
    found = read_rdf(shipped("ontology", "paper.ttl"), "paper vocabulary", "paper")
    return ox.serialize(found, format=ox.RdfFormat.N_TRIPLES) or b""


def to_dataset(paper: Paper, engine: str = "fast", base: str = DEFAULT_BASE) -> Dataset:
    dataset = new_dataset(engine, base)
    dataset.prefixes["paper"] = PAPER
    dataset.load(_vocabulary(), VOCABULARY)
    dataset.load("".join(triples(paper, base)), ASSERTED)
    return dataset


def paper_dataset(folder: Path, *, engine: str = "fast", base: str = DEFAULT_BASE) -> Dataset:
    """The paper in `folder`, with the nearest formal edges. Faults in its sources become notices."""
    paper = with_lean(read_sources(open_folder(folder)[0]))
    for problem in paper.problems:
        progress.notice(str(problem))
    return to_dataset(paper, engine, base)
