"""Runs the conflict checks, and gives each row its notes, its wording and the written edges behind it."""

import functools
import keyword
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import pyoxigraph as ox

from kg2rdf.analysis.advice import SETTLEMENTS, Adviser
from kg2rdf.analysis.checks import Check, checks
from kg2rdf.analysis.computed import QueryRun
from kg2rdf.analysis.evidence import EdgeTracer
from kg2rdf.analysis.notegraph import NoteGraph
from kg2rdf.analysis.own_checks import OwnCheck
from kg2rdf.analysis.report import NOT_IN_JSON, Report
from kg2rdf.analysis.steps import Option, StepWriter, Written
from kg2rdf.analysis.succession import Abridged, Successions
from kg2rdf.base.terms import KG, REL, Triple, edge_iri, edge_name, prefixed
from kg2rdf.base.text import shorten
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.ontology.model import canonical_edge

if TYPE_CHECKING:
    from kg2rdf.session.explaining import Proofs

_SUCCESSOR = f"{KG}successor"

Row = dict[str, Any]


class Involved(Report):
    id: str
    """Its kg.id, or its name if it has none."""
    title: str
    path: str | None
    """None for a missing note."""


class TextSpan(NamedTuple):
    text: str
    kind: str = "text"
    """text, note, edge, polarity or quote, which each front end shows in its own way."""
    path: str | None = None


class Wording(NamedTuple):
    lines: tuple[tuple[TextSpan, ...], ...]
    """What is in conflict, and then any lines that show it."""
    example: tuple[str, ...]
    """The arguments of the command that `@example` gives."""
    advice: tuple[Option, ...] = ()
    """The ways to settle it. The conflict has them as `advice` too, unless that is a variable of its check."""


@functools.cache
def _with_fields(base: type, names: tuple[str, ...]) -> type:
    added = (name for name in names if name not in vars(base).get("__annotations__", ()))
    fields = dict.fromkeys(added, Any)
    return type(base.__name__, (base,), {"__annotations__": fields, "__module__": __name__})


class _FieldsFromChecks(Report):
    """A result whose fields are named by the checks' files."""

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        names = tuple(name + "_" * keyword.iskeyword(name) for name in values)
        return _with_fields(cls, names)(*values.values())  # type: ignore[no-any-return,arg-type]

    def __reduce__(self) -> tuple[Any, ...]:  # pickle cannot find a made class by its name
        return type(self).__mro__[1].of, (vars(self),)  # type: ignore[attr-defined]

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class Conflict(_FieldsFromChecks):
    notes: tuple[Involved, ...]
    evidence: tuple[Written, ...]
    wording: Wording = field(repr=False, metadata=NOT_IN_JSON)


class CheckResult(tuple[Conflict, ...]):
    """One check's conflicts. They carry it, since each vault has checks of its own."""

    check: Check
    notices: tuple[str, ...] = ()
    """What looks like a slip in it."""

    @classmethod
    def of(cls, check: Check, conflicts: Iterable[Conflict], notices: tuple[str, ...] = ()) -> Self:
        result = cls(conflicts)
        result.check, result.notices = check, notices
        return result


class Conflicts(_FieldsFromChecks):
    """A tuple of conflicts for each check."""

    def __len__(self) -> int:
        return sum(map(len, vars(self).values()))

    def by_check(self) -> list[tuple[Check, tuple[Conflict, ...]]]:
        shipped = {check.key: check for check in checks()}
        return [
            (items.check if isinstance(items, CheckResult) else shipped[key.rstrip("_")], items)
            for key, items in vars(self).items()
        ]


class _Explained(NamedTuple):
    """A row, with what `@explain` has added to it."""

    row: Row
    notes: Sequence[str] = ()
    evidence: Sequence[Triple] = ()
    lines: Sequence[Sequence[TextSpan]] = ()
    proved: Sequence[Written] = ()


