"""Chooses the cause to name: the first that the tokens prove, or whose repair takes the parser further."""

from collections.abc import Mapping

from kg2rdf.base.text import shorten
from kg2rdf.core.store.faults import Fault
from kg2rdf.core.store.slips.attempt import PARSES, Attempt
from kg2rdf.core.store.slips.brackets import in_brackets
from kg2rdf.core.store.slips.characters import in_characters
from kg2rdf.core.store.slips.clauses import in_clauses, in_outline
from kg2rdf.core.store.slips.habits import in_habits
from kg2rdf.core.store.slips.patterns import in_patterns, in_signs
from kg2rdf.core.store.slips.scope import in_scope
from kg2rdf.core.store.slips.words import in_prefixes, in_words

# An open string hides brackets, and a lost bracket makes every clause after it look misplaced.
_FINDERS = (
    in_characters,
    in_prefixes,
    in_scope,
    in_habits,
    in_words,
    in_brackets,
    in_patterns,
    in_clauses,
    in_signs,
    in_outline,
)


def unreadable(query: str, offset: int) -> Fault:
    """All that can be said where no cause is sure."""
    if rest := query[offset:].strip().partition("\n")[0]:
        shown = "".join(c if c.isprintable() else " " for c in shorten(rest, 40))
        return Fault(offset, f"it cannot be read from here: {shown}")
    return Fault(len(query.rstrip()), "it ends too soon.")


def first_fault(text: str, prefixes: Mapping[str, str] | None) -> Fault | None:
    """None if Oxigraph can read the tokens. Without `prefixes`, any prefix is taken to be known."""
    query = Attempt(text, prefixes)
    if query.stop == PARSES:
        return None
    for finder in _FINDERS:
        if slip := next(filter(query.proves, finder(query)), None):
            return Fault(query[slip.place].start, slip.reason, slip.is_scope)
    if query.stop < len(query.tokens):
        return unreadable(text, query[query.stop].start)
    # The parser stops at the end, too, when it has read it all and finds it at odds with itself.
    end = query[query.stop - 1]
    if any(token.text == "}" for token in query.tokens) and end.kind != "word":
        return Fault(
            end.start, "it cannot be read as a whole. Check the variables that it selects and binds."
        )
    return unreadable(text, len(text))
