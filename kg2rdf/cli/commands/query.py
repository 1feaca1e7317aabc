"""The commands that ask the graph a question: `query` and `explain`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.base.lazy import provided
from kg2rdf.base.text import count, decode
from kg2rdf.cli import console
from kg2rdf.cli.options import (
    DataOption,
    JsonOption,
    NoteArgument,
    VaultOptions,
    argument,
    flag,
    option,
    with_vault_options,
)

if TYPE_CHECKING:
    from kg2rdf.core.export.results import QueryResult


_FORMATS = ("table", "json", "csv", "tsv", "turtle")


def _list(options: VaultOptions, as_json: bool) -> None:
    from kg2rdf.core.store.named import named_query, query_names
    from kg2rdf.session.own_queries import readable_queries

    queries = [named_query(name) for name in query_names()]
    try:
        queries += readable_queries(options.open().session.settings())
    except Kg2rdfError as error:
        console.complain(f"{error} So only the shipped queries are listed.")
    if as_json:
        console.emit_json([query.to_json() for query in queries])
        return
    for query in queries:
        console.heading(query.name, before="")
        console.say(f"    {query.summary}")
        for item in query.parameters:
            default = f" Default: {item.default}" if item.default else ""
            console.say(f"    --param {item.name}={item.kind.upper()}  {item.description}{default}")


def _show(result: "QueryResult", format: str | None) -> None:
    format = format or ("turtle" if result.kind == "graph" else "table")
    if format != "table":
        console.emit(result.serialize(format))
    elif result.kind == "ask":
        console.say("true" if result else "false")
    else:
        console.table(result.variables, [list(row.values()) for row in result.titled()])
        sys.stdout.flush()
        console.warn(count(len(result), "row"))
    sys.stdout.flush()
    for hint in result.hints:
        for line in console.message_lines(f"hint: {hint}"):
            console.warn(line)


def _text_of(query: str | None) -> str:
    if query is None and sys.stdin.isatty():
        raise Kg2rdfError("Give a query: SPARQL, a file, - for stdin, or a name from `kg2rdf query --list`.")
    return decode(sys.stdin.buffer.read()).text if query in (None, "-") else str(query)


def _parameters(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise Kg2rdfError(f'--param takes NAME=VALUE, not "{pair}".')
    return dict(pair.split("=", 1) for pair in pairs)


@with_vault_options
def query(
    options: VaultOptions,
    query: Annotated[str | None, argument("[QUERY]", "SPARQL, a file, a name, or - for stdin.")] = None,
    format: Annotated[str | None, option("NAME", "table, json, csv, tsv or turtle.")] = None,
    as_json: JsonOption = False,
    param: Annotated[
        list[str] | None, option("NAME=VALUE", "Bind a parameter. Repeatable.", "--param", "-p")
    ] = None,
    no_infer: Annotated[bool, flag("--no-infer", "See only what the notes say.")] = False,
    as_of: Annotated[str | None, option("DATE", "See what was held on that day.")] = None,
    search: Annotated[
        str | None, option("WORDS", "Bind ?hit and ?score to the notes that have these words.")
    ] = None,
    contents: Annotated[
        bool, flag("--with-contents", "See tasks, sections and files without naming their terms.")
    ] = False,
    allow_service: Annotated[bool, flag("--allow-service", "Let SERVICE reach the network.")] = False,
    paper: Annotated[Path | None, option("FOLDER", "Query a document's content graph.")] = None,
    endpoint: Annotated[str | None, option("URL", "Ask this SPARQL endpoint, not the notes.")] = None,
    graph: Annotated[
        list[str] | None, option("IRI", "With --endpoint: the graph to ask. Repeatable.")
    ] = None,
    timeout: Annotated[
        float | None, option("SECONDS", "With --endpoint: how long to wait. Default: 300.")
    ] = None,
    list_: Annotated[bool, flag("--list", "List the named queries.")] = False,
    show: Annotated[bool, flag("--show", "Print the query's text instead of running it.")] = False,
    fill: Annotated[
        bool, flag("--fill", "With --show: bind the parameters and fill in computed rows.")
    ] = False,
    data: DataOption = None,
) -> None:
    """Run a SPARQL 1.1 query over the reasoned graph.

    The prefixes kg, rel, type, field, item, note, rdf, rdfs, owl, xsd, sh, skos, dcterms and prov need no declaring,
    nor do those of your ontology and your JSON-LD context.

    \b
    Examples:
      kg2rdf query 'SELECT ?part ?whole { ?part rel:part_of ?whole }'
      kg2rdf query edges --param note="Ada Lovelace"
      kg2rdf query my-question.rq --as-of 1843-06-01 --format csv
      kg2rdf query open-tasks
      kg2rdf query 'SELECT ?hit ?score { ?hit kg:tag "book" }' --search "steam engine"
      kg2rdf query my-question.rq --data wikidata.ttl
      kg2rdf query missing-notes --endpoint http://localhost:7878/query
    """
    from kg2rdf.session.querying import QueryRequest, find_query, to_day

    format = "json" if as_json else format and choose("format", format, _FORMATS)
    if list_:
        return _list(options, format == "json")
    text, parameters = _text_of(query), _parameters(param or [])
    if fill and (not show or endpoint is not None):
        raise Kg2rdfError("--fill needs --show, and reads the notes, so it cannot go with --endpoint.")
    if show and not fill:
        console.document((found := find_query(text, lambda: options.open().session.settings())).text)
        if found.computed:
            console.warn("This query needs computed rows. Add --fill for a text that runs in other tools.")
        return None
    if endpoint is None and (graph or timeout is not None):
        raise Kg2rdfError("--graph and --timeout are about a store, so they need --endpoint URL.")
    of_notes = {
        "--data adds a file to the graph of the notes": data,
        "--search reads the notes": search is not None,
        "--with-contents reads the notes": contents,
    }
    for reason, is_asked in of_notes.items():
        if is_asked and (endpoint is not None or paper):
            raise Kg2rdfError(
                f"{reason}, so it cannot go with {'--paper' if endpoint is None else '--endpoint'}."
            )
    if endpoint is not None:
        from kg2rdf import remote

        for name, given in {"--no-infer": no_infer, "--as-of": as_of, "--paper": paper}.items():
            if given:
                raise Kg2rdfError(
                    f"A store holds the reasoned graph as pushed, so {name} cannot go with --endpoint."
                )
        waiting = {} if timeout is None else {"timeout": timeout}
        result = remote.query(
            options.open(),
            endpoint,
            text,
            parameters,
            graph=graph or (),
            allow_service=allow_service,
            **waiting,
        )
        return _show(result, format)
    if paper:
        from kg2rdf.paper.reading import open_folder

        if as_of:
            raise Kg2rdfError("A document has no dates, so --as-of cannot go with --paper.")
        dataset = options.paper(paper)
        _, settings = open_folder(paper, root=options.root)
        request = QueryRequest(find_query(text, lambda: settings), parameters, allow_service=allow_service)
        if fill:
            return console.document(request.text(dataset, settings))
        return _show(request.result(dataset, settings), format)
    session = (vault := options.open(data=data)).session
    found, day = find_query(text, session.settings), None if as_of is None else to_day(as_of)
    hits = None if search is None else provided("hits_of")(vault, search)
    request = QueryRequest(found, parameters, not no_infer, day, allow_service, contents, hits)
    if fill:
        return console.document(
            session.read(lambda snapshot: request.text(request.dataset(snapshot), snapshot))
        )
    return _show(request.run(session), format)


@with_vault_options
def explain(
    options: VaultOptions,
    source: NoteArgument,
    edge: Annotated[str, argument("EDGE", "An edge type or alias, `a`, a prefixed name or an <IRI>.")],
    target: Annotated[str, argument("NOTE", "The other note, a value, or after `a` a type.")],
    as_json: JsonOption = False,
    data: DataOption = None,
) -> None:
    """Show why an edge, a type or a value holds, down to note and line. Exit 1 if it does not.

    \b
    Examples:
      kg2rdf explain "The Mill" part_of "Analytical Engine"
      kg2rdf explain "Ada Lovelace" a schema:Person
    """
    from kg2rdf.cli.proof_text import show_proof

    found = options.open(data=data).explain(source, edge, target)
    if as_json:
        console.emit_json(found.to_json())
    else:
        show_proof(found)
    raise typer.Exit(int(not found.holds))
