"""`kg2rdf graph` and its subcommands."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer.core import TyperGroup

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.base.files import write_output
from kg2rdf.cli import console
from kg2rdf.cli.options import (
    Command,
    DbOption,
    JsonOption,
    NoteArgument,
    SemanticOption,
    VaultOptions,
    argument,
    flag,
    new_app,
    option,
    with_options,
    with_vault_options,
)

if TYPE_CHECKING:
    from kg2rdf.analysis.report import Report
    from kg2rdf.analysis.selection import Selection
    from kg2rdf.session.vault import Vault

app = new_app()
_FORMATS = ("text", "json", "mermaid", "dot", "svg", "canvas")
Limit = Annotated[int, option("N", "Show at most this many.")]
NoteA = Annotated[str, argument("A", "An id, path, file name, title or alias.")]
NoteB = Annotated[str, argument("B", "The other note.")]


class _StatsByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """The subcommand may also follow its options, as in `graph --root notes orphans`."""
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help")):
            commands = self.commands.values()
            valued = {
                o for c in commands for p in c.params if not getattr(p, "is_flag", True) for o in p.opts
            }
            at = 0
            while at < len(args) and args[at].startswith("-"):
                at += 2 if args[at] in valued else 1
            args = [*(args[at : at + 1] or ["stats"]), *args[:at], *args[at + 1 :]]
        return super().parse_args(ctx, args)


@app.callback(cls=_StatsByDefault)
def _graph() -> None:
    """Analyse the links between notes. With no subcommand, stats.

    \b
    Examples:
      kg2rdf graph --root ~/notes
      kg2rdf graph traverse "Ada Lovelace" --format mermaid
      kg2rdf graph hubs --tag client/acme
    """


@dataclass
class _SelectionOptions:
    """Which notes and edges an analysis sees."""

    edges: Annotated[str, option("KIND", "all, or typed for typed edges only.")] = "all"
    folder: Annotated[list[str] | None, option("PATH", "Only notes in here, from the root. Repeatable.")] = (
        None
    )
    tag: Annotated[list[str] | None, option("TAG", "Only notes with this tag. Two mean both.")] = None
    type: Annotated[list[str] | None, option("TYPE", "Only notes of this type. Repeatable.")] = None
    tag_edges: Annotated[bool, flag("--tag-edges", "Join the notes that share a tag.")] = False


def _subcommand(*, tag_edges: bool = False) -> Callable[[Command], object]:
    """Add a subcommand that takes the vault's `options` and the `selection`."""
    names = ["edges", "folder", "tag", "type"] + ["tag_edges"] * tag_edges
    return lambda command: app.command()(
        with_vault_options(with_options(command, "selection", _SelectionOptions, names, dict))
    )


def _finish(report: "Report", as_json: bool, failed: bool = False) -> None:
    from kg2rdf.cli.graph_text import show

    console.finish(report, as_json, show, failed)


def _finish_with_next_step(report: "Report", as_json: bool, vault: "Vault", selection: "Selection") -> None:
    """The command that the report ends with is for the same vault and the same notes."""
    from kg2rdf.analysis.pasting import vault_options
    from kg2rdf.cli.graph_text import show, suggest

    words = list(vault_options(vault.session.settings()))
    words += ["--edges", "typed"] * (selection.get("edges") == "typed")
    for name in ("folder", "tag", "type"):
        words += (word for value in selection.get(name) or () for word in (f"--{name}", value))  # type: ignore[attr-defined]
    words += ["--tag-edges"] * selection.get("tag_edges", False)

    def shown(found: "Report") -> None:
        show(found)
        suggest(found, words)

    console.finish(report, as_json, shown)


def _runs_analysis_of_same_name(*, tag_edges: bool = False) -> Callable[[Command], object]:
    """Add a subcommand that only shows the result of the function of its name in `kg2rdf.analysis`.

    What it decorates gives the help, and the options that are the subcommand's own.
    """

    def add(command: Command) -> object:
        @functools.wraps(command)
        def run(options: VaultOptions, selection: "Selection", as_json: bool, **own: Any) -> None:
            from kg2rdf import analysis

            found = getattr(analysis, command.__name__)(vault := options.open(), **own, **selection)
            _finish_with_next_step(found, as_json, vault, selection)

        return _subcommand(tag_edges=tag_edges)(run)

    return add


@_runs_analysis_of_same_name(tag_edges=True)
def stats(as_json: JsonOption = False) -> None:
    """The vault on one page.

    \b
    Example:
      kg2rdf graph stats --folder projects
    """


@_runs_analysis_of_same_name()
def orphans(as_json: JsonOption = False) -> None:
    """Notes that no other note links to.

    \b
    Example:
      kg2rdf graph orphans --edges typed
    """


@_runs_analysis_of_same_name()
def density(as_json: JsonOption = False) -> None:
    """How many links there are, of all that there could be.

    \b
    Example:
      kg2rdf graph density --type claim
    """


@_runs_analysis_of_same_name()
def bridges(limit: Limit = 10, as_json: JsonOption = False) -> None:
    """Notes that most shortest routes pass through.

    \b
    Example:
      kg2rdf graph bridges --limit 20
    """


@_runs_analysis_of_same_name()
def synthesis(limit: Limit = 10, as_json: JsonOption = False) -> None:
    """Unlinked pairs that seem to be about the same things.

    \b
    Example:
      kg2rdf graph synthesis --folder ideas
    """