class _Reporter:
    def __init__(self, graph: NoteGraph, within: Callable[[str], bool]):
        self.graph, self.snapshot = graph, graph.vault
        self._edges_from: dict[str, list[tuple[Any, ...]]] = {}
        self.successors: dict[str, str] = dict(graph.rows("graph/successors"))
        self.successions = Successions(self.successors, lambda iri: within(self.note(iri).path or ""))
        self.steps = StepWriter(self.snapshot)

    @functools.cached_property
    def tracer(self) -> EdgeTracer:
        pointers = ((note, _SUCCESSOR, successor) for note, successor in self.successors.items())
        return EdgeTracer(self.snapshot.model.rules, [*self.graph.typed_edges, *pointers])

    @functools.cached_property
    def adviser(self) -> Adviser:
        return Adviser(self.graph, self.tracer, self.successors, self.places, self.steps)

    def is_note(self, value: object) -> bool:
        """A missing note and an attachment count, since an edge can lead to them."""
        iris = self.snapshot.iris
        absent = iris.missing(""), iris.attachment("")
        return isinstance(value, str) and bool(iris.path(value) or value.startswith(absent))

    def note(self, iri: str) -> Involved:
        names = self.snapshot.names
        if path := self.snapshot.iris.path(iri):
            return Involved(names.notes[path].id or name_of(path), names.title(path), path)
        name = self.graph.missing.get(iri) or name_of(iri)
        return Involved(name, name, None)

    def word(self, value: object) -> TextSpan:
        text = "" if value is None else str(value)
        if self.is_note(text):
            return TextSpan((note := self.note(text)).title, "note", note.path)
        return TextSpan(edge_name(text), "edge") if text.startswith(REL) else TextSpan(text)

    def plain(self, value: Any) -> Any:
        """As JSON has it: a note by its id, and an edge type by its name."""
        if isinstance(value, list):
            return tuple(map(self.plain, value))
        if self.is_note(value):
            return self.note(value).id
        return self.word(value).text if isinstance(value, str) else value

    def _lines(self, source: str, edge: str, target: str) -> list[int]:
        if source not in self._edges_from:
            self._edges_from[source] = self.graph.rows("graph/edges-from", {"note": ox.NamedNode(source)})
        return sorted({row[3] for row in self._edges_from[source] if row[1:3] == (edge, target)})

    def places(self, triple: Triple) -> list[Written]:
        """One for each line that writes this edge."""
        return [self.written(*triple, line) for line in self._lines(*triple)] or [self.written(*triple)]

    def written(self, source: str, edge: str, target: str, line: int | None = None) -> Written:
        if line is None:
            line = min(self._lines(source, edge, target), default=None)
        name, start = "deprecated_by" if edge == _SUCCESSOR else edge_name(edge), self.note(source)
        return Written(start.title, name, self.note(target).title, start.path, line)

    @functools.cached_property
    def _proofs(self) -> "Proofs":
        from kg2rdf.session.explaining import Proofs

        return Proofs(self.snapshot, with_data=False)

    def proved(self, source: str, edge: str, target: str) -> list[Written]:
        """What is written in the proof that `explain` gives, for an edge that no chain of written ones gives."""
        if not (self.snapshot.rules.has_more_than_paths() and self.is_note(target)):
            return []
        reasons = self._proofs.explain((f"<{source}>", f"<{edge}>", f"<{target}>")).reasons
        return [Written(r.source, r.edge, r.target, r.path, r.line) for r in reasons if r.rule == "asserted"]

    def mechanisms(self, row: Row) -> _Explained:
        """What each of two mechanisms claims."""
        lines = []
        for side in ("left", "right"):
            polarity = row[f"{side}_polarity"]
            cause, effect = self.graph.mechanisms[row[side], polarity]
            row |= {f"{side}_cause": cause, f"{side}_effect": effect}
            place = TextSpan(f"{self.note(row[side]).path}:")
            lines.append(
                [place, TextSpan(cause, "quote"), TextSpan(polarity, "polarity"), TextSpan(effect, "quote")]
            )
        causes, effects = row["cause_similarity"], row["effect_similarity"]
        lines.append([TextSpan(f"The causes are {causes:.0%} alike, and the effects {effects:.0%}.")])
        return _Explained(row, lines=lines)

    def contradiction(self, row: Row) -> _Explained:
        """The pair in the direction written, and the edges both ways."""
        source, edge, target = row["source"], edge_iri("contradicts"), row["target"]
        backwards = [(edge_iri("contradicted_by"), True)]
        behind = self.tracer.behind(source, edge, target, backwards)
        start, name, end = behind[0] if len(behind) == 1 else (source, edge, target)
        behind += self.tracer.behind(target, edge, source, backwards)
        proved = [] if behind else self.proved(source, edge, target) or self.proved(target, edge, source)
        row = {"source": start, "target": end, "edge": name}
        return _Explained(row, evidence=list(dict.fromkeys(behind)), proved=proved)

    def _joined(self, iris: Sequence[str], between: TextSpan) -> list[TextSpan]:
        return [word for iri in iris for word in (between, self.word(iri))][1:]

    def succession(self, row: Row) -> _Explained:
        """The deprecated_by pointers in their order: from ?from to ?head, or from ?note round to itself."""
        first, last = (row["from"], row["head"]) if "head" in row else (row["note"], row["note"])
        if abridged := self.successions.abridged(first, last):
            return self._long_succession(abridged)
        iris = [first, *(reached for reached, _ in self.tracer.chain(first, [(_SUCCESSOR, False)], last))]
        pointers = ([TextSpan(f"{a.path}: deprecated_by {b.id}")] for a, b in pairwise(map(self.note, iris)))
        lines = [self._joined(iris, TextSpan("→")), *pointers]
        if first == last:
            return _Explained({"cycle": iris}, iris[:-1], lines=lines)
        return _Explained({"from": first, "hops": iris, "head": last}, iris, lines=lines)

    def _long_succession(self, chain: Abridged) -> _Explained:
        first, successor, head = chain.hops
        way = self._joined([first, successor, f"({chain.omitted:,} more notes)", head], TextSpan("→"))
        pointer = TextSpan(f"{self.note(first).path}: deprecated_by {self.note(successor).id}")
        row = {"from": first, "hops": chain.hops, "head": head, "hops_omitted": chain.omitted}
        return _Explained(row, chain.involved, lines=[way, [pointer]])

    def cycle(self, row: Row) -> _Explained:
        """A shortest way from ?note back to itself, along ?edge."""
        note, edge = row["note"], row["edge"]
        steps = self.tracer.chain(note, self.snapshot.model.rules.feeders(edge), note)
        iris, proved = [note, *(reached for reached, _ in steps[:-1]), note], []
        if not steps:
            iris = self._proofs.cycle(note, edge) or iris
            proved = [written for a, b in pairwise(iris) for written in self.proved(a, edge, b)]
        lines, evidence = [self._joined(iris, self.word(edge))], [triple for _, triple in steps]
        return _Explained({"edge": edge, "cycle": iris}, iris[:-1], evidence, lines, proved)

    def _holders(self, row: Row) -> list[Involved]:
        """The notes in which a row's edges, mentions and nested values are written."""
        iris = self.snapshot.iris
        paths = (iris.owner(value) for value in row.values() if isinstance(value, str))
        return [self.note(iris.of(path)) for path in paths if path]

    def _labelled(self, row: Row) -> list[TextSpan]:
        """A row that has no `@claim`. Notes and edge types read as a sentence, and other values need their names."""
        words = []
        for name, value in ((name, value) for name, value in row.items() if value is not None):
            word = self.word(value)
            if word.kind == "text":
                text = str(value).lower() if isinstance(value, bool) else word.text
                is_term = text.startswith(("urn:kg2rdf:", "http://www.w3.org/"))
                word = TextSpan(
                    f"{name}: {prefixed(text, self.snapshot.prefixes) if is_term else shorten(text)}"
                )
            words.append(word)
        return words or [TextSpan("The query gives a row with no values.")]

    def _advice(
        self, check: Check, row: Row, evidence: Sequence[Written], example: Sequence[str]
    ) -> tuple[Option, ...]:
        options = [Option("For example", (self.steps.command(*example),))] if example else []
        if not (name := check.text("settle")):
            return tuple(options)
        try:
            return (*SETTLEMENTS[name](self.adviser, row, evidence), *options)
        except (LookupError, TypeError):
            raise check.error(
                f"@settle {name} needs the variables, @explain and @evidence of the shipped check. "
                "Put them back, or take that line out."
            ) from None

    def conflict(self, check: Check, found: _Explained) -> Conflict:
        row = found.row

        def filled(directive: str) -> list[list[Any]]:
            """The words of each such line of the header, with each ?variable's value in its place."""
            lines = check.words(directive)
            if absent := {w for line in lines for w in line if w[0] == "?" and w[1:] not in row}:
                raise check.error(f"@{directive} names {min(absent)}, which the query does not select.")
            return [[row[w[1:]] if w[0] == "?" else w for w in line] for line in lines]

        evidence = [*(self.written(*triple) for triple in found.evidence), *dict.fromkeys(found.proved)]
        for words in filled("evidence"):
            if None in words[:3]:  # from an OPTIONAL that did not match
                continue
            if len(words) not in (3, 4) or not self.is_note(words[0]):
                raise check.error("@evidence takes a note, an edge type and a target, and perhaps a line.")
            source, edge, target, *line = words
            if not str(edge).startswith(REL):
                name = str(edge).removeprefix("rel:")
                edge = edge_iri(canonical_edge(self.snapshot.model.ontology.canonical, name) or name)
            triples = [(source, edge, target)] if line else self.tracer.behind(source, edge, target)
            evidence += [self.written(*triple, *line) for triple in triples] or self.proved(
                source, edge, target
            )
        lines = [*(map(self.word, line) for line in filled("claim")), *found.lines]
        spans = (word for line in filled("example") for word in map(self.word, line))
        example = tuple(self.steps.name(word.path) if word.path else word.text for word in spans)
        advice = self._advice(check, row, evidence, example)
        bare = self._labelled(row) if isinstance(check, OwnCheck) else map(self.word, row.values())
        wording = Wording(tuple(map(tuple, lines or [bare])), example, advice)
        fields = {line[0]: line[1] if len(line) == 2 else line[1:] for line in filled("field") if line} or row
        notes = tuple(map(self.note, found.notes or filter(self.is_note, row.values())))
        if isinstance(check, OwnCheck):
            notes = tuple(dict.fromkeys(notes or self._holders(row)))
        values = {"notes": notes, "evidence": tuple(evidence), "wording": wording}
        _require_names(check, fields, values)
        values |= {name: self.plain(value) for name, value in fields.items()}
        is_taken = any(name.rstrip("_") == "advice" for name in fields)
        advises = check.text("settle") or check.text("example")
        return Conflict.of(values | {"advice": advice} if advises and not is_taken else values)


