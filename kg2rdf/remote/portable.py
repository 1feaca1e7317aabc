"""A query written so that any store reads it as kg2rdf does, and its answer put back in standard form."""

import re
from collections.abc import Iterable, Mapping

import pyoxigraph as ox

from kg2rdf.base.terms import XSD
from kg2rdf.core.store.dataset import Answer, Solutions
from kg2rdf.core.store.sparql import outline

_UNDEF = re.compile(r"(?<![\w?$:])VALUES\s*[?$]\w+\s*\{\s*UNDEF\s*\}(\s*\.)?", re.IGNORECASE)
_DECLARED = re.compile(r"(?<![\w?$:])(?i:PREFIX)\s*([\w.-]*):\s*<([^<>\s]*)>")
_LOCAL = r"(?:[\w:-]|%[0-9A-Fa-f]{2}|\\[^\w\s])"
_PREFIXED = re.compile(rf"(?<![\w?$:])([A-Za-z][\w-]*):((?:{_LOCAL}|\.+(?={_LOCAL}))*)")
_TEST = re.compile(
    r"[=<>!]|&&|\|\||(?<![\w?$:])(?:true|false|IN|EXISTS|BOUND|REGEX|CONTAINS|STRSTARTS|STRENDS|sameTerm"
    r"|langMatches|is(?:IRI|URI|Blank|Literal|Numeric))(?![\w:])",
    re.IGNORECASE,
)
_TRUTHS: dict[object, ox.Literal] = {ox.Literal(number): ox.Literal(bool(number)) for number in (0, 1)}
_PLAIN = ox.NamedNode(f"{XSD}string")


def portable(query: str, prefixes: Mapping[str, str]) -> str:
    """With its prefixes declared, no parameter left at UNDEF, and no name that older parsers refuse."""
    for block in reversed(list(_UNDEF.finditer(outline(query)))):
        query = query[: block.start()] + query[block.end() :]
    shape = outline(query)
    own = {found[1]: found[2] for found in _DECLARED.finditer(query) if shape[found.start()] != " "}
    known, used = {**prefixes, **own}, set()

    def spell(name: re.Match[str]) -> str:
        if shape[name.start()] == " " or name[1] not in known:
            return name[0]
        if re.search(r"[:%\\]", name[2]):
            return "<" + known[name[1]] + name[2].replace("\\", "") + ">"
        used.add(name[1])
        return name[0]

    query = _PREFIXED.sub(spell, query)
    # On one line, so that the line numbers in a store's errors are the user's.
    return "".join(f"PREFIX {name}: <{known[name]}> " for name in sorted(used - own.keys())) + query


def _outermost(expression: str) -> str:
    """Without what its brackets hold."""
    expression = expression.strip()
    depth, kept = 0, []
    for character in expression:
        depth -= character in ")}"
        kept.append("" if depth else character)
        depth += character in "({"
    outer = "".join(kept)
    return _outermost(expression[1:-1]) if outer == "()" else outer


def boolean_variables(query: str) -> set[str]:
    """The variables to which every `AS` gives a truth value."""
    shape, opened = outline(query), []
    kinds: dict[str, bool] = {}
    for token in re.finditer(r"[()]|(?<![\w?$:])(?i:AS)\s*[?$](\w+)", shape):
        if token[0] == "(":
            opened.append(token.end())
        elif token[0] == ")":
            del opened[-1:]
        elif opened:
            is_test = bool(_TEST.search(_outermost(shape[opened[-1] : token.start()])))
            kinds[token[1]] = kinds.get(token[1], True) and is_test
    return {name for name, is_test in kinds.items() if is_test}


def _canonical(terms: Iterable[object]) -> dict[object, ox.Literal]:
    """Each typed literal as the local store would write it: `"1"^^xsd:boolean` is `true`."""
    typed = list({term for term in terms if type(term) is ox.Literal and term.datatype != _PLAIN})
    store = ox.Store()
    store.extend(ox.Quad(ox.NamedNode(f"urn:{n}"), _PLAIN, term) for n, term in enumerate(typed))
    return {typed[int(quad.subject.value[4:])]: quad.object for quad in store}


def standard(answer: Answer, query: str) -> Answer:
    """Virtuoso has no booleans of its own: it gives the result of a test as the integer 1 or 0."""
    if isinstance(answer, bool):
        return answer
    if isinstance(answer, list):
        forms = _canonical(triple.object for triple in answer)
        return [ox.Triple(t.subject, t.predicate, forms.get(t.object, t.object)) for t in answer]
    forms, tests = _canonical(term for row in answer.rows for term in row), boolean_variables(query)
    tables = [{**forms, **_TRUTHS} if name in tests else forms for name in answer.variables]
    rows = [tuple(table.get(t, t) for table, t in zip(tables, row, strict=True)) for row in answer.rows]
    return Solutions(answer.variables, rows)
