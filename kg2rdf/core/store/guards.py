"""Finds out, without running a query, whether it parses and whether it would update, fetch or pick graphs."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Set
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.text import shorten
from kg2rdf.core.store.patterns import calls_in, for_python, oxigraph_runs
from kg2rdf.core.store.sparql import QueryError, tables_in
from kg2rdf.core.store.tokens import (
    Token,
    declared_prefixes,
    form_of,
    groups_around,
    origin_of,
    substitute,
    tokenise,
)

_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH")
_HEADER = re.compile(r"\A(?:#[^\n\r]*\n)+")
_POSITION = re.compile(r"(?:error|line) (?:at )?(\d+):(\d+):? ?")
NO_SERVICE = "SERVICE would reach the network, which only `query --allow-service` may do."


def refuse_update(query: str) -> None:
    """Only for a clear message: no engine is ever asked to run a user's text as an update."""
    if (form := form_of(query)).startswith(_UPDATES):
        raise QueryError(f"Updates are refused: {form} would change the graph. Edit the notes instead.")


def syntax_error(query: str, message: str) -> QueryError:
    """The parser's complaint, with the place shown."""
    refuse_update(query)
    found = _POSITION.search(message)
    lines = query.split("\n")
    if not found or int(found[1]) > len(lines):
        return QueryError(f"The query does not parse: {message}")
    line, column = int(found[1]), int(found[2])
    reason = re.sub(r",? \[.*", "", message[found.end() :].split("\n")[0])[:160]
    if "Prefix not found" in message:
        reason = "a prefix is not known. Declare it with PREFIX, or under `prefixes` in the ontology."
    start = max(0, column - 60)
    shown = f"\n  {lines[line - 1][start : start + 100]}\n  {' ' * (column - 1 - start)}^"
    return QueryError(f"The query does not parse at line {line}, column {column}: {reason}{shown}", line=line)


@contextlib.contextmanager
def explained(query: str) -> Iterator[None]:
    """Within this, a query that does not parse raises a QueryError, and every QueryError names its file."""
    try:
        try:
            yield
        except SyntaxError as error:
            raise syntax_error(query, str(error)) from None
        except UnicodeError:
            raise QueryError("The query is not valid Unicode. Save it as UTF-8.") from None
    except QueryError as error:
        raise QueryError(error.message, error.path or origin_of(query), error.line) from None


def _spellings(word: str) -> re.Pattern[str]:
    escapes = (f"(?:{c}|\\\\u(?:0000)?00(?:{ord(c):x}|{ord(c.upper()):x}))" for c in word)
    return re.compile("".join(escapes), re.IGNORECASE | re.ASCII)


def _parse_failure(query: str, prefixes: Mapping[str, str]) -> str | None:
    try:
        ox.Store().query(query, prefixes=dict(prefixes))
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


def _may_be_keyword(query: str, word: str) -> bool:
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
    if _may_be_keyword(harmless, word):
        raise QueryError(NO_SERVICE)
    raise syntax_error(query, failure)


def has_dataset_clause(query: str, prefixes: Mapping[str, str]) -> bool:
    """Whether the query has FROM. It only ever picks among the store's own graphs."""
    # Many headers have the word, and need not be tokenised for it.
    if "from" not in _HEADER.sub("", query).lower() or not _may_be_keyword(query, "from"):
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
            rows: Any = list(ox.Store().query(probe, prefixes=known))  # type: ignore[arg-type]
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
    if patterns:
        with explained(query):
            refuse_patterns(query, prefixes)
    if allow_service:  # parsing also starts the query, which must not call the service from here
        query = substitute(query, {"SERVICE": "GRAPH  ", "SILENT": " " * 6})
    with explained(query):
        refuse_service(query, prefixes)
        try:
            empty = ox.Store().query(query, prefixes=dict(prefixes))
        except RuntimeError:  # a function that only another store knows
            return []
    return [variable.value for variable in empty.variables] if isinstance(empty, ox.QuerySolutions) else []
