"""`kg2rdf ontology`."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.files import write_output
from kg2rdf.base.jsonform import json_text
from kg2rdf.base.text import count, with_and
from kg2rdf.cli import console, ontology_text
from kg2rdf.cli.commands.learning import learn
from kg2rdf.cli.options import JsonOption, VaultOptions, argument, flag, new_app, option, with_vault_options

if TYPE_CHECKING:
    from kg2rdf.core.model import Model
    from kg2rdf.session.vault import Vault

app = new_app("Learn, import, check, show or compile the ontology.")
app.command()(learn)
FileArgument = Annotated[Path | None, argument("[FILE]", "The same as --ontology.")]


def _vault(options: VaultOptions, file: Path | None = None) -> "Vault":
    return dataclasses.replace(options, ontology=file or options.ontology).open()


def _model(vault: "Vault") -> "Model":
    from kg2rdf.core.model import compile_model

    return compile_model(vault.session.settings())


@app.command()
@with_vault_options
def check(options: VaultOptions, file: FileArgument = None, as_json: JsonOption = False) -> None:
    """Report faults in the ontology file. Exit 1 if it has any.

    \b
    Example:
      kg2rdf ontology check --ontology edge-ontology.yaml
    """
    ontology = _model(_vault(options, file)).ontology
    if as_json:
        console.emit_json(
            [{"path": ontology.path, "line": p.line, "message": p.message} for p in ontology.problems]
        )
    else:
        for problem in ontology.problems:
            console.say(f"{console.paint(f'{ontology.path}:{problem.line}', 'bold')}: {problem.message}")
        size = ontology_text.size(ontology)
        console.say(
            f"{count(len(ontology.problems), 'problem') if ontology.problems else 'No problems'} in {size}."
        )
    raise typer.Exit(int(bool(ontology.problems)))


@app.command()
@with_vault_options
def show(
    options: VaultOptions,
    name: Annotated[str | None, argument("[NAME]", "An edge type, an alias or a node type.")] = None,
    usage: Annotated[
        bool, flag("--usage", "List the types, fields and tags that notes use, with counts.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """List the edge types, node types, fields and field values, or describe one edge type or node type.

    Where an edge type and a node type have one name, type:NAME is the node type.

    \b
    Example:
      kg2rdf ontology show part_of
    """
    if usage:
        from kg2rdf.cli.usage_text import show_usage
        from kg2rdf.schema import usage_report

        if name:
            raise Kg2rdfError("--usage is for the whole vault. Leave out the name, or --usage.")
        return console.print_result(usage_report.usage(options.open()), as_json, show_usage)
    from kg2rdf.core.ontology.model import EdgeType
    from kg2rdf.schema.lookup import entry_named

    ontology = _model(options.open()).ontology
    chosen = entry_named(ontology, name) if name else None
    if chosen is None:
        return (
            console.emit_json(ontology_text.ontology_json(ontology))
            if as_json
            else ontology_text.show_ontology(ontology)
        )
    if isinstance(chosen, EdgeType):
        if name in ontology.node_types:
            console.warn(f"This is the edge type. For the node type, show type:{name}.")
        return console.emit_json(dataclasses.asdict(chosen)) if as_json else ontology_text.show_edge(chosen)
    return (
        console.emit_json(ontology_text.type_json(chosen))
        if as_json
        else ontology_text.show_type(chosen, ontology)
    )


@app.command("import")
def import_(
    file: Annotated[Path, argument("FILE", "A JSON Schema in JSON or YAML, or OWL, RDFS or SHACL.")],
    output: Annotated[Path | None, option("FILE", "A new file. Default: stdout.", "--output", "-o")] = None,
    type: Annotated[
        str | None, option("NAME", "The type that a JSON Schema describes. Default: note.")
    ] = None,
    match: Annotated[
        str | None, option("YAML", "Its notes, as in 'folder: Books'. Default: every note.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Make an edge-ontology.yaml from another schema, and list what could not be carried over.

    \b
    Example:
      kg2rdf ontology import book.schema.json --type book --match "folder: Books" -o edge-ontology.yaml
    """
    from kg2rdf.schema.importer import import_schema

    result = import_schema(file, output=output, type=type, match=match)
    console.print_result(result, as_json, ontology_text.show_imported)


@app.command("compile")
@with_vault_options
def compile_(
    options: VaultOptions,
    file: FileArgument = None,
    output: Annotated[
        Path | None, option("DIR", "Default: the vocabulary, to stdout.", "--output", "-o")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the OWL vocabulary and all the SHACL shapes, as vocabulary.ttl and shapes.ttl.

    Each type that has a match or fields also gets a JSON Schema for editors, as TYPE.schema.json.
    The top-level fields get every-note.schema.json.

    \b
    Example:
      kg2rdf ontology compile --output build/
    """
    from kg2rdf.schema.to_json_schema import json_schemas
    from kg2rdf.session.exporting import compiled_ontology

    vault = _vault(options, file)
    files = compiled_ontology(_model(vault), vault.session.settings().links)
    files |= {name: json_text(schema).encode() for name, schema in json_schemas(vault).items()}
    if output is None:
        texts = {name: data.decode() for name, data in files.items()}
        return console.emit_json(texts) if as_json else console.emit(files["vocabulary.ttl"])
    for name, data in files.items():
        write_output(output / name, data)
    written = [str(output / name) for name in files]
    return console.emit_json({"written": written}) if as_json else console.say("Wrote " + with_and(written))
