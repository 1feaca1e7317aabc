"""The commands that move a graph out of a vault or into one: `export`, `push` and `import`."""

import contextlib
import dataclasses
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg2rdf.base.errors import choose
from kg2rdf.base.files import made_if_used, shipped, write_output
from kg2rdf.base.settings import find_root
from kg2rdf.base.text import count
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, argument, flag, option, with_vault_options

if TYPE_CHECKING:
    from kg2rdf.importing import ImportResult


_BY_SUFFIX = {".rdf": "rdfxml", ".xml": "rdfxml"} | {
    f".{name}": name for name in ("jsonld", "nt", "nq", "trig", "csv", "json", "jsonl", "graphml")
}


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
    paper: Annotated[Path | None, option("FOLDER", "Export a document's content graph.")] = None,
) -> None:
    """Write the vault as RDF, as a list of edges, or as GraphML.

    \b
    Examples:
      kg2rdf export --output notes.ttl
      kg2rdf export --format jsonld --infer --with-vocabulary
      kg2rdf export --format csv > edges.csv
    """
    format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "turtle")
    if paper:
        from kg2rdf.core.export.rdf import RDF_FORMATS
        from kg2rdf.session.exporting import export_dataset

        files = sorted(shipped("shapes", "paper").glob("*.ttl")) if shapes else []
        data = export_dataset(options.paper(paper), choose("format", format, RDF_FORMATS), vocabulary, files)
    else:
        data = options.open().export(format, infer=infer, vocabulary=vocabulary, shapes=shapes).encode()
    if output and str(output) != "-":
        write_output(output, data)
    else:
        console.emit(data)


@with_vault_options
def push(
    options: VaultOptions,
    url: Annotated[str, argument("URL", "The store's Graph Store Protocol address.")],
    graph: Annotated[
        str | None, option("IRI", "The graph to replace. Default: urn:kg2rdf:vault:FOLDER.")
    ] = None,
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
    """
    from kg2rdf import remote

    done = remote.push(
        options.open(), url, graph=graph, query_url=query_url, update_url=update_url, timeout=timeout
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


def _show_import(result: "ImportResult", into: Path) -> None:
    from kg2rdf.importing.foreign import NO_TYPE

    for title, header, rows in (
        ("Mapped", ("term", "becomes", "statements"), result.mapped),
        ("Not imported", ("term", "because", "statements"), result.unmapped),
    ):
        if rows:
            console.say(f"{title}:")
            console.table(header, rows, "  ")
            console.say()
    if any(row.reason == NO_TYPE for row in result.unmapped):
        console.say("To import resources without a node type, give --type, or name their class under")
        console.say("`equivalent` in the ontology.\n")
    for word, notes in (("skipped", result.skipped), ("not written", result.failed)):
        for note in notes:
            console.say(f"{note.path}: {word}{f' {note.id}' if note.id else ''}. {note.reason}")
    if result.derived:
        console.say(f"Left out {count(result.derived, 'statement')} of inferences, vocabulary and shapes.")
    summary = (
        f"{'Would write' if result.dry_run else 'Wrote'} {count(len(result.created), 'note')} in {into}."
    )
    summary += f" Skipped {len(result.skipped):,} that the vault has." if result.skipped else ""
    console.say(summary + (f" {len(result.failed):,} could not be written." if result.failed else ""))


@with_vault_options
def import_(
    options: VaultOptions,
    file: Annotated[Path, argument("FILE", "The RDF to import.")],
    into: Annotated[Path, option("FOLDER", "Where the notes go.")],
    format: Annotated[
        str | None, option("NAME", "turtle, jsonld, nt, nq, trig or rdfxml. Default: as it looks.")
    ] = None,
    language: Annotated[str, option("TAG", "The language of titles and texts.")] = "en",
    type: Annotated[
        str | None, option("TYPE", "The node type for labelled resources that have none.")
    ] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Print a diff and write nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Turn an RDF file into notes. Nothing is overwritten, and nothing is fetched.

    \b
    Examples:
      kg2rdf import thesaurus.ttl --into subjects --dry-run
      kg2rdf import thesaurus.rdf --into subjects --language fr
      kg2rdf import export.jsonld --root ~/notes --into from-ada
    """
    from kg2rdf.importing import import_rdf

    (folder,) = options.paths([into])
    with contextlib.ExitStack() as stack:
        if not options.root and not folder.is_relative_to(find_root(folder)):
            options = dataclasses.replace(options, root=folder)
        if options.root and os.path.abspath(options.root / folder) == os.path.abspath(options.root):
            stack.enter_context(made_if_used(options.root))
        vault = options.open([folder])
        result = import_rdf(
            vault, file, into=folder, format=format, language=language, type=type, dry_run=dry_run
        )
    if as_json:
        console.emit_json(result.to_json())
    else:
        if dry_run:
            for line in result.diff.split("\n"):
                console.say(line)
        _show_import(result, into)
    raise typer.Exit(int(bool(result.failed) or not (result.created or result.skipped)))
