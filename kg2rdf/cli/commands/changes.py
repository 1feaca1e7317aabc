"""`kg2rdf diff`."""

from typing import Annotated

import typer

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, argument, flag, option, with_vault_options


@with_vault_options
def diff(
    options: VaultOptions,
    before: Annotated[str, argument("REV", "A branch, tag or commit, or A..B or A...B.")],
    after: Annotated[str | None, argument("[REV]", "Default: the working tree.")] = None,
    format: Annotated[str | None, option("NAME", "text (default), markdown or json.")] = None,
    no_infer: Annotated[bool, flag("--no-infer", "Compare only what the notes say.")] = False,
    exit_code: Annotated[bool, flag("--exit-code", "Exit 1 if anything differs.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List the statements that came and went between two git revisions.

    \b
    Examples:
      kg2rdf diff HEAD
      kg2rdf diff main...HEAD --format markdown
    """
    from kg2rdf import changes
    from kg2rdf.cli.diff_text import as_markdown, show_diff

    format = choose("format", format or ("json" if as_json else "text"), ("text", "markdown", "json"))
    if as_json and format != "json":
        raise Kg2rdfError(f"Give either --json or --format {format}.")
    result = changes.diff(options.open(), before, after, infer=not no_infer)
    if format == "markdown":
        console.emit(as_markdown(result))
    else:
        console.print_result(result, format == "json", show_diff)
    for notice in result.notices if format == "text" else ():
        console.complain(notice)
    raise typer.Exit(int(exit_code and bool(result)))
