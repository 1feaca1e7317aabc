"""The commands of search: `search`, `index` and `feedback`."""

import contextlib
import json
import re
from pathlib import Path
from typing import Annotated

import typer

from kg2rdf.base.errors import Kg2rdfError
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
    phrases: Annotated[
        list[str] | None, option("WORDS", "Only notes with these words in a row. Repeatable.", "--phrase")
    ] = None,
    without: Annotated[list[str] | None, option("WORD", "Only notes without this word. Repeatable.")] = None,
    folders: Annotated[
        list[str] | None, option("DIR", "Only notes in this folder. Repeat for either.", "--folder")
    ] = None,
    notes_only: Annotated[bool, flag("--notes-only", "Leave out the other kinds of file.")] = False,
    traverse_depth: Annotated[
        int | None, option("N", "Follow edges and links this far from the best matches.", min=0)
    ] = None,
    no_update: Annotated[
        bool, flag("--no-update", "Use the index as it is, without looking for changes.")
    ] = False,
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
      kg2rdf search --phrase 'punched cards' --without loom --folder machines
      kg2rdf search --tag client/acme --tag tool/x
    """
    from kg2rdf.cli.search_text import show_results
    from kg2rdf.search import search

    if words == ["-h"]:
        return console.say_lines(context.get_help())
    if not (words or phrases or tags or type or folders):
        context.fail("Give the words to look for, or a --tag, --type or --folder to list.")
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
        phrases=phrases or (),
        without=without or (),
        folders=folders or (),
        notes_only=notes_only,
        traverse_depth=traverse_depth,
        update=not no_update,
    )
    console.finish(found, as_json, show_results)


@with_vault_options
def index(
    options: VaultOptions,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", "--force", help="Start afresh. Feedback is kept.")
    ] = False,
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


def _json_object(text: str | None) -> dict[str, object] | None:
    if text is None:
        return None
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(text), dict):
            return found
    raise Kg2rdfError("""--metadata-json takes a JSON object, such as '{"run": 3}'.""")


@with_vault_options
def feedback(
    options: VaultOptions,
    query: Annotated[str, option("WORDS", "What was searched for.")],
    path: Annotated[Path, option("PATH", "The result, as search printed it.")],
    event: Annotated[
        str, option("NAME", "read, open, cite, edit, test_pass, test_fail or requery.")
    ] = "read",
    success: Annotated[bool, flag("--success", "It helped, and should rise.")] = False,
    failure: Annotated[bool, flag("--failure", "It did not help.")] = False,
    command: Annotated[str | None, option("TEXT", "A command to keep in the record.")] = None,
    metadata_json: Annotated[str | None, option("JSON", "An object to keep in the record.")] = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Record what became of a search result, so that one that helped rises.

    \b
    Example:
      kg2rdf feedback --query 'first program' --event read --path 'writings/Note G.md' --success
    """
    from kg2rdf import search
    from kg2rdf.search.learning import LOG, effect_of

    vault = options.open([path])
    # Search prints paths from the root, wherever it is run.
    here = options.paths([path])[0]
    given = here if here.is_absolute() and here.exists() and not (vault.root / path).exists() else path
    record = search.feedback(
        vault,
        query,
        given,
        event=event,
        success=success,
        db=db,
        failure=failure,
        command=command,
        metadata=_json_object(metadata_json),
    )
    if as_json:
        return console.emit_json(record.to_json())
    effect = {
        1: "will rise for this query and those like it",
        0: "keeps its place" if failure else "rises only with --success",
        -1: "will fall for this query and those like it",
    }[effect_of(record.to_json())]
    console.say(f"Recorded in {LOG}. {record.path} {effect}.")
