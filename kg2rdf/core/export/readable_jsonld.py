"""JSON-LD as the web writes it: plain keys from one vocabulary, lists as lists, and blank nodes in place.

A string in N-Triples is one in JSON too, so the text is put together from the terms as they stand.
"""

import functools
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from kg2rdf.base.terms import OWL, RDF, RDFS, SH, XSD, A
from kg2rdf.core.export.outline import Outline, Prefixes

_STEP, _WIDTH = "  ", 100
_NATIVE = re.compile(
    rf'"(0|-?[1-9][0-9]{{0,14}})"\^\^<{XSD}integer>|"(true|false)"\^\^<{XSD}boolean>'
).fullmatch
_SCHEMA_ORG = ("https://schema.org/", "http://schema.org/")
_SCHEME = re.compile(r"<([A-Za-z][A-Za-z0-9+.-]*):")
_RESOURCE, _PLAIN = "@id", ""


def _form(term: str) -> str:
    """What a context would have to say for the term to be written as a bare string."""
    if term[0] != '"':
        return _RESOURCE
    return _PLAIN if term[-1] == '"' or _NATIVE(term) else term[term.rindex('"') + 1 :]


def _block(start: str, parts: Sequence[str], end: str, indent: str) -> str:
    inner = indent + _STEP
    return f"{start}\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}{end}" if parts else start + end


def _array(values: Sequence[str], indent: str) -> str:
    line = ", ".join(values)
    fits = len(indent) + len(line) < _WIDTH - 20 and "\n" not in line
    return f"[{line}]" if fits else _block("[", values, "]", indent)


class _Writer:
    def __init__(self, outline: Outline, namespaces: Mapping[str, str], schemes: set[str]):
        self.outline = outline
        # JSON-LD only expands a prefix that ends in a delimiter.
        # And it would take the scheme of an IRI that is written in full for a prefix of the same name.
        usable = {
            name: iri for name, iri in namespaces.items() if iri[-1] in ":/?#[]@" and name not in schemes
        }
        self.prefixes, self.reserved = Prefixes(usable), {*usable, *schemes}
        self.values: dict[str, list[str]] = {}
        for subject, properties in outline.about.items():
            for predicate, terms in properties.items() if subject not in outline.cells else ():
                self.values.setdefault(predicate, []).extend(terms)
        self.vocabulary = self._main_vocabulary()
        self.name, self.identifier = functools.cache(self._name), functools.cache(self._identifier)
        self.scalar = functools.cache(self._scalar)
        self.definitions: dict[str, dict[str, str]] = {}
        self.key = functools.cache(self._key)

    def _main_vocabulary(self) -> str:
        """schema.org wherever it has a fair share, since its readers look for plain keys."""
        uses: Counter[str] = Counter()
        for term, number in [
            *((p, len(v)) for p, v in self.values.items()),
            *Counter(self.values.get(A)).items(),
        ]:
            if (found := self.prefixes.split(term)) and found[1] not in (RDF, RDFS, OWL, SH):
                uses[found[1]] += number * (5 if found[1] in _SCHEMA_ORG else 1)
        return max(sorted(uses), key=uses.__getitem__, default="")

    def _identifier(self, term: str) -> str:
        return term if term[0] == "_" else self.prefixes.shortened(term) or term[1:-1]

    def _name(self, term: str) -> str:
        """Of a class, a property or a datatype."""
        found = self.prefixes.split(term)
        is_plain = found and found[1] == self.vocabulary and found[2] not in self.reserved
        return found[2] if found and is_plain else self.identifier(term)

    def _flat(self, terms: Sequence[str]) -> Iterator[str]:
        for term in terms:
            if term in self.outline.cells:
                yield from self._flat(self.outline.items(term))
            elif term not in self.outline.nested:
                yield term

    def _key(self, predicate: str) -> tuple[str, str]:
        """With the form that all of its values have, which the context then gives once."""
        key, forms = self.name(predicate), set(map(_form, self._flat(list(set(self.values[predicate])))))
        form = forms.pop() if len(forms) == 1 else _PLAIN
        if form == _RESOURCE:
            self.definitions[key] = {"@type": "@id"}
        elif form:
            is_typed = form[0] == "^"
            self.definitions[key] = (
                {"@type": self.identifier(form[2:])} if is_typed else {"@language": form[1:]}
            )
        return key, form

    def _scalar(self, term: str, given: str) -> str:
        if term[0] != '"':
            return (
                f'"{self.identifier(term)}"'
                if given == _RESOURCE
                else f'{{"@id": "{self.identifier(term)}"}}'
            )
        if term[-1] == ">" and (native := _NATIVE(term)):
            return native[1] or native[2]
        end = term.rindex('"') + 1
        text, form = term[:end], term[end:]
        if form == given:
            return text
        said = f'"@type": "{self.identifier(form[2:])}"' if form[0] == "^" else f'"@language": "{form[1:]}"'
        return f'{{"@value": {text}, {said}}}'

    def _value(self, term: str, given: str, indent: str) -> str:
        if term not in self.outline.nested:
            return self.scalar(term, given)
        if term not in self.outline.cells:
            return self.node(term, indent)
        items = [self._value(item, given, indent + _STEP) for item in self.outline.items(term)]
        return f'{{"@list": {_array(items, indent)}}}'

    def node(self, subject: str, indent: str) -> str:
        outline, inner = self.outline, indent + _STEP
        has_name = subject[0] != "_" or (subject in outline.referred and subject not in outline.nested)
        members = [f'"@id": "{self.identifier(subject)}"'] if has_name else []
        for predicate in outline.predicates(subject):
            terms = outline.about[subject][predicate]
            if predicate == A and all(term[0] == "<" for term in terms):
                key, values = "@type", [f'"{self.name(term)}"' for term in terms]
            else:
                key, given = self.key(predicate)
                values = [self._value(term, given, inner + _STEP * (len(terms) > 1)) for term in terms]
            members.append(f'"{key}": {_array(values, inner) if len(values) > 1 else values[0]}')
        return _block("{", members, "}", indent)


def as_readable_jsonld(parts: Sequence[str], namespaces: Mapping[str, str], own: str) -> bytes:
    schemes = {scheme for text in parts for scheme in _SCHEME.findall(text)}
    writer = _Writer(Outline(parts, own), namespaces, schemes)
    nodes = [writer.node(subject, _STEP * 2) for subject in writer.outline.tops]
    context: dict[str, object] = {"@vocab": writer.vocabulary} if writer.vocabulary else {}
    context |= sorted(writer.prefixes.used.items())
    context |= sorted(writer.definitions.items(), key=lambda item: (":" in item[0], item[0]))
    entries = [json.dumps({key: value}, ensure_ascii=False)[1:-1] for key, value in context.items()]
    members = f'"@context": {_block("{", entries, "}", _STEP)}', f'"@graph": {_block("[", nodes, "]", _STEP)}'
    return (_block("{", members, "}", "") + "\n").encode()
