"""Makes the types that go by folders or tags give way to what a note says that it is, as with `type: meeting`."""

from collections.abc import Sequence
from dataclasses import replace

from kg2rdf.schema.learning.naming import is_usual_type
from kg2rdf.schema.learning.node_types import telling_keys, usual_keys
from kg2rdf.schema.learning.samples import Sample
from kg2rdf.schema.learning.signals import Label, Signal, key_counts


def _notes(label: Label) -> list[Sample]:
    return [sample for sample in label.samples if not sample.is_template]


def _are_alike(notes: Sequence[Sample], others: Sequence[Sample], stated: Signal) -> bool:
    """Whether the notes have most of the others' usual fields or, where those have none, no usual ones either."""
    usual, own = (set(usual_keys(some)) - {stated.key, "tags"} for some in (others, notes))
    counts = key_counts(notes)
    return sum(counts[key] * 2 >= len(notes) for key in usual) * 2 > len(usual) if usual else not own


def _own_name(name: str, label: Label, stated: Signal) -> str:
    """A folder Library in which the notes say `type: book` is the type book, and no second type."""
    members = set(_notes(label))
    said = [other for other, found in stated.labels.items() if not members.isdisjoint(found.samples)]
    if len(said) != 1 or (is_usual_type(name) and not is_usual_type(said[0])):
        return name
    saying = _notes(stated.labels[said[0]])
    inside, silent = members.intersection(saying), list(members.difference(saying))
    is_most = len(inside) * 2 >= len(members) and len(inside) >= 0.9 * len(saying)
    return said[0] if is_most and (not silent or _are_alike(silent, saying, stated)) else name


def _strangers(name: str, label: Label, stated: Signal) -> dict[str, list[Sample]]:
    """The label's notes that are something else, by what they say. Wines that say `type: red` are wines still."""
    members, saying = set(_notes(label)), set(stated.samples())
    own = list(members - saying | members.intersection(stated.labels.get(name, Label()).samples))
    found = {}
    for other, theirs in stated.labels.items() if len(own) > 1 else ():
        notes = [note for note in theirs.samples if note in members and other != name]
        if notes and not _are_alike(notes, own, stated):
            found[other] = notes
    return found


def _without(label: Label, strangers: Sequence[Sample]) -> Label | None:
    """A match cannot say "but not", so it asks for a key that only its own notes have."""
    others = set(strangers)
    own = [note for note in _notes(label) if note not in others]
    if not (keys := telling_keys(own, strangers, 1)):
        return None
    return Label(label.written, [s for s in label.samples if not s.fields.keys().isdisjoint(keys)], keys)


def give_way(chosen: Sequence[Signal], stated: Signal) -> list[Signal]:
    """The chosen signals, and then the labels of `stated` that they gave way to."""
    result, believed = [], set()
    for signal in chosen:
        if signal.part == "field" or signal.standing == "type":
            result.append(signal)
            continue
        labels: dict[str, Label] = {}
        for name, label in signal.labels.items():
            if (new := _own_name(name, label, stated)) not in (*signal.labels, *labels):
                believed.add(name := new)
            if strangers := _strangers(name, label, stated):
                believed |= {name, *strangers}
                narrowed = _without(label, [note for notes in strangers.values() for note in notes])
                saying = len(stated.labels.get(name, Label()).samples)
                if not narrowed and saying * 2 >= len(label.samples) - sum(map(len, strangers.values())):
                    continue
                label = narrowed or label
            labels[name] = label
        result += [replace(signal, labels=labels)] * bool(labels)
    taken = {name for signal in chosen if signal.standing == "type" for name in signal.labels}
    added = {name: label for name, label in stated.labels.items() if name in believed - taken}
    return result + [replace(stated, labels=added)] * bool(added)