_EXPLANATIONS: dict[str, tuple[str, Callable[[_Reporter, Row], _Explained]]] = {
    "": ("", lambda _, row: _Explained(row)),
    "mechanisms": (
        "left left_polarity right right_polarity cause_similarity effect_similarity",
        _Reporter.mechanisms,
    ),
    "contradiction": ("source target", _Reporter.contradiction),
    "successor_loop": ("note", _Reporter.succession),
    "successor_chain": ("from head", _Reporter.succession),
    "cycle": ("note edge", _Reporter.cycle),
}
"""By the word after `@explain`: the variables that it needs, and what adds to a row what SPARQL cannot."""


def _require_names(check: Check, names: Iterable[str], taken: Iterable[str]) -> None:
    for name in names:
        if name in taken or hasattr(Conflicts, name) or not name.isidentifier():
            raise check.error(f'"{name}" cannot be a key of the report. Give it another name.')


def _own_rows(reporter: _Reporter, check: OwnCheck, rows: Iterable[Row]) -> list[_Explained]:
    needed, explain = _EXPLANATIONS[check.text("explain")]
    try:
        return [explain(reporter, row) for row in rows]
    except (LookupError, TypeError, ValueError, AttributeError):
        wanted = " ".join(f"?{name}" for name in needed.split())
        raise check.error(
            f"@explain {check.text('explain')} needs {wanted} as the shipped check gives them. Take that line out."
        ) from None


