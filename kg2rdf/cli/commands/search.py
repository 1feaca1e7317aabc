"""The commands of search: `search`, `index` and `feedback`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.base.text import count
from kg2rdf.cli import console
from kg2rdf.cli.options import (
    DbOption,
    JsonOption,
    SemanticOption,
    VaultOptions,
    argument,
    flag,
    option,
    with_vault_options,
)


@with_vault_options
def search(
    options: VaultOptions,
    context: typer.Context,
    words: Annotated[list[str] | None, argument("WORDS...", "What to look for. Nothing is syntax.")] = None,
    limit: Annotated[int, option("N", "At most this many notes.", min=1)] = 10,
    include_deprecated: Annotated[bool, flag("--include-deprecated", "Show deprecated notes too.")] = False,
    tags: Annotated[
        list[str] | None,
        option("TAG", "Only notes with this tag, or one below it. Repeat for both.", "--tag"),
    ] = None,
    type: Annotated[str | None, option("TYPE", "Only notes of this type.")] = None,
    semantic: SemanticOption = False,
    explain: Annotated[bool, flag("--explain", "Show each part of a score.")] = False,
    no_feedback: Annotated[bool, flag("--no-feedback", "Rank as if none was given.")] = False,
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
    if not (words or tags or type):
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
        type=type,
        semantic=semantic,
        explain=explain,
        feedback=not no_feedback,
        db=db,
    )
    console.finish(found, as_json, show_results)


@with_vault_options
def index(
    options: VaultOptions,
    rebuild: Annotated[bool, flag("--rebuild", "Start afresh. Feedback is kept.")] = False,
    semantic: SemanticOption = False,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Bring the search index up to date ahead of time.

    \b
    Examples:
      kg2rdf index --root ~/notes
      kg2rdf index --semantic
      kg2rdf index --rebuild
    """
    from kg2rdf import search

    report = search.index(options.open(), rebuild=rebuild, semantic=semantic, db=db)
    if as_json:
        return console.emit_json(report.to_json())
    vectors = "" if report.vectors is None else f", with {count(report.vectors, 'vector')}"
    console.say(
        f"The index holds {count(report.notes, 'note')} in {count(report.chunks, 'chunk')}{vectors}: "
        f"{report.updated:,} new or changed, {report.removed:,} removed."
    )


@with_vault_options
def feedback(
    options: VaultOptions,
    query: Annotated[str, option("WORDS", "What was searched for.")],
    path: Annotated[Path, option("PATH", "The result, as search printed it.")],
    event: Annotated[str, option("NAME", "read, open, cite or edit.")] = "read",
    success: Annotated[bool, flag("--success", "It helped, and should rise.")] = False,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record what became of a search result, so that one that helped rises.

    \b
    Example:
      kg2rdf feedback --query 'first program' --event read --path 'writings/Note G.md' --success
    """
    from kg2rdf import search
    from kg2rdf.search.learning import LOG

    vault = options.open([path])
    # Search prints paths from the root, wherever it is run.
    here = options.paths([path])[0]
    given = here if here.is_absolute() and here.exists() and not (vault.root / path).exists() else path
    record = search.feedback(vault, query, given, event=event, success=success, db=db)
    if as_json:
        return console.emit_json(record.to_json())
    effect = "will rise for this query and those like it" if success else "rises only with --success"
    console.say(f"Recorded in {LOG}. {record.path} {effect}.")
