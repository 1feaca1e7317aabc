"""`kg2rdf search`."""

import re
from typing import Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app, with_vault_options
from kg2rdf.cli.search_options import DbOption, SemanticOption, TagsOption, TypeOption

app = new_app()


# A word may start with a hyphen. `-h` is no option here, or `-hello` would ask for help.
@app.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@with_vault_options
def search(
    options: VaultOptions,
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="WORDS...", help="What to look for. Nothing is syntax.")
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="At most this many notes.")] = 10,
    include_deprecated: Annotated[
        bool, typer.Option("--include-deprecated", help="Show deprecated notes too.")
    ] = False,
    tags: TagsOption = None,
    kind: TypeOption = None,
    semantic: SemanticOption = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show each part of a score.")] = False,
    no_feedback: Annotated[bool, typer.Option("--no-feedback", help="Rank as if none was given.")] = False,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find notes by their words, names and links.

    \b
    Examples:
      kg2rdf search punched cards
      kg2rdf search tables --type mechanism --explain
      kg2rdf search who invented programming --semantic
      kg2rdf search --tag client/acme --tag tool/x
    """
    from kg2rdf.cli.search_text import show_results
    from kg2rdf.search import search

    if words == ["-h"]:
        return console.say(context.get_help())
    if not (words or tags or kind):
        context.fail("Give the words to look for, or a --tag or --type to list.")
    for word in words or ():
        if re.fullmatch(r"--[a-z][a-z-]*(=.*)?", word):
            console.warn(f"kg2rdf: {word} is not an option, so it is searched for as a word.")
    found = search(
        options.open(),
        words or (),
        limit=limit,
        include_deprecated=include_deprecated,
        tags=tags or (),
        type=kind,
        semantic=semantic,
        explain=explain,
        feedback=not no_feedback,
        db=db,
    )
    if as_json:
        console.emit_json(found.to_json())
    else:
        show_results(found)
