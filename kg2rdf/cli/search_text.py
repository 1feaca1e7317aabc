"""Search results and reach reports, for people."""

from typing import TYPE_CHECKING

from kg2rdf.base.text import count
from kg2rdf.cli.console import paint, say, table, warn
from kg2rdf.search import SearchResults

if TYPE_CHECKING:
    from kg2rdf.search.reaching import Placed, Reach


def show_results(found: SearchResults) -> None:
    if not found.results:
        say("No note matches.")
    for hint in found.hints:
        warn(f"hint: {hint}")
    width = len(str(len(found)))
    indent = " " * (width + 2)
    for place, hit in enumerate(found, 1):
        title = paint(hit.title, "bold") + (paint(" (deprecated)", "yellow") if hit.deprecated else "")
        say(f"{place:>{width}}. {title}  {paint(f'{hit.path}:{hit.line}', 'cyan')}")
        if hit.snippet != hit.title:
            say(indent + hit.snippet)
        if hit.via:
            say(indent + paint(f"found through {hit.via}", "dim"))
        if hit.explain:
            parts = " + ".join(f"{name} {value:.3f}" for name, value in hit.explain.items())
            say(indent + paint(f"score {hit.score:.3f} = {parts}", "dim"))


def _distance(note: "Placed") -> str:
    if note.distance is None:
        return "no route"
    return f"{count(note.distance, 'hop')} away" if note.distance else "a start"


def show_reach(found: "Reach", limit: int) -> None:
    further = sorted((note for note in found.reached if note.hop), key=lambda note: not note.matches)
    if found.seeds:
        say(paint(f"The search starts from {count(len(found.seeds), 'note')}", "bold"))
        table((), [[note.title, note.path] for note in found.seeds], "  ")
        say("\n" + paint(f"Within {count(found.hops, 'hop')} it reaches {len(further):,} more", "bold"))
    else:
        say("No note matches, so there is nowhere to start.")
    rows = [
        [note.hop, note.path, f"through {note.via.title}", "matches" * note.matches]
        for note in further[:limit]
        if note.via
    ]
    table((), rows, "  ")
    if len(further) > limit:
        say(f"  and {len(further) - limit:,} more (--limit)")
    if found.unreachable:
        say("\n" + paint("Out of reach", "bold"))
        table((), [[note.path, _distance(note)] for note in found.unreachable], "  ")
        if found.omitted:
            say(f"  and {found.omitted:,} more (--limit)")
        if found.seeds:
            say("A map that links them would help: `kg2rdf graph hubs` suggests one, and --write drafts it.")
    elif found.seeds:
        say("\nEvery matching note is within reach.")
    for number, note in enumerate(found.expected):
        verdict = paint("reached", "green") if note.reached else paint("out of reach", "red")
        say("\n" * (not number) + f"Expected {note.path}: {verdict} ({_distance(note)}).")
