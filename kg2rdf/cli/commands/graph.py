"""`kg2rdf graph` and its subcommands."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from kg2rdf.base.errors import Kg2rdfError, choose
from kg2rdf.cli import console
from kg2rdf.cli.graph_options import with_selection
from kg2rdf.cli.options import JsonOption, VaultOptions, new_app
from kg2rdf.cli.reach import reach

if TYPE_CHECKING:
    from kg2rdf.analysis.report import Report
    from kg2rdf.analysis.selection import Selection

app = new_app()
_FORMATS = ("text", "json", "mermaid", "dot", "svg", "canvas")
_NOTE = "An id, path, file name, title or alias."
Limit = Annotated[int, typer.Option(metavar="N", help="Show at most this many.")]
NoteA = Annotated[str, typer.Argument(metavar="A", help=_NOTE)]
NoteB = Annotated[str, typer.Argument(metavar="B", help="The other note.")]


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


def _show(report: "Report", as_json: bool) -> None:
    from kg2rdf.cli.graph_text import show

    if as_json:
        console.emit_json(report.to_json())
    else:
        show(report)


def _library_call(*, tag_edges: bool = False) -> Callable[[Callable[..., None]], None]:
    """A subcommand that only shows the result of the function of its name in `kg2rdf.analysis`.

    What it decorates gives the help, and the options that are the subcommand's own.
    """

    def register(command: Callable[..., None]) -> None:
        def run(
            options: VaultOptions, selection: "Selection", *, as_json: JsonOption = False, **own: Any
        ) -> None:
            from kg2rdf import analysis

            _show(getattr(analysis, command.__name__)(options.open(), **own, **selection), as_json)

        vault, chosen, json_, _ = inspect.signature(run).parameters.values()
        parameters = [vault, chosen, *inspect.signature(command).parameters.values(), json_]
        functools.update_wrapper(run, command).__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        app.command()(with_selection(tag_edges=tag_edges)(run))

    return register


@_library_call(tag_edges=True)
def stats() -> None:
    """The vault on one page.

    \b
    Example:
      kg2rdf graph stats --folder projects
    """


@_library_call()
def orphans() -> None:
    """Notes that no other note links to.

    \b
    Example:
      kg2rdf graph orphans --edges typed
    """


@_library_call()
def density() -> None:
    """How many links there are, of all that there could be.

    \b
    Example:
      kg2rdf graph density --type claim
    """


@_library_call()
def bridges(limit: Limit = 10) -> None:
    """Notes that most shortest routes pass through.

    \b
    Example:
      kg2rdf graph bridges --limit 20
    """


@_library_call()
def synthesis(limit: Limit = 10) -> None:
    """Unlinked pairs that seem to be about the same things.

    \b
    Example:
      kg2rdf graph synthesis --folder ideas
    """


@app.command()
@with_selection(tag_edges=True)
def traverse(
    options: VaultOptions,
    selection: "Selection",
    note: Annotated[str, typer.Argument(metavar="NOTE", help=_NOTE)],
    hops: Annotated[int, typer.Option(metavar="N", help="How far to go.")] = 2,
    limit: Limit = 50,
    format: Annotated[
        str, typer.Option(metavar="NAME", help="text, json, mermaid, dot, svg or canvas.")
    ] = "text",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the drawing here.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """The notes near a note, as a list or a drawing.

    \b
    Examples:
      kg2rdf graph traverse "Ada Lovelace" --hops 1
      kg2rdf graph traverse "Ada Lovelace" --format canvas --output Ada.canvas
    """
    from kg2rdf import analysis
    from kg2rdf.base.files import write_output

    format = choose("format", "json" if as_json else format, _FORMATS)
    if output and format in ("text", "json"):
        raise Kg2rdfError("--output writes a drawing. Add --format mermaid, dot, svg or canvas.")
    found = analysis.traverse(options.open(), note, hops=hops, limit=limit, **selection)
    if format in ("text", "json"):
        _show(found, format == "json")
    elif output:
        write_output(output, analysis.draw(found, format).encode("utf-8", "replace"))
    else:
        console.emit(analysis.draw(found, format))


@_library_call(tag_edges=True)
def clusters() -> None:
    """Communities of notes, each with a label.

    \b
    Example:
      kg2rdf graph clusters --json
    """


@app.command()
@with_selection(tag_edges=True)
def path(
    options: VaultOptions,
    selection: "Selection",
    a: NoteA,
    b: NoteB,
    directed: Annotated[bool, typer.Option("--directed", help="Follow links forwards only.")] = False,
    as_json: JsonOption = False,
) -> None:
    """A shortest route between two notes. Exit 1 if there is none.

    \b
    Example:
      kg2rdf graph path "Lord Byron" "Jacquard loom"
    """
    from kg2rdf import analysis

    _show(found := analysis.path(options.open(), a, b, directed=directed, **selection), as_json)
    raise typer.Exit(int(not found.path))


@_library_call()
def common(a: NoteA, b: NoteB) -> None:
    """Notes that both link to, and notes that link to both.

    \b
    Example:
      kg2rdf graph common "Ada Lovelace" "Charles Babbage"
    """


@_library_call()
def bidirectional(
    note: Annotated[str | None, typer.Argument(metavar="[NOTE]", help="Only this note's pairs.")] = None,
) -> None:
    """Pairs of notes that link both ways.

    \b
    Example:
      kg2rdf graph bidirectional "Analytical Engine"
    """


@_library_call()
def strength(
    a: NoteA,
    b: Annotated[
        str | None, typer.Argument(metavar="[B]", help="Without it, A's strongest connections.")
    ] = None,
    limit: Limit = 10,
) -> None:
    """How strongly two notes are connected, from 0 to 100.

    \b
    Examples:
      kg2rdf graph strength "Ada Lovelace" "Charles Babbage"
      kg2rdf graph strength "Ada Lovelace"
    """


@_library_call(tag_edges=True)
def connectivity() -> None:
    """How much of the vault can be reached from the rest.

    \b
    Example:
      kg2rdf graph connectivity --tag-edges
    """


@app.command()
@with_selection(tag_edges=True)
def hubs(
    options: VaultOptions,
    selection: "Selection",
    limit: Limit = 10,
    write: Annotated[
        str | None, typer.Option(metavar="TOPIC", help="Draft this topic's map as a new note.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the draft, and write nothing.")] = False,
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
        _show(analysis.hubs(options.open(), limit=limit, **selection), as_json)
    else:
        _show(analysis.write_hub(options.open(), write, dry_run=dry_run, **selection), as_json)


app.command()(reach)


@_library_call(tag_edges=True)
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A vault folder, a git revision or a graph.json.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The later one.")],
) -> None:
    """Two builds side by side, and what appeared or went.

    \b
    Examples:
      kg2rdf graph compare HEAD~5 .
      kg2rdf graph compare old/graph.json new/graph.json
    """