def find_conflicts(
    graph: NoteGraph,
    chosen: Iterable[Check],
    within: Callable[[str], bool],
    thresholds: Mapping[str, float],
) -> dict[str, CheckResult]:
    """By each check's key: those that involve a note `within`, or no note at all."""
    reporter, found = _Reporter(graph, within), dict[str, CheckResult]()
    for check in chosen:
        parameters = {item.name for item in check.query.parameters}
        given = {name: value for name, value in thresholds.items() if name in parameters}
        _require_names(check, [check.key], found)
        if (name := check.text("explain")) not in _EXPLANATIONS:
            raise check.error(f"@explain takes one of: {', '.join(filter(None, _EXPLANATIONS))}.")
        if check.text("settle") not in ("", *SETTLEMENTS):
            raise check.error(f"@settle takes one of: {', '.join(SETTLEMENTS)}.")
        notices: tuple[str, ...] = ()
        if isinstance(check, OwnCheck):
            given_rows, notices = check.run(reporter.snapshot, given)
            rows = _own_rows(reporter, check, given_rows)
        else:
            needed, explain = _EXPLANATIONS[name]
            rows = [
                explain(reporter, row) for row in QueryRun(graph, check.query, given).records(needed.split())
            ]
        every = (reporter.conflict(check, row) for row in rows)
        kept = [
            c for c in every if not (paths := [n.path for n in c.notes if n.path]) or any(map(within, paths))
        ]
        if not (isinstance(check, OwnCheck) and check.is_ordered):
            kept.sort(key=lambda item: [note.path or note.id for note in item.notes])
        found[check.key] = CheckResult.of(check, kept, notices)
        for notice in notices:
            reporter.snapshot.tell(notice)
    return found
