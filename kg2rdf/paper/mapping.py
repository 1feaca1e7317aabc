"""A paper as RDF, in the vocabulary of ontology/paper.ttl."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.files import shipped
from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE, RDFS, VOCABULARY, XSD, A, literal, segment
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.rdffile import read_rdf
from kg2rdf.paper.lean import with_lean
from kg2rdf.paper.model import Block, Chapter, Paper, Section
from kg2rdf.paper.ordering import cycles
from kg2rdf.paper.reading import open_folder, read_sources
from kg2rdf.paper.table_size import largest_table

PAPER = "urn:kg2rdf:paper#"
_REFERENCES = "<http://purl.org/dc/terms/references>"


def iri(thing: Block | Section | Chapter, base: str = DEFAULT_BASE) -> str:
    return f"{base}{type(thing).__name__.lower()}:{segment(thing.key)}"


class _Term(str):
    """A term that is already in N-Triples syntax."""


def _describe(subject: str, thing: Any, name: str | None, **values: object) -> Iterator[str]:
    """Triples about a part of the model: its class, its name, where it is written, and `values`.

    A list gives a triple for each item, and None gives none.
    """
    yield f"{subject} {A} <{PAPER}{type(thing).__name__}> .\n"
    if name is not None:
        yield f"{subject} <{RDFS}label> {literal(name)} .\n"
    if not isinstance(thing, Paper):
        values |= {"path": thing.path, "line": thing.line}
    for predicate, given in values.items():
        for value in given if isinstance(given, list | tuple) else () if given is None else (given,):
            if isinstance(value, int):
                value = _Term(f'"{value}"^^<{XSD}integer>')
            yield f"{subject} <{PAPER}{predicate}> {value if isinstance(value, _Term) else literal(str(value))} .\n"


def triples(paper: Paper, base: str = DEFAULT_BASE) -> Iterator[str]:
    """N-Triples lines. The same paper gives the same ones."""
    whole = _Term(f"<{base}paper:{segment(paper.title)}>")
    chapters = {chapter.key: _Term(f"<{iri(chapter, base)}>") for chapter in paper.chapters}
    sections = {section.key: _Term(f"<{iri(section, base)}>") for section in paper.sections()}
    blocks = {key: _Term(f"<{iri(block, base)}>") for key, block in paper.blocks.items()}
    on_cycle = cycles([(paper.position[edge.source], paper.position[edge.target]) for edge in paper.edges])
    yield from _describe(whole, paper, paper.title, format=paper.format)
    for place, chapter in enumerate(paper.chapters, 1):
        yield from _describe(
            chapters[chapter.key], chapter, chapter.title, paper=whole, position=place, number=chapter.number
        )
    for place, section in enumerate(paper.sections(), 1):
        first, chapter = section.blocks[0], paper.chapter_of[section.blocks[0]]
        where = {"sectionOf": chapters[chapter.key], "position": place, "opensWith": blocks[first]}
        yield from _describe(sections[section.key], section, section.title, label=section.label, **where)
    for place, (key, block) in enumerate(paper.blocks.items()):
        yield f"{blocks[key]} {A} <{PAPER}{block.kind.capitalize()}> .\n"
        yield from _describe(
            blocks[key],
            block,
            key,
            label=block.labels,
            title=block.title or None,
            section=sections[paper.section_of[key].key],
            chapter=chapters[paper.chapter_of[key].key],
            position=place + 1,
            lean=block.lean,
            status=block.status,
            cycle=on_cycle.get(place),
            tableRows=largest_table(block.text) or None,
        )
    for edge in paper.edges:
        need = f"<{base}need:{segment(edge.source)}/{segment(edge.target)}>"
        source, target, reader = blocks[edge.source], blocks[edge.target], blocks[edge.judged_from]
        yield f"{source} <{PAPER}needs> {target} .\n"
        yield from _describe(
            need, edge, None, source=source, target=target, judgedFrom=reader, relation=edge.relation
        )
    for name, pairs in (("foreshadows", paper.foreshadows), ("invokes", paper.formal)):
        yield from (f"{blocks[one]} <{PAPER}{name}> {blocks[other]} .\n" for one, other in pairs)
    for reference in paper.other_papers:
        other = f"<{base}reference:{segment(reference.target)}>"
        yield f"{blocks[reference.block]} {_REFERENCES} {other} .\n"
        yield f"{other} <{RDFS}label> {literal(reference.target)} .\n"
    for number, problem in enumerate(paper.problems, 1):
        about = {"problemKind": problem.kind, "aboutLabel": problem.label}
        yield from _describe(f"<{base}problem:{number}>", problem, problem.message, paper=whole, **about)


def to_dataset(paper: Paper, engine: str = "fast", base: str = DEFAULT_BASE) -> Dataset:
    dataset = new_dataset(engine, base)
    dataset.prefixes["paper"] = PAPER
    dataset.add(read_rdf(shipped("ontology", "paper.ttl"), "paper vocabulary", "paper"), VOCABULARY)
    dataset.load("".join(triples(paper, base)), ASSERTED)
    return dataset


def paper_dataset(folder: Path, *, engine: str = "fast", base: str = DEFAULT_BASE) -> Dataset:
    """The paper in `folder`, with the nearest formal edges. Faults in its sources become notices."""
    paper = with_lean(read_sources(open_folder(folder)[0]))
    for problem in paper.problems:
        progress.notice(str(problem))
    return to_dataset(paper, engine, base)
