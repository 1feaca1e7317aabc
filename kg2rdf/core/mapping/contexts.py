"""Reads the vault's JSON-LD contexts. The library does the expansion; this keeps what must be known before it."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import is_iri
from kg2rdf.base.text import read_text
from kg2rdf.core.ontology.matches import configured_matches
from kg2rdf.core.ontology.model import PREFIX_NAME, Match

if TYPE_CHECKING:
    import pyoxigraph as ox

Definitions = Mapping[str, Any]
"""Each term of a context with its definition as written, and `@vocab` if there is one."""
_NOT_FETCHED = "is elsewhere, and nothing is fetched. Put that document's definitions in its place."


@dataclass(frozen=True)
class Context:
    name: str
    """Of its file."""
    text: str
    """The members of the array of contexts, in JSON."""
    definitions: Definitions
    match: tuple[Match, ...] | None
    """None is every note."""

    @property
    def prefixes(self) -> dict[str, str]:
        terms = self.definitions.items()
        return {term: iri for term, iri in terms if PREFIX_NAME(term) and is_namespace(iri) and is_iri(iri)}


def is_namespace(definition: object) -> bool:
    return isinstance(definition, str) and definition.endswith(("/", "#"))


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def laid_over(definitions: Definitions, local: Any) -> Definitions:
    for context in as_list(local):
        definitions = {**definitions, **context} if isinstance(context, dict) else {}
    return definitions


def expand(contexts: str, graph: Sequence[object] = ()) -> "list[ox.Quad]":
    """Raises SyntaxError. What is no IRI or no language tag comes out as it is, for the caller to report."""
    import pyoxigraph as ox

    document = f'{{"@context": [{contexts}], "@graph": {json.dumps(graph)}}}'
    return list(ox.parse(document, ox.RdfFormat.JSON_LD, lenient=True))


def elsewhere(local: Any) -> Iterator[str]:
    """The addresses of other contexts that this one names."""
    for context in as_list(local):
        if isinstance(context, str):
            yield context
        for key, inner in context.items() if isinstance(context, dict) else ():
            if key == "@import" or (isinstance(inner, dict) and "@context" in inner):
                yield from elsewhere(inner if key == "@import" else inner["@context"])


def fault_of(contexts: str) -> str:
    try:
        expand(contexts)
    except SyntaxError as error:
        return error.msg.rstrip(".")
    return ""


def _line_of(text: str, string: str, after: str = "") -> int | None:
    spellings = "|".join(re.escape(json.dumps(string, ensure_ascii=escaped)) for escaped in (False, True))
    found = re.search(rf"(?:{spellings}){after}", text)
    return found and text.count("\n", 0, found.start()) + 1


def _faulty_term(definitions: Definitions) -> str | None:
    """The one with which the definitions so far first have the fault of the whole."""
    pairs, fault = list(definitions.items()), fault_of(json.dumps(definitions))

    def has_fault(last: int) -> bool:
        return fault_of(json.dumps(dict(pairs[: last + 1]))) == fault

    return pairs[bisect_left(range(len(pairs)), True, key=has_fault)][0] if fault else None


def _unmapped(definitions: Definitions) -> Iterator[str]:
    """The terms that stand for no IRI, which the library lets pass."""
    for term, definition in definitions.items() if "@vocab" not in definitions else ():
        iri = definition.get("@id") if isinstance(definition, dict) else definition
        if term[:1] != "@" and isinstance(iri, str) and not re.search("[:@]", iri) and iri not in definitions:
            yield term


def read_context(path: Path, match: tuple[Match, ...] | None = None) -> Context:
    text = read_text(path, "context")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "it nests too deeply")
        message = f"The context is not valid JSON: {reason}. Mend it there."
        raise Kg2rdfError(message, path, getattr(error, "lineno", None)) from None
    local = document.get("@context", document) if isinstance(document, dict) else document
    for address in elsewhere(local):
        raise Kg2rdfError(f'The context "{address}" {_NOT_FETCHED}', path, _line_of(text, address))
    members, definitions = ", ".join(map(json.dumps, as_list(local))), laid_over({}, local)
    term, fault = next(_unmapped(definitions), None), "it stands for no IRI"
    if term or (fault := fault_of(members)):
        term = term or _faulty_term(definitions)
        what = f'The definition of "{term}"' if term else "The context"
        line = _line_of(text, term, r"\s*:") if term else 1
        raise Kg2rdfError(f"{what} is not valid JSON-LD: {fault}. Mend it there.", path, line)
    return Context(path.name, members, definitions, match)


def read_contexts(settings: Settings) -> tuple[Context, ...]:
    found = []
    for setting in settings.contexts:
        key = "context" if setting.match is None else "contexts"
        if re.search(r"/https?:/", setting.file.as_posix()):
            remedy = "Save it in the vault, and give that file's name."
            raise settings.config.error(f"A context must be a local file: nothing is fetched. {remedy}", key)
        match = None if setting.match is None else configured_matches(settings.config, key, setting.match)
        found.append(read_context(setting.file, match))
    return tuple(found)
