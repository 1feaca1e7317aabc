"""Words the results of a user's own shapes, and finds the notes that they are about."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, INFERRED, SH
from kg2rdf.base.text import shorten
from kg2rdf.core.mapping.statements import MOST_LISTED
from kg2rdf.core.shacl.checks import Result
from kg2rdf.core.shacl.files import ShapeFiles
from kg2rdf.core.store.dataset import from_ntriples
from kg2rdf.core.validation.expectations import expectation, path_in_words
from kg2rdf.core.validation.findings import Finding
from kg2rdf.core.validation.rulebook import Rule
from kg2rdf.core.validation.wording import NoteSource, Wording

# These fault the values together, so a result has none.
_OF_ALL_VALUES = ("sh:minCount", "sh:maxCount", "sh:hasValue", "sh:uniqueLang", "sh:qualified")


class UserWording:
    def __init__(
        self, wording: Wording, files: ShapeFiles, rules: Mapping[str, Rule], paths: Mapping[Any, str]
    ):
        """`paths` gives each shapes file's path from the root."""
        self._wording, self._files, self._rules, self._paths = wording, files, rules, paths
        shapes = files.graph
        self._nodes = {str(node): node for node in shapes.subjects()}
        self._objects_of: dict[str, list[Any]] = {}
        for top in shapes.having(f"{SH}targetObjectsOf"):
            for shape in (top, *shapes.all(top, f"{SH}property")):
                self._objects_of.setdefault(str(shape), []).extend(shapes.all(top, f"{SH}targetObjectsOf"))
        self._expectations: dict[tuple[str, str], tuple[str, str]] = {}

    def _stating(self, value: Any, predicates: list[Any]) -> list[tuple[str, ox.Triple]]:
        dataset, iris = self._wording.dataset, self._wording.iris
        dataset = dataset.without_data or dataset
        for graph in (ASSERTED, INFERRED):
            triples = (triple for each in predicates for triple in dataset.triples(graph, None, each, value))
            if found := [(path, t) for t in triples if (path := iris.owner(t.subject.value))]:  # type: ignore[union-attr]
                return sorted(found, key=str)
            if predicates == [None]:
                break
        return []

    def places(self, result: Result) -> Iterator[tuple[str, ox.Triple | None]]:
        """The paths to report at. A focus node that is in no note's name is reported where a note gives it."""
        if result.focus[0] == "<" and (path := self._wording.iris.owner(result.focus[1:-1])):
            yield path, None
            return
        focus = next(from_ntriples(f"<a:> <a:> {result.focus} .")).object
        # Any number of notes may name a tag, say, and none is at fault unless the target is what they name it by.
        found = (
            self._stating(focus, self._objects_of.get(result.shape, [])) or self._stating(focus, [None])[:1]
        )
        yield from found
        if not found:
            yield self._shapes_file(result)[0], None

    def _shapes_file(self, result: Result) -> tuple[str, int | None]:
        path, line = self._files.place(result.shape)
        return self._paths[path], line

    def _default(self, rule: Rule, result: Result, source: NoteSource, subject: str) -> Rule:
        """The rule with a message, for a shape that has none."""
        files, wording = self._files, self._wording
        if (key := (result.shape, result.component)) not in self._expectations:
            self._expectations[key] = expectation(files, self._nodes[result.shape], result.component)
        name, expected = self._expectations[key]
        if expected and name.startswith(_OF_ALL_VALUES) and rule.path.sparql and result.focus[0] == "<":
            values = wording.follow(result.focus, rule.path)
            names = [f'"{shorten(wording.name(value, source))}"' for value in values]
            more = " and more" * (len(names) > MOST_LISTED)
            expected += f", and it has {', '.join(names[:MOST_LISTED]) or 'none'}{more}"
        if path := path_in_words(files, result.path or rule.path.sparql):
            subject = f"{path} of {subject}" if subject else path
        expected = rule.expected if rule.expected or rule.choices else expected
        return rule._replace(message=f"{subject or 'The note'} breaks {name}", expected=expected)

    def finding(self, result: Result, source: NoteSource, stated: ox.Triple | None) -> Finding:
        wording, rule = self._wording, self._rules[result.shape]
        in_note = result.focus[0] == "<" and wording.iris.owner(result.focus[1:-1])
        # A baseline may hold the released form, in which a custom component had no message of its own.
        custom = not result.component.startswith(SH)
        released = wording.message(rule, result._replace(message="") if custom else result, source)
        is_value = (
            not in_note and not (rule.path.sparql or result.path) and result.value in ("", result.focus)
        )
        subject = "" if in_note else f'"{shorten(wording.name(result.focus, source))}"'
        if is_value:
            subject = self._files.short(stated.predicate.value) if stated else "A focus node"
        if not (result.message or rule.message):
            message = wording.message(self._default(rule, result, source, subject), result, source, is_value)
        else:
            message = wording.message(rule, result, source, is_value)
            if not (in_note or is_value):
                message = message._replace(text=f"For {subject}: {message.text}")
        if stated:
            line = source.locate(str(stated.subject), frozenset([str(stated.predicate)]), result.focus)
        else:
            line = source.line_of(rule, result) if in_note else self._shapes_file(result)[1]
        finding = wording.worded(rule, result, source, message, line)
        before = source.path if in_note else self._shapes_file(result)[0]
        return dataclasses.replace(finding, _released=(before, released.text))
