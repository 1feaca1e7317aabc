"""The user's checks: what each is called, whether it can be run, and its rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.analysis.checks import Check, checks
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.settings import Settings
from kg2rdf.core.ontology.model import Ontology, canonical_edge
from kg2rdf.core.store.dataset import Dataset, as_table, python_value
from kg2rdf.core.store.guards import check_syntax
from kg2rdf.core.store.named import describe, directive_lines
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.core.store.tokens import TOP, declared_prefixes, expand, iri_tokens, prologue_of, tokenise
from kg2rdf.session.own_queries import OwnQuery, own_queries
from kg2rdf.session.querying import QueryRequest, hints_for
from kg2rdf.session.snapshot import Snapshot

_ANYWHERE = ("computed", "setting")
_DIRECTIVES = (
    "check",
    "remedy",
    "scope",
    "claim",
    "evidence",
    "example",
    "field",
    "explain",
    "settle",
    "param",
    *_ANYWHERE,
)
_METHODS = ("of", "by_check", "to_json", "mro")
"""Of the results, whose attributes the checks and their variables become."""
_OF_EVERY_CONFLICT = ("notes", "evidence", "wording")


def _identifier(text: str) -> str:
    """Python reads an attribute's name in this normal form."""
    letters = (c if f"a{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", text))
    word = re.sub("_+", "_", "".join(letters)).strip("_")
    return word if word.isidentifier() else f"check_{word}".rstrip("_")


def _value(term: Any) -> Any:
    """JSON has no number for INF or NaN."""
    if isinstance(term, ox.Triple):
        return f"<<( {term} )>>"
    value = python_value(term)
    return term.value if isinstance(value, float) and value - value != 0 else value


class Outcome(NamedTuple):
    rows: list[dict[str, Any]]
    """Those that `query NAME` gives, each once."""
    notices: tuple[str, ...]
    """On what looks like a slip in the check."""


