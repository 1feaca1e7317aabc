"""`kg2rdf graph reach`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kg2rdf.cli import console
from kg2rdf.cli.graph_options import with_selection
from kg2rdf.cli.options import JsonOption, VaultOptions
from kg2rdf.cli.search_options import DbOption, SemanticOption

if TYPE_CHECKING:
    from kg2rdf.analysis.selection import Selection


@with_selection(tag_edges=True)
def reach(
    options: VaultOptions,
    selection: "Selection",
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="The words of a search.")],
    expect: Annotated[
        list[str] | None, typer.Option(metavar="NOTE", help="Exit 1 if it is out of reach. Repeatable.")
    ] = None,
    hops: Annotated[int, typer.Option(metavar="N", min=0, help="How far to follow links.")] = 2,
    seeds: Annotated[int, typer.Option(metavar="N", min=1, help="How many matches to start from.")] = 3,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="How many notes to list.")] = 20,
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
        **selection,
    )
    if as_json:
        console.emit_json(found.to_json())
    else:
        show_reach(found, limit)
    raise typer.Exit(int(not found.passed))
