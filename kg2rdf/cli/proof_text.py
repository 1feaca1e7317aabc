"""A proof for people."""

from kg2rdf.cli.console import paint, say
from kg2rdf.session.explaining import Explanation
from kg2rdf.session.proof_wording import because


def show_proof(found: Explanation) -> None:
    claim = f"{found.source} {found.edge} {found.target}"
    if not found.holds:
        say(f"{claim} does not hold: no note says so, and no rule gives it.")
        return
    say(f"{paint(claim, 'bold')} holds:")
    for number, reason in enumerate(found.reasons, 1):
        say(f"  ({number}) {reason.source} {paint(reason.edge, 'cyan')} {reason.target}")
        say(f"      {paint(str(because(reason)), 'dim')}")
