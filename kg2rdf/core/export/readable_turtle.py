"""Turtle and TriG laid out as a person would write them."""

import functools
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from kg2rdf.base.terms import XSD, A
from kg2rdf.core.export.outline import Outline, Prefixes, split_lines

_STEP, _WIDTH = "    ", 100
_BARE = re.compile(
    rf'"(0|-?[1-9][0-9]*)"\^\^<{XSD}integer>|"(true|false)"\^\^<{XSD}boolean>'
    rf'|"(-?(?:0|[1-9][0-9]*)\.[0-9]{{1,6}})"\^\^<{XSD}decimal>'
).fullmatch
"""Literals that no parser respells when they are written without quotes."""
_ESCAPE = re.compile(r"\\.")


class _Writer:
    def __init__(self, outline: Outline, prefixes: Prefixes):
        self.outline, self.prefixes = outline, prefixes
        self.term = functools.cache(self._term)

    def _term(self, term: str) -> str:
        if term[0] != '"':
            return self.prefixes.shortened(term) or term
        if term[-1] == ">" and (bare := _BARE(term)):
            return bare[1] or bare[2] or bare[3]
        end = term.rindex('"') + 1
        text, suffix = term[:end], term[end:]
        if "\\n" in text:
            lines = _ESCAPE.sub(lambda found: "\n" if found[0] == "\\n" else found[0], text)
            text = f'""{lines}""' if "\n" in lines else text
        return f"{text}^^{self.term(suffix[2:])}" if suffix[:1] == "^" else text + suffix

    def _value(self, term: str, indent: str) -> str:
        if term not in self.outline.nested:
            return self.term(term)
        inner = indent + _STEP
        if term in self.outline.cells:
            start, between, end = "(", "", ")"
            parts = [self._value(item, inner) for item in self.outline.items(term)]
        else:
            start, between, end = "[", " ;", "]"
            parts = self._properties(term, inner)
        line = f"{between} ".join(parts)
        if len(inner) + len(line) < _WIDTH - 20 and "\n" not in line:
            return f"{start} {line} {end}" if parts else "[]"
        return f"{start}\n{inner}" + f"{between}\n{inner}".join(parts) + f"\n{indent}{end}"

    def _properties(self, subject: str, indent: str) -> list[str]:
        lines = []
        for predicate in self.outline.predicates(subject):
            verb, terms = (
                "a" if predicate == A else self.term(predicate),
                self.outline.about[subject][predicate],
            )
            if len(terms) == 1:
                lines.append(f"{verb} {self._value(terms[0], indent)}")
            elif any(term in self.outline.nested for term in terms):
                lines += sorted(f"{verb} {self._value(term, indent)}" for term in terms)
            else:
                values = list(map(self.term, terms))
                fits = len(indent) + len(verb) + sum(map(len, values)) < _WIDTH
                lines.append(f"{verb} " + (", " if fits else f",\n{indent}{_STEP}").join(values))
        return lines

    def things(self, indent: str = "") -> list[str]:
        found, inner = [], indent + _STEP
        for subject in self.outline.tops:
            name = "[]" if subject[0] == "_" and subject not in self.outline.referred else self.term(subject)
            gap = " " if A in self.outline.about[subject] else f"\n{inner}"
            found.append(
                f"{indent}{name}{gap}" + f" ;\n{inner}".join(self._properties(subject, inner)) + " .\n"
            )
        return found


def _document(blocks: Sequence[str], prefixes: Prefixes) -> bytes:
    head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in sorted(prefixes.used.items()))
    return "\n".join(filter(None, [head, *blocks])).encode()


def as_turtle(parts: Sequence[str], namespaces: Mapping[str, str], own: str) -> bytes:
    prefixes = Prefixes(namespaces)
    return _document(_Writer(Outline(parts, own), prefixes).things(), prefixes)


def as_trig(graphs: Mapping[str, Sequence[str]], namespaces: Mapping[str, str], own: str) -> bytes:
    """The default graph has the empty name."""
    prefixes, blocks = Prefixes(namespaces), []
    blanks = Counter(
        node
        for parts in graphs.values()
        for node in {
            term for text in parts for triple in split_lines(text) for term in triple if term[0] == "_"
        }
    )
    shared = [node for node, number in blanks.items() if number > 1]
    for name, parts in graphs.items():
        writer = _Writer(Outline(parts, own, shared), prefixes)
        things = writer.things(_STEP if name else "")
        blocks += [f"<{name}> {{\n" + "\n".join(things) + "}\n"] if name and things else things
    return _document(blocks, prefixes)
