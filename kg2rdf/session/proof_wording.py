"""Says why one step of a proof holds."""

from typing import NamedTuple

from kg2rdf.base.text import with_and
from kg2rdf.session.explaining import Reason
from kg2rdf.session.places import Place

_RULES = {
    "inverse": "the inverse of {0}",
    "symmetric": "from {0}, since {edge} is symmetric",
    "subproperty": "from {0}, by subproperty",
    "equivalent": "equivalent to {0}",
    "transitive": "from {0}, since {edge} is transitive",
    "same-subject": "from {0}: what is said of one is said of the other",
    "same-object": "from {0}: what points at one points at the other",
    "same-property": "from {0}, since the properties are the same",
}


class Because(NamedTuple):
    """The words around a place, which a front end may make a link."""

    before: str
    place: Place | None = None
    after: str = ""

    def __str__(self) -> str:
        return f"{self.before}{self.place or ''}{self.after}"


def because(reason: Reason) -> Because:
    if reason.rule == "asserted":
        if not reason.path:
            return Because("written in the vocabulary")
        return Because("written at " if reason.line else "written in ", Place(reason.path, reason.line))
    premises = with_and([f"({n})" for n in reason.premises])
    start = f"from {premises}, " * bool(premises)
    if reason.axiom == reason.target:
        words = f"{start}by what that class means"
    elif reason.rule in _RULES:
        words = _RULES[reason.rule].format(premises, edge=reason.edge)
        if not reason.axiom_path:
            return Because(words)
    else:
        words = f"{start}by {reason.axiom or reason.rule}"
    return Because(f"{words} (", Place(reason.axiom_path, reason.axiom_line), ")")
