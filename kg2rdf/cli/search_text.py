"""Search results, regression reports and reach reports, for people."""

from kg2rdf.cli.console import paint, say
from kg2rdf.search import SearchResults


def show_results(found: SearchResults) -> None:
    if not found.results:
        say("No note matches.")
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
