"""What can be done to a query's text safely: binding values, and finding out what it would do."""

import re
from collections.abc import Iterable, Mapping, Sequence

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import DEFAULT_BASE, prefixes

Term = ox.NamedNode | ox.BlankNode | ox.Literal
Value = Term | str | int | float | bool
Bindings = Mapping[str, Value | Iterable[Value]]
"""By variable name. A string is a literal, never an IRI; a list binds each of its items in turn."""

_OPAQUE = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"""' r"|'''(?:[^'\\]|\\.|'(?!''))*+'''"
    r'|"(?:[^"\\\n]|\\.)*+"' r"|'(?:[^'\\\n]|\\.)*+'"
    r'|<[^<>"{}|^`\x00-\x20]*+>|\\.|#[^\n\r]*+',
    re.DOTALL,
)  # fmt: skip
_FORM = re.compile(r"(?:\s*+(?:PREFIX\s*+[^\s:]*+:|BASE\b|VERSION\b))*+\s*+([A-Za-z]*)", re.IGNORECASE)
_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH")
_POSITION = re.compile(r"(?:error|line) (?:at )?(\d+):(\d+):? ?")
NO_SERVICE = "SERVICE would reach the network, which only `query --allow-service` may do."


class QueryError(Kg2rdfError):
    """A query that does not parse, cannot run or is not allowed."""


def outline(query: str) -> str:
    """`query` at the same length, with its strings, IRIs and comments turned to spaces."""
    return _OPAQUE.sub(lambda match: " " * len(match[0]), query)


def form_of(query: str) -> str:
    """The first keyword after the prologue, such as SELECT, in upper case."""
    match = _FORM.match(outline(query))
    return match[1].upper() if match else ""


def as_sparql(value: Value) -> str:
    """One RDF term in SPARQL syntax."""
    if isinstance(value, float):
        from decimal import Decimal

        value = ox.Literal(f"{Decimal(repr(value)):f}", datatype=_DECIMAL)
    elif isinstance(value, str):
        value = ox.Literal(value.encode("utf-8", "replace").decode())
    elif isinstance(value, int):
        value = ox.Literal(value)
    # SPARQL 1.1 lets a parser expand \uXXXX before it reads strings, so no value may put a backslash
    # directly before a "u": the letter is written as an escape instead.
    # And rdflib reads eight digits after \u if there are eight, so every escape gets its long form.
    return re.sub(r"\\\\([uU]?)|\\u([0-9A-F]{4})", _long_escape, str(value))


def _long_escape(match: re.Match[str]) -> str:
    return f"\\U0000{match[2]}" if match[2] else "\\\\" + (match[1] and f"\\U{ord(match[1]):08X}")


_DECIMAL = ox.NamedNode("http://www.w3.org/2001/XMLSchema#decimal")


def bind(query: str, bindings: Bindings | None) -> str:
    """`query` with these values for its variables.

    A `VALUES ?name { … }` block gets the values in place of its own, which is how a named query
    declares a parameter and its default. Without one, a block is put at the start of the WHERE clause.
    """
    for name, value in (bindings or {}).items():
        if not re.fullmatch(r"\w+", name):
            raise QueryError(f'"{name}" is not a variable name.')
        terms = " ".join(map(as_sparql, [value] if isinstance(value, Value) else value))
        shape = outline(query)
        blocks = list(re.finditer(rf"(?i:\bVALUES)\s*[?$]{name}\s*\{{([^{{}}]*)\}}", shape))
        for block in reversed(blocks):
            query = f"{query[: block.start(1)]} {terms} {query[block.end(1) :]}"
        if not blocks:
            where = re.search(r"(?<![\w?$:])WHERE\s*\{", shape, re.IGNORECASE) or re.search(r"\{", shape)
            at = where.end() if where else len(query)
            query = f"{query[:at]} VALUES ?{name} {{ {terms} }} {query[at:]}"
    return query


def fill_table(query: str, variables: Sequence[str], rows: Iterable[Iterable[Value]]) -> str:
    """`query` with these rows in its `VALUES (?a ?b) { }` block, in place of any that it has."""
    names = [name.lstrip("?$") for name in variables]
    header = r"\s*".join(rf"[?$]{name}" for name in names)
    if not (block := re.search(rf"(?i:\bVALUES)\s*\(\s*{header}\s*\)\s*\{{([^{{}}]*)\}}", outline(query))):
        raise QueryError(f"The query needs the block VALUES (?{' ?'.join(names)}) {{ }}.")
    table = " ".join(f"({' '.join(map(as_sparql, row))})" for row in rows)
    # rdflib fails on a block with no rows, so it gets one that is then thrown away.
    filled = f"{table} }}" if table else f"({'<urn:none> ' * len(names)}) }} FILTER (1 = 0)"
    return f"{query[: block.start(1)]} {filled} {query[block.end() :]}"


def iris_in(query: str, base: str = DEFAULT_BASE) -> set[str]:
    """Every IRI that the query names. Its own prefixes and the standard ones are expanded."""
    declaration = re.compile(r"(?im)^\s*PREFIX\s*([\w-]*):\s*<([^>]*)>")
    known, body = prefixes(base) | dict(declaration.findall(query)), declaration.sub("", query)
    names = re.findall(r"([\w-]*):([\w-]*)", outline(body))
    written = {found[1:-1] for found in _OPAQUE.findall(body) if found[0] == "<"}
    return written | {known[prefix] + local for prefix, local in names if prefix in known}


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
    start = max(0, column - 60)
    shown = f"\n  {lines[line - 1][start : start + 100]}\n  {' ' * (column - 1 - start)}^"
    return QueryError(f"The query does not parse at line {line}, column {column}: {reason}{shown}", line=line)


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
    if re.search(rf"(?<![?$:]){word}", outline(harmless), re.IGNORECASE):
        raise QueryError(NO_SERVICE)
    raise syntax_error(query, failure)


def has_dataset_clause(query: str, prefixes: Mapping[str, str]) -> bool:
    """Whether the query has FROM. It only ever picks among the store's own graphs."""
    if not re.search(r"(?<![\w:?$-])from", outline(query), re.IGNORECASE):
        return False
    as_graph = re.sub(r"(?i)service(\s*silent\b)?", "GRAPH ", query) if "service" in query.lower() else query
    return _parse_failure(_disarm(_disarm(as_graph, "from")[0], "service")[0], prefixes) is not None
