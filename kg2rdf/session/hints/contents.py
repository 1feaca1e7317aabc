"""Hints on a note's property that is asked of a task or a file, which have properties of their own."""

from collections.abc import Iterator

import pyoxigraph as ox

from kg2rdf.base.terms import FIELD, ITEM, KG, RDFS
from kg2rdf.session.hints.evidence import Evidence
from kg2rdf.session.hints.query_conditions import Conditions

_LABEL = f"{RDFS}label"
# The terms that show what a subject is, and what it has in place of a note's properties.
_KINDS = {
    "A task or an item": (
        "Task Item itemText done mark",
        {f"{KG}tag": "itemTag", f"{KG}linksTo": "itemLink", f"{KG}line": "startLine", _LABEL: "itemText"},
    ),
    "A section": ("Section heading level", {f"{KG}line": "startLine", _LABEL: "heading"}),
    "A file that is not a note": (
        "File Canvas Base extension",
        {f"{KG}path": "file", f"{KG}linksTo": "refersTo"},
    ),
}


def on_borrowed_properties(graph: Evidence, found: Conditions) -> Iterator[str]:
    for kind, (signs, instead) in _KINDS.items():
        terms = {ox.NamedNode(KG + name) for name in signs.split()}
        direct = [pattern for pattern in found.patterns if list(pattern.steps) == [pattern.last]]
        subjects = {pattern.subject for pattern in direct if {pattern.last, pattern.value} & terms}
        for asked in (pattern.last for pattern in direct if pattern.subject in subjects and pattern.last):
            own = asked.value in instead and KG + instead[asked.value]
            if "itemTag" in instead.values() and asked.value.startswith(FIELD):
                own = ITEM + asked.value.removeprefix(FIELD)
            if own:
                yield f"{kind} has no {graph.show(asked)}. Write {graph.show(ox.NamedNode(own))}."
