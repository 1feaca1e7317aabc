"""Finds out, without running a query, whether it parses and whether it would update, fetch or pick graphs."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Set
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.text import shorten
from kg2rdf.core.store.faults import Fault, error_at
from kg2rdf.core.store.limits import refuse_oversized
from kg2rdf.core.store.patterns import calls_in, for_python, oxigraph_runs
from kg2rdf.core.store.sparql import QueryError, tables_in
from kg2rdf.core.store.tokens import (
    Token,
    as_written,
    declared_prefixes,
    form_of,
    groups_around,
    origin_of,
    substitute,
    tokenise,
    with_tight_calls,
)

_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH")
_HEADER = re.compile(r"\A(?:#[^\n\r]*\n)+")
_POSITION = re.compile(r"(?:error|line) (?:at )?(\d+):(\d+):? ?")
NO_SERVICE = "SERVICE would reach the network, which only `query --allow-service` may do."


def refuse_update(query: str) -> None:
    """Only for a clear message: no engine is ever asked to run a user's text as an update."""
    if (form := form_of(query)).startswith(_UPDATES):
        raise QueryError(f"Updates are refused: {form} would change the graph. Edit the notes instead.")


def vet(query: str) -> None:
    """What is checked of a user's text as it arrives, before anything is bound into it or an engine reads it."""
    refuse_update(query)
    refuse_oversized(query)


def diagnosed(query: str, prefixes: Mapping[str, str] | None) -> tuple[str, Fault | None]:
    """The first fault, and the text that has it: the one that its author wrote, where that can tell."""
    from kg2rdf.core.store.slips.diagnosis import first_fault

    fault = first_fault(written := as_written(query), prefixes)
    # A variable such as ?today is out of scope only until it is bound.
    if written == query or (fault and not (fault.is_scope and "?today" in fault.reason)):
        return written, fault
    return query, first_fault(query, prefixes)


def syntax_error(query: str, message: str, prefixes: Mapping[str, str] | None = None) -> QueryError:
    """The cause and its place. What the parser expected misleads, so at most the place in `message` is used."""
    from kg2rdf.core.store.slips.diagnosis import unreadable

    refuse_update(query)
    text, fault = diagnosed(query, prefixes)
    if fault is None:
        line, column = map(int, found.groups()) if (found := _POSITION.search(message)) else (1, 1)
        fault = unreadable(text, sum(len(above) + 1 for above in text.split("\n")[: line - 1]) + column - 1)
    return error_at(text, fault)


@contextlib.contextmanager
def explained(query: str, prefixes: Mapping[str, str] | None = None) -> Iterator[None]:
    """Within this, a query that does not parse raises a QueryError, and every QueryError names its file."""
    try:
        try:
            yield
        except SyntaxError as error:
            raise syntax_error(query, str(error), prefixes) from None
        except UnicodeError:
            raise QueryError("The query is not valid Unicode. Save it as UTF-8.") from None
    except QueryError as error:
        raise QueryError(error.message, error.path or origin_of(query), error.line) from None


def _spellings(word: str) -> re.Pattern[str]:
    escapes = (f"(?:{c}|\\\\u(?:0000)?00(?:{ord(c):x}|{ord(c.upper()):x}))" for c in word)
    return re.compile("".join(escapes), re.IGNORECASE | re.ASCII)


def _on_empty_store(query: str, prefixes: Mapping[str, str]) -> Any:
    return ox.Store().query(with_tight_calls(query), prefixes=dict(prefixes))


def _parse_failure(query: str, prefixes: Mapping[str, str]) -> str | None:
    try:
        _on_empty_store(query, prefixes)
    except SyntaxError as error:
        return str(error)
    except (OSError, RuntimeError):
        pass
    return None


def _disarm(query: str, word: str) -> tuple[str, str]:
    """`query` with the word's last letter changed, harmless in a name and fatal in a keyword; and the new word.

    The new word is not in the query and keeps the old one's case, so no two names become one.
    """
    unused = (c for c in "qzjkvwxyhgpuolnritsmdcbaf" if not _spellings(word[:-1] + c).search(query))
    if (letter := next(unused, None)) is None:
        raise QueryError(f'The query has too many words like "{word}" to be checked. Rename some.')

    def respell(match: re.Match[str]) -> str:
        text = match[0]
        if text[-1].lower() == word[-1]:
            return text[:-1] + (letter.upper() if text[-1].isupper() else letter)
        return f"{text[:-2]}{ord(letter.upper() if chr(int(text[-2:], 16)).isupper() else letter):02X}"

    return _spellings(word).sub(respell, query), word[:-1] + letter


def may_be_keyword(query: str, word: str) -> bool:
    """Oxigraph needs no space around a keyword, so one can also hide in a longer word or in a prefix."""
    names = (token.text for token in tokenise(query) if token.kind in ("word", "name"))
    return any(word in name.partition(":")[0].lower() for name in names)


