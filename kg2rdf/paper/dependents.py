"""`impact`: all that depends on a block, and by which relation."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.errors import choose
from kg2rdf.base.jsonform import json_object
from kg2rdf.base.paths import PathLike
from kg2rdf.paper.heuristics import PaperQueries
from kg2rdf.paper.lean import with_lean
from kg2rdf.paper.model import Problem
from kg2rdf.paper.reading import open_folder, read_sources
from kg2rdf.paper.thresholds import Thresholds

_RELATIONS = ("editorial", "formal")


@dataclass(frozen=True)
class Dependent:
    label: str
    kind: str
    relation: str
    """editorial or formal if that relation alone leads here, both if each does, mixed if it takes the two."""
    distance: int
    via: str
    """The block that it depends on directly, on a shortest way."""
    chapter: str
    path: str
    line: int


@dataclass(frozen=True)
class Impact:
    label: str
    impacted: tuple[Dependent, ...]
    formal_edges: int
    """How many the paper has. With none, the answer says nothing about Lean."""
    problems: tuple[Problem, ...]

    def to_json(self) -> dict[str, Any]:
        return json_object(self)


def _reach(
    start: str, dependents: Mapping[str, Sequence[tuple[str, str]]], relations: Collection[str]
) -> dict[str, tuple[int, str]]:
    found, queue = {start: (0, start)}, [start]
    for key in queue:
        for other, relation in dependents.get(key, ()):
            if relation in relations and other not in found:
                found[other] = found[key][0] + 1, key
                queue.append(other)
    del found[start]
    return found


def impact(
    folder: PathLike,
    label: str,
    *,
    kind: str | None = None,
    formal: PathLike | None = None,
    root: PathLike | None = None,
    engine: str | None = None,
) -> Impact:
    """The blocks that depend on `label`, nearest first. `kind` keeps to editorial or to formal edges."""
    relations = _RELATIONS if kind is None else (choose("kind", kind, _RELATIONS),)
    sources, settings = open_folder(folder, root=root, engine=engine)
    paper = with_lean(read_sources(sources), formal)
    start = paper.find_block(label).key
    dependents: dict[str, list[tuple[str, str]]] = {}
    queries = PaperQueries(paper, Thresholds(), settings.engine)
    for block, relation, depends_on in queries.rows("dependencies"):
        dependents.setdefault(depends_on, []).append((block, relation))
    alone = {relation: _reach(start, dependents, (relation,)) for relation in relations}
    impacted = []
    for key, (distance, via) in _reach(start, dependents, relations).items():
        leading = [relation for relation in relations if key in alone[relation]]
        relation = leading[0] if len(leading) == 1 else "both" if leading else "mixed"
        found, chapter = paper.blocks[key], paper.chapter_of[key].key
        impacted.append(Dependent(key, found.kind, relation, distance, via, chapter, found.path, found.line))
    impacted.sort(key=lambda item: (item.distance, paper.position[item.label]))
    return Impact(start, tuple(impacted), len(paper.formal), paper.problems)
