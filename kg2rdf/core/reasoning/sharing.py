"""What the rules that copy triples between things that are the same should start from.

Such a rule reads every triple. Run plainly, it takes time with the cube of the number of things that are one.
"""

from collections.abc import Iterable

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import Triple
from kg2rdf.core.reasoning.rules import SAME, Rule, is_shared
from kg2rdf.core.reasoning.workspace import Binding, Workspace, bindings


def _patterns(rule: Rule) -> tuple[Triple, Triple]:
    """That two things are the same, and what is said of the first."""
    same, said = sorted(rule.body, key=lambda pattern: pattern[1] != SAME)
    return same, said


def _with_twins(
    space: Workspace, seeds: list[Binding], name: str, backwards: bool
) -> dict[str, frozenset[str]]:
    """Each value of the variable that is the same as something else, with all that it is."""
    found = {}
    for term in {seed[name] for seed in seeds}:
        pairs = space.triples(space.known, *(("", SAME, term) if backwards else (term, SAME, "")))
        if len(same := frozenset(end for pair in pairs for end in pair[::2])) > 1:
            found[term] = same
    return found


def to_copy(space: Workspace, rule: Rule, pattern: Triple, new: list[Triple]) -> tuple[Triple, list[Binding]]:
    """For new triples of one of its patterns: the pattern that is left to join, and the values to join it with."""
    same, said = _patterns(rule)
    if pattern == same:
        wanted = (
            [thing if term == same[0] else "" for term in said] for thing in {triple[0] for triple in new}
        )
        new = [
            triple for terms in wanted for triple in space.triples(space.known, *terms) if triple[1] != SAME
        ]
    if (name := same[0]) != said[1]:  # the rule's filter would drop the rest, which are most
        new = [triple for triple in new if is_shared(triple[1])]
    seeds = bindings(said, new)
    twins = _with_twins(space, seeds, name, False)
    # Things that are all the same give each other the same copies, so two of them do for all.
    alike = grouped(
        ((twins[seed[name]], *(term for other, term in seed.items() if other != name)), seed)
        for seed in seeds
        if seed[name] in twins
    )
    return same, [seed for found in alike.values() for seed in found[:2]]


def possible_copies(space: Workspace, rule: Rule, triples: Iterable[Triple]) -> list[Binding]:
    """Values for its head."""
    seeds, name = bindings(rule.head[0], triples), _patterns(rule)[0][2]
    twins = _with_twins(space, seeds, name, True)
    return [seed for seed in seeds if seed[name] in twins]