def refuse_service(query: str, prefixes: Mapping[str, str]) -> None:
    """Raise unless Oxigraph's own parser shows that the query has no SERVICE clause.

    Oxigraph gives no syntax tree and no switch. A query that still parses with the word misspelt
    everywhere cannot be using it as a keyword, however it is spaced or cased.
    """
    if not _spellings("service").search(query):
        return
    harmless, word = _disarm(query, "service")
    if (failure := _parse_failure(harmless, prefixes)) is None:
        return
    if may_be_keyword(harmless, word):
        raise QueryError(NO_SERVICE)
    raise syntax_error(query, failure, prefixes)


def parses(query: str, prefixes: Mapping[str, str]) -> bool:
    """Whether Oxigraph reads it, and it has no SERVICE clause."""
    harmless = _disarm(query, "service")[0] if _spellings("service").search(query) else query
    return _parse_failure(harmless, prefixes) is None


def refuse_out_of_scope(query: str, prefixes: Mapping[str, str]) -> None:
    """For rdflib, which answers a query that selects what it does not group, or binds a variable twice."""
    if not parses(query, prefixes):
        text, fault = diagnosed(query, prefixes)
        if fault and fault.is_scope:
            raise error_at(text, fault)


def has_dataset_clause(query: str, prefixes: Mapping[str, str]) -> bool:
    """Whether the query has FROM. It only ever picks among the store's own graphs."""
    # Many headers have the word, and need not be tokenised for it.
    if "from" not in _HEADER.sub("", query).lower() or not may_be_keyword(query, "from"):
        return False
    # Parsing starts the query. So SERVICE goes wherever the letters stand, even where the tokeniser sees none.
    as_graph = re.sub(r"(?i)service(\s*silent\b)?", "GRAPH ", query) if "service" in query.lower() else query
    return _parse_failure(_disarm(_disarm(as_graph, "from")[0], "service")[0], prefixes) is not None


def _known_values(query: str, names: Set[str], use: Token) -> str:
    """The clauses that give these variables values without reading the graph, as a parameter's block does."""
    tokens = tokenise(query)
    tested = {token.text[1:] for token in tokens if token.kind == "variable" and token.within == "expression"}
    clauses = [
        (tokens[table.first], table.rows.end)
        for table in tables_in(query)
        # Another column may say which of the rows are regular expressions.
        if not names.isdisjoint(table.variables) and tested.intersection(table.variables) <= names
    ]
    for index, token in enumerate(tokens[:-5]):
        if (
            token.text == "BIND"
            and tokens[index + 2].kind == "literal"
            and tokens[index + 4].text[1:] in names
        ):
            clauses.append((token, tokens[index + 5].end))
    return " ".join(
        f"{{ {query[first.start : end]} }}"
        for first, end in clauses
        if first.group in groups_around(tokens, use) or use.group in groups_around(tokens, first)
    )


def refuse_patterns(query: str, prefixes: Mapping[str, str]) -> None:
    """Raise for a regular expression that Oxigraph cannot run. One that comes from the graph is not seen."""
    for call in calls_in(query):
        pattern, flags = (query[part[0].start : part[-1].end] if part else '""' for part in call)
        names = {token.text[1:] for part in call for token in part if token.kind == "variable"}
        values = _known_values(query, names, call.pattern[0]) if names else ""
        values += "".join(f" FILTER BOUND(?{name})" for name in names)
        probe = f"SELECT DISTINCT ({pattern} AS ?_pattern) ({flags} AS ?_flags) {{ {values} }}"
        try:
            refuse_service(probe, known := {**prefixes, **declared_prefixes(query)})
            rows = list(_on_empty_store(probe, known))
        except (SyntaxError, RuntimeError, ValueError, QueryError):
            continue  # running the query itself says what is wrong
        for text, letters in (row for row in rows if all(row)):
            if not oxigraph_runs(text.value, letters.value):
                line = query.count("\n", 0, call.pattern[0].start) + 1
                try:
                    for_python(text.value, letters.value)
                except QueryError as error:
                    raise QueryError(error.message, line=line) from None
                raise QueryError(
                    f'The fast engine cannot run the regular expression "{shorten(text.value)}". It has no '
                    "look-ahead, look-behind, back-references, subtraction of classes or counts as large as "
                    "\\w{200}, and any other { must be escaped. "
                    "Write it without them, as with a second REGEX, or query with --engine reference.",
                    line=line,
                )


def check_syntax(
    query: str, prefixes: Mapping[str, str], allow_service: bool = False, *, patterns: bool = True
) -> list[str]:
    """Raise unless this is a SPARQL query. Returns its columns, where Oxigraph can tell them.

    `patterns` is whether Oxigraph must be able to run its regular expressions.
    """
    refuse_oversized(query)
    if patterns:
        with explained(query):
            refuse_patterns(query, prefixes)
    if allow_service:  # parsing also starts the query, which must not call the service from here
        query = substitute(query, {"SERVICE": "GRAPH  ", "SILENT": " " * 6})
    with explained(query, prefixes):
        refuse_service(query, prefixes)
        try:
            empty = _on_empty_store(query, prefixes)
        except RuntimeError:  # a function that only another store knows
            return []
    return [variable.value for variable in empty.variables] if isinstance(empty, ox.QuerySolutions) else []
