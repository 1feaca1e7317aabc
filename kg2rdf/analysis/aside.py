"""What to say of the files that Obsidian's settings keep out of the analyses."""

from collections.abc import Iterable

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings


def count_aside(settings: Settings, paths: Iterable[str]) -> int:
    return sum(map(settings.obsidian.sets_aside, paths))


def refuse_aside(settings: Settings, path: str) -> None:
    """Stop at a note that was asked for by name, and about which an analysis would say nothing."""
    if settings.obsidian.is_template(path):
        raise Kg2rdfError(
            "This is a template, and the analyses leave templates out. "
            "Name another note, or move it out of Obsidian's template folder.",
            path,
        )
    if settings.obsidian.is_excluded(path):
        raise Kg2rdfError(
            "This is an excluded file, and the analyses leave those out. "
            'Name another note, or take it off "Excluded files" in Obsidian\'s settings.',
            path,
        )
