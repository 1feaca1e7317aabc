"""The commands that move a graph out of a vault: `export` and `push`."""

from pathlib import Path
from typing import Annotated

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.base.files import shipped, write_output
from kg2rdf.base.text import count
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, argument, flag, option, with_vault_options

_BY_SUFFIX = {".rdf": "rdfxml", ".xml": "rdfxml"} | {
    f".{name}": name for name in ("jsonld", "nt", "nq", "trig", "csv", "json", "jsonl", "graphml")
}
_Contents = Annotated[bool, flag("--with-contents", "Add tasks, sections, files, canvases and bases.")]


@with_vault_options
def export(
    options: VaultOptions,
    format: Annotated[
        str | None,
        option(
            "NAME",
            "turtle, jsonld, nt, nq, trig or rdfxml; csv, json or jsonl for the edges; graphml. "
            "Default: what --output's ending says, else turtle.",
        ),
    ] = None,
    output: Annotated[Path | None, option("FILE", "Default: stdout.", "--output", "-o")] = None,
    infer: Annotated[bool, flag("--infer", "Add the inferred edges.")] = False,
    vocabulary: Annotated[bool, flag("--with-vocabulary", "Add the OWL vocabulary.")] = False,
    shapes: Annotated[bool, flag("--with-shapes", "Add the SHACL shapes.")] = False,
    contents: _Contents = False,
    public: Annotated[
        bool, flag("--public", "Write linked data: things, in terms that others know.")
    ] = False,
    paper: Annotated[Path | None, option("FOLDER", "Export a document's content graph.")] = None,
) -> None:
    """Write the vault as RDF, as a list of edges, or as GraphML.

    \b
    Examples:
      kg2rdf export --output notes.ttl
      kg2rdf export --format jsonld --infer --with-vocabulary
      kg2rdf export --public --base https://example.org/ --output notes.ttl
      kg2rdf export --format csv > edges.csv
    """
    format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "turtle")
    if paper and (public or contents):
        name = "--public" if public else "--with-contents"
        raise Kg2rdfError(f"{name} is for a vault's notes, not for a document. Leave it out.")
    if paper:
        from kg2rdf.core.export.rdf import RDF_FORMATS
        from kg2rdf.session.exporting import export_dataset

        files = sorted(shipped("shapes", "paper").glob("*.ttl")) if shapes else []
        data = export_dataset(options.paper(paper), choose("format", format, RDF_FORMATS), vocabulary, files)
    else:
        data = (
            options.open()
            .export(
                format, infer=infer, vocabulary=vocabulary, shapes=shapes, public=public, contents=contents
            )
            .encode()
        )
    if output and str(output) != "-":
        write_output(output, data)
    else:
        console.emit(data)


@with_vault_options
def push(
    options: VaultOptions,
    url: Annotated[str, argument("URL", "The store's Graph Store Protocol address.")],
    graph: Annotated[
        str | None,
        option("IRI", "The graph to replace. Default: urn:kg2rdf:vault:FOLDER, or with --public the base."),
    ] = None,
    public: Annotated[bool, flag("--public", "Push what `export --public` writes.")] = False,
    contents: _Contents = False,
    query_url: Annotated[
        str | None, option("URL", "Where the store takes queries. Default: beside URL.")
    ] = None,
    update_url: Annotated[
        str | None, option("URL", "Where the store takes updates. Default: beside URL.")
    ] = None,
    timeout: Annotated[float, option("SECONDS", "How long to wait for a reply.")] = 300,
    as_json: JsonOption = False,
) -> None:
    """Publish the vault, with its inferences, as one graph of an RDF store.

    A failed push leaves the earlier graph whole, and a later push sends only what changed. Credentials come
    from KG2RDF_STORE_USER and KG2RDF_STORE_PASSWORD, or KG2RDF_STORE_TOKEN.

    \b
    Examples:
      kg2rdf push http://localhost:7878/store
      kg2rdf push http://localhost:8890/sparql-graph-crud-auth --graph https://example.org/notes
      kg2rdf push http://localhost:7878/store --public --base https://example.org/
    """
    from kg2rdf import remote

    done = remote.push(
        options.open(),
        url,
        graph=graph,
        query_url=query_url,
        update_url=update_url,
        timeout=timeout,
        public=public,
        contents=contents,
    )
    if as_json:
        return console.emit_json(done.to_json())
    console.say(f"<{done.graph}> at {done.url} holds {count(done.triples, 'triple')}.")
    sent = {
        "everything": f"Sent all of them: {done.reason}.",
        "changes": f"Sent the changes: {done.added:,} added, {done.removed:,} removed.",
        "nothing": "It was up to date.",
    }
    return console.say(sent[done.sent])
