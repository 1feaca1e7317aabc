"""An interface as facts, and what counts as breaking them.

A fact is a subject and its traits, written `kg2rdf.search.search(limit) :: keyword | default=10`. A later
release may add subjects and traits and may lose none. `required` is the reverse: it may go and may not come.
"""

import re
from collections import defaultdict

REQUIRED = "required"


def new_facts():
    return defaultdict(set)


def to_text(facts):
    """A line for each subject, less the lists that the line of their items implies."""
    names = [name for name in sorted(facts) if facts[name] != {"list"} or f"{name}[]" not in facts]
    return "".join(
        f"{name} :: {' | '.join(sorted(facts[name]))}".removesuffix(" :: ") + "\n" for name in names
    )


def from_text(text):
    pairs = (line.partition(" :: ") for line in text.splitlines())
    return {name: set(traits.split(" | ")) - {""} for name, _, traits in pairs}


def breaks(released, today):
    """A sentence for each way in which a program written for `released` could fail today."""
    found = []
    for name, traits in released.items():
        if name not in today:
            found.append(f"{name} is gone")
        elif lost := traits - today[name] - {REQUIRED, "null"}:  # A value may be filled in.
            found.append(f"{name} had {sorted(lost)} and now has {sorted(today[name])}")
    for name, traits in today.items():
        # An argument is written `owner(argument)`. A new owner may require what it likes.
        owner = re.sub(r"\([^()]*\)$", "", name)
        if REQUIRED in traits and owner in released and REQUIRED not in released.get(name, ()):
            found.append(f"{name} is now required")
    return found
