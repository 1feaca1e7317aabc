"""`kg2rdf graph reach`."""

from typing import Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, with_vault_options
from kg2rdf.cli.search_options import DbOption, SemanticOption, TagsOption


@with_vault_options
def reach(
    options: VaultOptions,
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="The words of a search.")],
    expect: Annotated[
        list[str] | None, typer.Option(metavar="NOTE", help="Exit 1 if it is out of reach. Repeatable.")
    ] = None,
    hops: Annotated[int, typer.Option(metavar="N", min=0, help="How far to follow links.")] = 2,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="How many matches to start from.")] = 3,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many notes to list.")] = 20,
    edges: Annotated[str, typer.Option(metavar="KIND", help="all, or typed for typed edges only.")] = "all",
    folder: Annotated[list[str] | None, typer.Option(metavar="DIR", help="Only notes in it.")] = None,
    tag: TagsOption = None,
    kind: Annotated[list[str] | None, typer.Option("--type", metavar="TYPE", help="Only this type.")] = None,
    tag_edges: Annotated[bool, typer.Option("--tag-edges", help="A shared tag is a hop too.")] = False,
    semantic: SemanticOption = False,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Where a search starts, what links reach from there, and what they miss.

    \b
    Examples:
      kg2rdf graph reach punched cards
      kg2rdf graph reach 'punched cards' --expect 'Note G' --hops 1
    """
    from kg2rdf.cli.search_text import show_reach
    from kg2rdf.search import reach

    found = reach(
        options.open(),
        query,
        expect=expect or (),
        hops=hops,
        seeds=seeds,
        limit=limit,
        semantic=semantic,
        db=db,
        edges=edges,
        folder=folder or (),
        tag=tag or (),
        type=kind or (),
        tag_edges=tag_edges,
    )
    if as_json:
        console.emit_json(found.to_json())
    else:
        show_reach(found, limit)
    raise typer.Exit(int(not found.passed))
