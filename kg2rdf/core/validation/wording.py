"""Words a validation result as a finding, and finds the line that it is about."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple
from urllib.parse import unquote

import pyoxigraph as ox

from kg2rdf.base import dates
from kg2rdf.base.errors import nearest
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import FIELD, KG, REL, SH, compact, key_of, literal
from kg2rdf.base.text import fold, shorten
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.statements import LABEL, MOST_LISTED, Statement
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import name_of
from kg2rdf.core.ontology.model import Ontology, normalise_edge
from kg2rdf.core.shacl.checks import Result
from kg2rdf.core.shacl.graph import PropertyPath
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.sparql import iris_in
from kg2rdf.core.store.tokens import substitute
from kg2rdf.core.validation.findings import Finding
from kg2rdf.core.validation.link_hints import LinkHints
from kg2rdf.core.validation.rulebook import FIELD_CODES, Rule

# Subject, predicate and object are places 0, 1 and 2.
_BY_LIKENESS = ((0, 1, 2), (1, 2), (0, 1), (0, 2), (2,), (0,))
_KG_BLOCK = f"<{FIELD}kg>"
_OWN_WORDS = frozenset(f"<{KG}{name}>" for name in ("unreadable", "sharedIri", "notJsonLd"))


class Message(NamedTuple):
    text: str
    shown: tuple[str, ...]
    meant: tuple[str, ...]


def _properties_at_fault(rule: Rule, result: Result) -> frozenset[str]:
    return frozenset([result.path]) if result.path else rule.at


class NoteSource:
    """The statements and lines of the note that a result is about."""

    def __init__(self, path: str, statements: Sequence[Statement] = (), lines: Sequence[str] = ()):
        self.path = path
        self.lines = lines
        self._statements = statements
        self._indexes: dict[tuple[int, ...], dict[object, Statement]] = {}

    def _first(self, places: tuple[int, ...], triple: tuple[str, str, str]) -> Statement | None:
        """The first statement that agrees with `triple` in these places."""
        key = itemgetter(*places)
        if places not in self._indexes:
            self._indexes[places] = {key(statement): statement for statement in reversed(self._statements)}
        return self._indexes[places].get(key(triple))

    def locate(self, focus: str, predicates: frozenset[str], value: str) -> int | None:
        """The line of the statement that has most in common with a result."""
        for places in _BY_LIKENESS:
            if 2 not in places or value not in ("", focus):
                found = [self._first(places, (focus, predicate, value)) for predicate in predicates or [""]]
                if lines := [statement[3] for statement in found if statement]:
                    return min(lines)
        return None

    def line_of(self, rule: Rule, result: Result) -> int | None:
        if rule.code == "KG604":  # the value too many may stand far below the first
            lines = (s[3] for s in self._statements if s[0] == result.focus and s[1] in rule.at)
            return max(lines, default=None)
        if _KG_BLOCK in rule.at and (block := self._first((1,), ("", _KG_BLOCK, ""))):  # a key inside it
            return self.locate(block[2], rule.at, "")
        return self.locate(result.focus, _properties_at_fault(rule, result), result.value)

    @cached_property
    def every_line(self) -> dict[tuple[str, str], list[int]]:
        """Those that state each property and value."""
        return grouped(((predicate, value), line) for _, predicate, value, line in self._statements)

    def text(self, line: int | None) -> str:
        return self.lines[line - 1] if line and line <= len(self.lines) else ""

    def label(self, term: str) -> str | None:
        statement = self._first((0, 1), (term, LABEL, ""))
        return statement and lexical(statement[2])


def lexical(term: str) -> str:
    """A literal's text, or an IRI."""
    if term[0] != '"':
        return term.strip("<>")
    (quad,) = ox.parse(f"<a:> <a:> {term} .", ox.RdfFormat.N_TRIPLES, lenient=True)
    return str(quad.object.value)


def _either(choices: Sequence[str]) -> str:
    *first, last = [f'"{shorten(choice)}"' for choice in choices[:MOST_LISTED]] or ["another value"]
    if len(choices) > MOST_LISTED:
        return f"{', '.join([*first, last])} or {len(choices) - MOST_LISTED:,} more"
    return f"{', '.join(first)} or {last}" if first else last


