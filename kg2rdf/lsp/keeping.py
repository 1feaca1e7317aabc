"""Whether a completion or a suggestion leaves the rest of the frontmatter reading as it did."""

from collections import Counter
from collections.abc import Iterator

from kg2rdf.base.settings import Limits
from kg2rdf.base.yamltree import Node
from kg2rdf.core.notes.note import parse_text
from kg2rdf.editing.splices import Splice, apply
from kg2rdf.lsp.slots import Slot
from kg2rdf.lsp.written import Keys


def _leaves(node: Node, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(node.value, str):
        yield from [(keys, node.value.strip())] * bool(node.value.strip())
    elif isinstance(node.value, list):
        yield from (leaf for item in node.value for leaf in _leaves(item, keys))
    else:
        yield from (leaf for key, item in node.value.items() for leaf in _leaves(item, (*keys, key)))


def _values(text: str, limits: Limits) -> Counter[tuple[Keys, str]] | None:
    """None if it does not parse."""
    note = parse_text("", text, limits)
    is_unreadable = any(flaw.kind == "unreadable" for flaw in note.flaws)
    return None if is_unreadable else Counter(_leaves(Node(note.frontmatter, 1), ()))


def keeps_the_rest(text: str, slot: Slot, splice: Splice, limits: Limits) -> bool:
    """Slots go line by line, so only YAML's reader knows what a new word does to the lines around it."""
    if (before := _values(text, limits)) is None:
        return True
    if (after := _values(apply(text, [splice]), limits)) is None:
        return False
    if slot.quote and slot.is_closed and not slot.is_key:  # it may be one line of a longer value
        return True
    lost, own = list((before - after).elements()), slot.text.strip()
    if slot.is_key and slot.is_closed:  # its values go with it
        return all(keys[: len(slot.keys) + 1] == (*slot.keys, own) for keys, _ in lost)
    return lost in ([], [(slot.keys, own)])