class OwnCheck(Check):
    def __init__(self, file: OwnQuery, settings: Settings, key: str):
        self._fault: Kg2rdfError | None = None
        try:
            query = file.read(settings)
        except Kg2rdfError as error:  # kept until it is run, so that the other checks can be
            query, self._fault = describe(file.name, ""), error
        self.query, self.key, self.place = query, key, file.place
        comments = (line.strip() for line in prologue_of(query.text).split("\n"))
        prose = (line.strip("# \t") for line in comments if line.startswith("#"))
        first = next((line for line in prose if any(map(str.isalnum, line)) and line[0] != "@"), "")
        self.title = self.text("check") or first or file.path.stem
        self.remedy = self.text("remedy") or f"Change the notes, or the check in {file.place}."

    @property
    def is_ordered(self) -> bool:
        return any((token.text, token.group) == ("ORDER", TOP) for token in tokenise(self.query.text))

    def error(self, message: str) -> QueryError:
        """At the directive that the message starts with, or else at SELECT."""
        text, word = self.query.text, message.split()[0]
        lines = (line for line, found in directive_lines(text) if f"@{found}" == word)
        return QueryError(
            message, super().error(message).path, next(lines, prologue_of(text).count("\n") + 1)
        )

    def blame(self, error: Kg2rdfError) -> Kg2rdfError:
        """An error from running it, such as a time limit, with its file if it names none."""
        return error if error.path else type(error)(error.message, self.place)

    def _require_keys(self, names: Sequence[str]) -> None:
        in_json = Counter(name.rstrip("_") for name in (*names, *_OF_EVERY_CONFLICT, *_METHODS))
        for name in names:
            is_plain = name.isidentifier() and unicodedata.is_normalized("NFKC", name)
            if not is_plain or name.startswith("__"):
                raise self.error(
                    f'"{name}" cannot be a key of the report. Use letters, digits and _, starting with a letter.'
                )
            if in_json[name.rstrip("_")] > 1:
                raise self.error(
                    f'The report already has a key "{name.rstrip("_")}". Rename ?{name}, as in ?my_{name}.'
                )

    def verify(self, ontology: Ontology, prefixes: Mapping[str, str]) -> None:
        """Raises for what would otherwise fail only on the day that the check finds something."""
        if self._fault:
            raise self._fault
        columns = check_syntax(self.query.text, prefixes)
        columns = [] if self.text("explain") else columns  # that step makes its own
        self._require_keys([words[0] for words in self.words("field") if words] or columns)
        for directive in ("claim", "evidence", "example", "field") if columns else ():
            for word in (word for words in self.words(directive) for word in words):
                if word[0] == "?" and word[1:] not in columns:
                    hint = did_you_mean(word, [f"?{name}" for name in columns]) or " Put it after SELECT."
                    raise self.error(f"@{directive} names {word}, which the query does not select.{hint}")
        for words in self.words("evidence"):
            if len(words) not in (3, 4) or words[0][0] != "?" or words[2][0] != "?":
                raise self.error("@evidence takes a note, an edge type and a target: `?a part_of ?b`.")
            if words[1][0] != "?" and not canonical_edge(ontology.canonical, words[1].removeprefix("rel:")):
                hint = did_you_mean(words[1], ontology.canonical) or " `kg2rdf ontology show` lists them."
                raise self.error(f'@evidence names "{words[1]}", which is not an edge type.{hint}')

    def _ignored_directives(self) -> Iterator[tuple[int, str]]:
        header_lines = prologue_of(self.query.text).count("\n")
        for line, word in directive_lines(self.query.text):
            if word not in _DIRECTIVES:
                yield line, f"@{word} is only a comment.{did_you_mean(word, _DIRECTIVES)}"
            elif line > header_lines and word not in _ANYWHERE:
                yield line, f"@{word} is only a comment here. Put it above SELECT."

    def _unknown_terms(self, snapshot: Snapshot, dataset: Dataset) -> Iterator[tuple[int, str]]:
        """A check with a misspelt term would pass for ever."""
        from kg2rdf.session.hints.evidence import Evidence
        from kg2rdf.session.hints.terms import unknown_term

        text = self.query.text
        graph = Evidence(
            dataset.query, dataset.prefixes, True, snapshot.settings.type_field, snapshot.model.ontology
        )
        known = {**dataset.prefixes, **declared_prefixes(text)}
        for iri, token in {expand(token, known): token for token in reversed(list(iri_tokens(text)))}.items():
            if hint := iri and unknown_term(graph, iri):
                yield text.count("\n", 0, token.start) + 1, hint

    def _notices(self, snapshot: Snapshot, dataset: Dataset, hints: Sequence[str]) -> tuple[str, ...]:
        found = sorted([*self._ignored_directives(), *self._unknown_terms(snapshot, dataset)])
        told = tuple(message for _, message in found)
        return (
            *(f"{self.place}:{line}: {message}" for line, message in found),
            *(f"{self.place}: {hint}" for hint in hints if hint not in told),
        )

    def run(self, snapshot: Snapshot, thresholds: Mapping[str, float]) -> Outcome:
        self.verify(snapshot.model.ontology, snapshot.prefixes)
        request = QueryRequest(self.query, thresholds)
        dataset = request.dataset(snapshot)
        table = as_table(answer := dataset.query(text := request.text(dataset, snapshot)))
        hints = hints_for(
            self.query, text, answer, dataset.query, dataset.prefixes, snapshot, only_slips=True
        )
        rows = table.rows if self.is_ordered else sorted(table.rows, key=lambda row: list(map(str, row)))
        return Outcome(
            [dict(zip(table.variables, map(_value, row), strict=True)) for row in dict.fromkeys(rows)],
            self._notices(snapshot, dataset, hints),
        )


def own_checks(settings: Settings) -> list[OwnCheck]:
    """Each one's key is its file's name, or its path where that name is taken. No query is parsed or run."""
    files = [file for file in own_queries(settings) if file.setting == "checks"]
    taken = {*_METHODS, *(check.key for check in checks())} if files else set()
    stems, found = Counter(_identifier(file.path.stem) for file in files), []
    for file in files:
        key = _identifier(file.path.stem)
        if key in taken or stems[key] > 1:
            key = _identifier(file.place.removesuffix(file.path.suffix))
        while key in taken:
            key = f"own_{key}"
        taken.add(key)
        found.append(OwnCheck(file, settings, key))
    return found
