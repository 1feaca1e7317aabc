"""The entry point: finds the command, runs it, and turns errors into messages and exit codes."""

import atexit
import gc
import importlib
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.version import __version__
from kg2rdf.cli import console, streams
from kg2rdf.cli.options import new_app

# The module under commands/ that has each command: as a function of its name, or else as the group `app`.
_MODULES = {
    name: module
    for module, names in {
        "changes": ("diff",),
        "editing": ("fix", "link", "deprecate", "rename", "render"),
        "exchange": ("export", "push"),
        "graph": ("graph",),
        "hook": ("hook",),
        "importing": ("import",),
        "ontology": ("ontology",),
        "paper": ("paper",),
        "query": ("query", "explain"),
        "regress": ("regress",),
        "search": ("search", "index", "feedback"),
        "serving": ("serve", "mcp", "lsp"),
        "setup": ("init", "doctor"),
        "validate": ("validate", "analyze"),
    }.items()
    for name in names
}
# A word to search for may start with a hyphen. `-h` is no option there, or `-hello` would ask for help.
_CONTEXTS = {"search": {"ignore_unknown_options": True, "help_option_names": ["--help"]}}


class _Commands(TyperGroup):
    """Builds only the command that is asked for, since building them all would slow every start."""

    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(_MODULES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _MODULES:
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            ctx.fail(f'No such command "{console.safe(cmd_name)}".{did_you_mean(cmd_name, _MODULES)}')
        module = importlib.import_module(f"kg2rdf.cli.commands.{_MODULES[cmd_name]}")
        if (own := getattr(module, "app", None)) is None:
            function = getattr(module, "import_" if cmd_name == "import" else cmd_name)
            (own := new_app()).command(context_settings=_CONTEXTS.get(cmd_name))(function)
        command = typer.main.get_command(own)
        command.name = cmd_name
        return command

    def invoke(self, ctx: Any) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                console.progress.clear()
                sys.stdout.flush()
        except BrokenPipeError:
            raise typer.Exit(streams.CLOSED_PIPE) from None
        except Kg2rdfError as error:
            console.complain(error)
        except OSError as error:
            if not streams.output_is_lost():
                where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
                console.warn(f"kg2rdf: {where}{error.strerror or error}.")
        except MemoryError:
            console.warn("kg2rdf: Out of memory. Narrow the vault with --exclude, or the query with LIMIT.")
        raise typer.Exit(2)


app = typer.Typer(
    cls=_Commands,
    name="kg2rdf",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(asked: bool) -> None:
    if asked:
        console.say(f"kg2rdf {__version__}")
        raise typer.Exit()


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", is_eager=True, callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Validate, query and export a vault of Markdown notes as an RDF graph.

    \b
    Examples:
      kg2rdf validate --root ~/notes
      kg2rdf query 'SELECT ?part ?whole { ?part rel:part_of ?whole }'
      kg2rdf export --format turtle --output notes.ttl

    Exit status: 0 fine, 1 findings or a failed check, 2 bad usage or input, 141 a closed pipe.
    """


def _leave(ending: list[SystemExit]) -> None:
    """Skip freeing the graph, which the exception's frames keep alive: that takes a twentieth of a cold run."""
    if ending and isinstance(code := ending[0].code or 0, int):
        os._exit(streams.final_status(code))


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and not sys.flags.utf8_mode:
        # A strict C locale. Arguments and file names are UTF-8 all the same, which only a new start can say.
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    streams.watch()
    gc.set_threshold(1_000_000, 50, 100)  # a run makes many objects and almost no cycles
    progress.listen(console.progress, console.complain)
    ending: list[SystemExit] = []
    atexit.register(_leave, ending)  # first, so that it runs after every other handler
    try:
        app(prog_name="kg2rdf")
    except SystemExit as leaving:
        ending.append(leaving)
        raise
    except Exception:
        if not streams.output_is_lost():
            raise
        ending.append(SystemExit(2))
