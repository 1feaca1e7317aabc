"""A proof for people."""

from kg2rdf.base.text import with_and
from kg2rdf.cli.console import paint, say
from kg2rdf.session.explaining import Explanation, Reason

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


def _why(reason: Reason) -> str:
    if reason.rule == "asserted":
        return (
            f"written at {reason.path}:{reason.line}"
            if reason.line
            else f"written in {reason.path or 'the vocabulary'}"
        )
    premises = with_and([f"({n})" for n in reason.premises])
    where = f"{reason.axiom_path}:{reason.axiom_line}" if reason.axiom_line else reason.axiom_path
    if reason.axiom == reason.target:
        return f"from {premises}, " * bool(premises) + f"by what that class means ({where})"
    if reason.rule in _RULES:
        return _RULES[reason.rule].format(premises, edge=reason.edge) + f" ({where})" * bool(where)
    return (
        f"from {premises}, " * bool(premises)
        + f"by {reason.axiom or reason.rule} ({where or 'the shipped ontology'})"
    )


def show_proof(found: Explanation) -> None:
    claim = f"{found.source} {found.edge} {found.target}"
    if not found.holds:
        say(f"{claim} does not hold: no note says so, and no rule gives it.")
        return
    say(f"{paint(claim, 'bold')} holds:")
    for number, reason in enumerate(found.reasons, 1):
        say(f"  ({number}) {reason.source} {paint(reason.edge, 'cyan')} {reason.target}")
        say(f"      {paint(_why(reason), 'dim')}")