@dataclass(frozen=True)
class Wording:
    dataset: Dataset
    graphs: Sequence[str]
    iris: Iris
    ontology: Ontology
    _sharing: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def name(self, term: str, source: NoteSource, code: str = "") -> str:
        """What a person calls this term. Baselines hold older codes' messages, so those keep IRIs for files."""
        text = lexical(term)
        if term[0] == '"':
            return text
        if path := self.iris.path(text):
            return name_of(path)
        if text.startswith((REL, FIELD)):
            return key_of(text.partition("#")[2])
        unwritten = ("missing/", "file/") if code in FIELD_CODES else "missing/"
        local = text.removeprefix(self.iris.base) if text.startswith(self.iris.base) else ""
        if local.startswith(unwritten):
            return source.label(term) or unquote(text.rpartition("/")[2])
        if code in FIELD_CODES:
            return "{…}" if ";value-" in local else text
        return compact(text, self.iris.base)

    def follow(self, focus: str, path: PropertyPath) -> list[str]:
        if not path.sparql or focus[0] != "<":
            return []
        query = f"SELECT DISTINCT ?v {{ {focus} {path.sparql} ?v }} ORDER BY STR(?v) LIMIT {MOST_LISTED + 1}"
        return [str(value) for (value,) in self.dataset.query(query, graphs=self.graphs).rows]  # type: ignore[union-attr]

    def _sharers(self, rule: Rule, result: Result) -> list[str]:
        """The notes that have a value which should be unique. Kept, since each of them asks."""
        if (key := (result.shape, result.value)) not in self._sharing:
            test = " || ".join(f"EXISTS {{ ?n a {kind} }}" for kind in rule.shared_by)
            query = f"SELECT ?n {{ ?n {rule.path.sparql} {result.value} FILTER ({test}) }}"
            rows = self.dataset.select(query, graphs=self.graphs)
            self._sharing[key] = sorted({self.iris.owner(iri) or iri for (iri,) in rows})
        return self._sharing[key]

    def _suggestion(self, rule: Rule, written: str, names: Names) -> str | None:
        kind = rule.suggests
        if rule.choices:
            folded = {fold(choice): choice for choice in reversed(rule.choices)}
            return next((folded[name] for name in nearest(fold(written), sorted(folded))), None)
        if kind in ("id", "date", "file", "link", ""):
            return None
        if kind == "note":
            return next(map(name_of, names.nearest(written)), None)
        if kind == "type":
            return next(iter(nearest(written.lower(), self.ontology.node_types)), None)
        canonical = self.ontology.canonical
        spelt = normalise_edge(written).lower().replace(" ", "_")
        near = [spelt] if spelt in canonical else nearest(spelt, sorted(canonical))
        return canonical[near[0]] if near else None

    def message(self, rule: Rule, result: Result, source: NoteSource, show_focus: bool = False) -> Message:
        """With `show_focus`, the focus node is the offending value."""
        shown = [term for path in rule.shows for term in self.follow(result.focus, path)]
        if not rule.shows and result.value not in ("", result.focus):
            shown = [result.value]
        if show_focus and not shown:
            shown = [result.focus]
        names = [self.name(term, source, rule.code) for term in shown]
        message = result.message or rule.message
        if not message:  # the form that baselines hold
            constraint = result.component.removeprefix(SH).removesuffix("ConstraintComponent")
            path = result.path or rule.path.sparql
            subject = substitute(path, {f"<{iri}>": compact(iri) for iri in iris_in(path)}) or "The note"
            message = f"{subject} breaks sh:{constraint[:1].lower()}{constraint[1:]}"
        message = message.rstrip(". ")
        if names:
            own_words, prefix = not _OWN_WORDS.isdisjoint(rule.at), f"{rule.within}." * bool(rule.within)
            message += ": " + ", ".join(
                name if own_words else f'"{prefix}{shorten(name)}"' for name in names[:MOST_LISTED]
            )
        message += "."
        meant: Sequence[str] = ()
        if expected := self.follow(result.focus, rule.expects):
            meant = [self.name(expected[0], source)]
            message += f' Expected "{shorten(meant[0])}".'
        elif rule.expected or (rule.choices and not rule.suggests):
            message += f" Expected {rule.expected or _either(rule.choices)}."
        elif rule.suggests == "date" and names:
            meant = dates.readings(names[0])
            message += f" Expected {_either(meant)}."
        among = sorted(self.iris.path(term[1:-1]) or term for term in self.follow(result.focus, rule.among))
        if rule.suggests == "id" and names:
            # Following a path would walk all the notes with this id from each of them.
            among = self.iris.names.with_id(names[0])
        if rule.shared_by and rule.path.sparql and result.value[:1] in ("<", '"'):
            among = self._sharers(rule, result)
        if among:
            message += f" Among: {', '.join(among[:MOST_LISTED])}{' and more' * (len(among) > MOST_LISTED)}."
        if names and (near := self._suggestion(rule, names[0], self.iris.names)):
            meant = [near]
            message += f' Did you mean "{near}"?'
        return Message(message, tuple(names), tuple(meant))

    def finding(self, rule: Rule, result: Result, source: NoteSource) -> Finding:
        message = self.message(rule, result, source)
        return self.worded(rule, result, source, message, source.line_of(rule, result))

    @cached_property
    def _hints(self) -> LinkHints:
        return LinkHints(self.iris.names)

    def findings(self, rule: Rule, result: Result, source: NoteSource) -> list[Finding]:
        """One, but for a faulty name in links: the graph holds that once, and each line that has it is to be mended."""
        if rule.suggests not in ("file", "link"):
            return [self.finding(rule, result, source)]
        hint = self._hints.file_hint if rule.suggests == "file" else self._hints.label_hint
        message, name = self.message(rule, result, source), lexical(result.value)
        lines = (line for at in rule.at for line in source.every_line.get((at, result.value), [1]))
        return [
            self.worded(rule, result, source, Message(message.text + sentence, message.shown, meant), line)
            for line in lines
            for sentence, meant in [hint(name, source.path, source.text(line))]
        ]

    def worded(
        self, rule: Rule, result: Result, source: NoteSource, message: Message, line: int | None
    ) -> Finding:
        properties = {
            "focusNode": result.focus,
            "resultPath": result.path or rule.path.turtle,
            "value": result.value,
            "resultSeverity": f"<{rule.severity}>",
            "sourceShape": result.shape,
            "sourceConstraintComponent": f"<{result.component}>",
            "resultMessage": literal(message.text),
        }
        return Finding(
            "ERROR" if rule.severity == f"{SH}Violation" else "WARN",
            rule.code,
            source.path,
            message.text,
            line,
            rule.remedy,
            source.text(line)[:200].rstrip(),
            rule.fixable,
            " ;\n        ".join(f"sh:{name} {term}" for name, term in properties.items() if term),
            _shown=message.shown,
            _meant=message.meant,
            _about=_properties_at_fault(rule, result),
        )