@_subcommand(tag_edges=True)
def traverse(
    options: VaultOptions,
    selection: "Selection",
    note: NoteArgument,
    hops: Annotated[int, option("N", "How far to go.")] = 2,
    limit: Limit = 50,
    format: Annotated[str, option("NAME", "text, json, mermaid, dot, svg or canvas.")] = "text",
    output: Annotated[Path | None, option("FILE", "Write the drawing here.", "--output", "-o")] = None,
    as_json: JsonOption = False,
) -> None:
    """The notes near a note, as a list or a drawing.

    \b
    Examples:
      kg2rdf graph traverse "Ada Lovelace" --hops 1
      kg2rdf graph traverse "Ada Lovelace" --format canvas --output Ada.canvas
    """
    from kg2rdf import analysis

    format = choose("format", "json" if as_json else format, _FORMATS)
    if output and format in ("text", "json"):
        raise Kg2rdfError("--output writes a drawing. Add --format mermaid, dot, svg or canvas.")
    found = analysis.traverse(options.open(), note, hops=hops, limit=limit, **selection)
    if format in ("text", "json"):
        _finish(found, format == "json")
    elif output:
        write_output(output, analysis.draw(found, format).encode("utf-8", "replace"))
    else:
        console.emit(analysis.draw(found, format))


@_runs_analysis_of_same_name(tag_edges=True)
def clusters(as_json: JsonOption = False) -> None:
    """Communities of notes, each with a label.

    \b
    Example:
      kg2rdf graph clusters --json
    """


@_subcommand(tag_edges=True)
def path(
    options: VaultOptions,
    selection: "Selection",
    a: NoteA,
    b: NoteB,
    directed: Annotated[bool, flag("--directed", "Follow links forwards only.")] = False,
    as_json: JsonOption = False,
) -> None:
    """A shortest route between two notes. Exit 1 if there is none.

    \b
    Example:
      kg2rdf graph path "Lord Byron" "Jacquard loom"
    """
    from kg2rdf import analysis

    found = analysis.path(options.open(), a, b, directed=directed, **selection)
    _finish(found, as_json, failed=not found.path)


@_runs_analysis_of_same_name()
def common(a: NoteA, b: NoteB, as_json: JsonOption = False) -> None:
    """Notes that both link to, and notes that link to both.

    \b
    Example:
      kg2rdf graph common "Ada Lovelace" "Charles Babbage"
    """


@_runs_analysis_of_same_name()
def bidirectional(
    note: Annotated[str | None, argument("[NOTE]", "Only this note's pairs.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Pairs of notes that link both ways.

    \b
    Example:
      kg2rdf graph bidirectional "Analytical Engine"
    """


@_runs_analysis_of_same_name()
def strength(
    a: NoteA,
    b: Annotated[str | None, argument("[B]", "Without it, A's strongest connections.")] = None,
    limit: Limit = 10,
    as_json: JsonOption = False,
) -> None:
    """How strongly two notes are connected, from 0 to 100.

    \b
    Examples:
      kg2rdf graph strength "Ada Lovelace" "Charles Babbage"
      kg2rdf graph strength "Ada Lovelace"
    """


@_runs_analysis_of_same_name(tag_edges=True)
def connectivity(as_json: JsonOption = False) -> None:
    """How much of the vault can be reached from the rest.

    \b
    Example:
      kg2rdf graph connectivity --tag-edges
    """


@_subcommand(tag_edges=True)
def hubs(
    options: VaultOptions,
    selection: "Selection",
    limit: Limit = 10,
    write: Annotated[str | None, option("TOPIC", "Draft this topic's map as a new note.")] = None,
    dry_run: Annotated[bool, flag("--dry-run", "Show the draft, and write nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Topics whose notes are scattered, with no note that links them.

    \b
    Examples:
      kg2rdf graph hubs
      kg2rdf graph hubs --write computing --dry-run
    """
    from kg2rdf import analysis

    if write is None:
        found = analysis.hubs(vault := options.open(), limit=limit, **selection)
        _finish_with_next_step(found, as_json, vault, selection)
    else:
        _finish(analysis.write_hub(options.open(), write, dry_run=dry_run, **selection), as_json)


@_subcommand(tag_edges=True)
def reach(
    options: VaultOptions,
    selection: "Selection",
    query: Annotated[list[str], argument("QUERY", "The words of a search.")],
    expect: Annotated[list[str] | None, option("NOTE", "Exit 1 if it is out of reach. Repeatable.")] = None,
    hops: Annotated[int, option("N", "How far to follow links.", min=0)] = 2,
    seeds: Annotated[int, option("N", "How many matches to start from.", min=1)] = 3,
    limit: Annotated[int, option("N", "How many notes to list.", min=1)] = 20,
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
    console.finish(found, as_json, lambda _: show_reach(found, limit), failed=not found.passed)


@_runs_analysis_of_same_name(tag_edges=True)
def compare(
    a: Annotated[str, argument("A", "A vault folder, a git revision or a graph.json.")],
    b: Annotated[str, argument("B", "The later one.")],
    as_json: JsonOption = False,
) -> None:
    """Two builds side by side, and what appeared or went.

    \b
    Examples:
      kg2rdf graph compare HEAD~5 .
      kg2rdf graph compare old/graph.json new/graph.json
    """
