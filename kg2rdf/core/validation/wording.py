"""Words a validation result as a finding, and finds the line that it is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from urllib.parse import unquote

import pyoxigraph as ox

from kg2rdf.base.errors import nearest
from kg2rdf.base.terms import FIELD, KG, REL, SH, compact, key_of, literal
from kg2rdf.base.text import shorten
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
from kg2rdf.core.validation.rulebook import Rule

# Subject, predicate and object are places 0, 1 and 2.
_BY_LIKENESS = ((0, 1, 2), (1, 2), (0, 1), (0, 2), (2,), (0,))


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

    def label(self, term: str) -> str | None:
        statement = self._first((0, 1), (term, LABEL, ""))
        return statement and lexical(statement[2])


def lexical(term: str) -> str:
    """A literal's text, or an IRI."""
    if term[0] != '"':
        return term.strip("<>")
    (quad,) = ox.parse(f"<a:> <a:> {term} .", ox.RdfFormat.N_TRIPLES, lenient=True)
    return str(quad.object.value)


@dataclass(frozen=True)
class Wording:
    dataset: Dataset
    graphs: Sequence[str]
    iris: Iris
    ontology: Ontology

    def _name(self, term: str, source: NoteSource) -> str:
        """What a person calls this term."""
        text = lexical(term)
        if term[0] == '"':
            return text
        if path := self.iris.path(text):
            return name_of(path)
        if text.startswith((REL, FIELD)):
            return key_of(text.partition("#")[2])
        if text.startswith(f"{self.iris.base}missing/"):
            return source.label(term) or unquote(text.rpartition("/")[2])
        return compact(text, self.iris.base)

    def _follow(self, focus: str, path: PropertyPath) -> list[str]:
        if not path.sparql or focus[0] != "<":
            return []
        query = f"SELECT DISTINCT ?v {{ {focus} {path.sparql} ?v }} ORDER BY STR(?v) LIMIT {MOST_LISTED + 1}"
        return [str(value) for (value,) in self.dataset.query(query, graphs=self.graphs).rows]  # type: ignore[union-attr]

    def _suggestion(self, kind: str, written: str, names: Names) -> str | None:
        if kind == "id":
            return None
        if kind == "note":
            return next(map(name_of, names.nearest(written)), None)
        if kind == "type":
            return next(iter(nearest(written.lower(), self.ontology.node_types)), None)
        canonical = self.ontology.canonical
        spelt = normalise_edge(written).lower().replace(" ", "_")
        near = [spelt] if spelt in canonical else nearest(spelt, sorted(canonical))
        return canonical[near[0]] if near else None

    def _message(self, rule: Rule, result: Result, source: NoteSource) -> str:
        shown = [term for path in rule.shows for term in self._follow(result.focus, path)]
        if not rule.shows and result.value not in ("", result.focus):
            shown = [result.value]
        names = [self._name(term, source) for term in shown]
        message = result.message or rule.message
        if not message:
            constraint = result.component.removeprefix(SH).removesuffix("ConstraintComponent")
            path = result.path or rule.path.sparql
            subject = substitute(path, {f"<{iri}>": compact(iri) for iri in iris_in(path)}) or "The note"
            message = f"{subject} breaks sh:{constraint[:1].lower()}{constraint[1:]}"
        message = message.rstrip(". ")
        if names:
            own_words = f"<{KG}unreadable>" in rule.at
            message += ": " + ", ".join(
                name if own_words else f'"{shorten(name)}"' for name in names[:MOST_LISTED]
            )
        message += "."
        if expected := self._follow(result.focus, rule.expects):
            message += f' Expected "{shorten(self._name(expected[0], source))}".'
        among = sorted(self.iris.path(term[1:-1]) or term for term in self._follow(result.focus, rule.among))
        if rule.suggests == "id" and names:
            # Following a path would walk all the notes with this id from each of them.
            among = self.iris.names.with_id(names[0])
        if among:
            message += f" Among: {', '.join(among[:MOST_LISTED])}{' and more' * (len(among) > MOST_LISTED)}."
        if rule.suggests and names and (meant := self._suggestion(rule.suggests, names[0], self.iris.names)):
            message += f' Did you mean "{meant}"?'
        return message

    def finding(self, rule: Rule, result: Result, source: NoteSource) -> Finding:
        line = source.locate(result.focus, frozenset([result.path]) if result.path else rule.at, result.value)
        message = self._message(rule, result, source)
        properties = {
            "focusNode": result.focus,
            "resultPath": result.path or rule.path.turtle,
            "value": result.value,
            "resultSeverity": f"<{rule.severity}>",
            "sourceShape": result.shape,
            "sourceConstraintComponent": f"<{result.component}>",
            "resultMessage": literal(message),
        }
        return Finding(
            "ERROR" if rule.severity == f"{SH}Violation" else "WARN",
            rule.code,
            source.path,
            message,
            line,
            rule.remedy,
            source.lines[line - 1][:200].rstrip() if line and line <= len(source.lines) else "",
            rule.fixable,
            " ;\n        ".join(f"sh:{name} {term}" for name, term in properties.items() if term),
        )
