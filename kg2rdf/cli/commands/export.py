"""`kg2rdf export`."""

from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.base.errors import choose
from kg2rdf.base.files import shipped, write_output
from kg2rdf.cli import console
from kg2rdf.cli.options import VaultOptions, new_app, with_vault_options

app = new_app()
_BY_SUFFIX = {".rdf": "rdfxml", ".xml": "rdfxml"} | {
    f".{name}": name for name in ("jsonld", "nt", "nq", "trig", "csv", "json", "jsonl", "graphml")
}


@app.command()
@with_vault_options
def export(
    options: VaultOptions,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="turtle, jsonld, nt, nq, trig or rdfxml; csv, json or jsonl for the edges; graphml. "
            "Default: what --output's ending says, else turtle.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: stdout.")
    ] = None,
    infer: Annotated[bool, typer.Option("--infer", help="Add the inferred edges.")] = False,
    vocabulary: Annotated[bool, typer.Option("--with-vocabulary", help="Add the OWL vocabulary.")] = False,
    shapes: Annotated[bool, typer.Option("--with-shapes", help="Add the SHACL shapes.")] = False,
    paper: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Export a document's content graph.")
    ] = None,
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
