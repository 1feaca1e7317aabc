"""Infers where a field leads: which notes its links mean, and which plain values are links."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from kg2rdf.core.notes.names import Names, plain_value
from kg2rdf.core.ontology.model import BY_NAME, Ontology
from kg2rdf.schema.learning.evidence import Allowance, Column
from kg2rdf.schema.learning.naming import key_is, plain_name
from kg2rdf.schema.learning.samples import Sample, Value

_SEPARATORS = (",", ";")
_COULD_NAME_A_NOTE = re.compile(r"[^:/\\\[\]#|^\n]{1,60}").fullmatch
_MOST_TRIED = 300
"""So many values tell whether a field holds references."""


@dataclass(frozen=True)
class Targets:
    """The notes that a field can lead to."""

    names: Names
    types: Mapping[str, tuple[str, ...]]
    """By path, the nearest first."""
    ids: Mapping[str, Mapping[str, str]]
    """For each key that identifies notes, the path of the note with each value."""
    ontology: Ontology

    def of(self, value: Value, by: str, split: str, source: str) -> list[str | None]:
        """The path that each reference in a value means, or None. Attachments are left out."""
        texts = value.text.split(split) if split and value.shape != "link" else [value.text]
        texts = [text.strip() for text in texts if text.strip()]
        if value.shape != "link" and by in self.ids:
            return [self.ids[by].get(plain_value(text)) for text in texts]
        return [found.path for text in texts if not (found := self.names.resolve(text, source)).attachment]


def _could_be_chance(column: Column, ids: Mapping[str, str], found: int) -> bool:
    """Small numbers, such as ratings, are the ids of some notes wherever the ids run from 1."""
    numbers = [int(value.text, 0) for value in column.counts if value.shape == "integer"]
    if not numbers:
        return False
    low, high = min(numbers), max(numbers)
    taken = sum(
        low <= int(text) <= high for text in ids if text.isascii() and text.isdigit() and len(text) < 19
    )
    return bool((taken / (high - low + 1)) ** found > 0.001)


def by_value(column: Column, targets: Targets, is_edge: bool) -> tuple[str, str] | None:
    """The `by` and `split` under which plain values lead to other notes. `is_edge` is said of the key."""
    key = column.key
    # Links lead to notes whatever the plain values beside them are, so they are no evidence.
    pairs = [(note, v) for note in column.notes[:_MOST_TRIED] for v in note.fields[key] if v.shape != "link"]
    if not pairs or column.shapes.keys() - {"text", "integer", "digits", "link"}:
        return None
    suggested = is_edge or key_is("reference", key) or plain_name(key).startswith("related")
    marks = [mark for mark in _SEPARATORS if any(mark in value.text for _, value in pairs)]
    best, chosen = 0.0, None
    for by, split in ((by, split) for by in (*targets.ids, BY_NAME) for split in ("", *marks)):
        if by == BY_NAME and column.shapes["integer"] and not suggested:
            continue
        paths = [
            (note.path, path) for note, value in pairs for path in targets.of(value, by, split, note.path)
        ]
        others = [path for source, path in paths if path and path != source]
        share, found = len(others) / max(len(paths), 1), len(set(others))
        if share <= best or found < (2 if suggested else 3):
            continue
        # `methods: [A, B]` refers to methods, even if most of them have no note yet.
        kinds = {f"_{name}" for path in others for name in targets.types.get(path, ())}
        named = f"_{plain_name(key)}".endswith(tuple(kinds))
        if suggested or named:
            enough = share >= (0.1 if named else 0.5)
        else:
            enough = share >= 0.7 and not _could_be_chance(column, targets.ids.get(by, {}), found)
        if enough:
            best, chosen = share, (by, split)
    return chosen


def are_names(column: Column, targets: Targets) -> bool:
    """Whether the values that are no links are names without brackets: all could be, and some note has one."""
    plain = [value for value in column.counts if value.shape != "link"]
    named = all(value.shape == "text" and _COULD_NAME_A_NOTE(value.text) for value in plain)
    return named and any(any(targets.of(value, BY_NAME, "", "")) for value in plain)


def link_ends(
    column: Column, targets: Targets, by: str, split: str, allowance: Allowance
) -> tuple[tuple[str, ...], bool, str]:
    """The types that the links lead to, whether their notes must exist, and the evidence."""
    ends = [
        (note, path)
        for note in column.notes
        for value in note.fields[column.key]
        for path in targets.of(value, by, split, note.path)
    ]
    written = [(note, path) for note, path in ends if path]
    missing = {note for note, path in ends if not path}
    # A link to a note not yet written is nothing odd, so it takes many to show that a vault has none.
    unwritten = any(None in targets.of(value, by, split, "") for value in column.offered if value.text)
    varied = not missing and len({path for _, path in written}) >= 20
    attested = len(written) >= (20 if by in targets.ids or varied else 100) and not unwritten
    exists = attested and len(missing) < 3 and allowance.allows(missing, len(column.notes))
    to = _types(written, targets, allowance)
    if to:
        fitting = sum(not set(to).isdisjoint(targets.types.get(path, ())) for _, path in written)
        return to, exists, f"{fitting:,} of {len(written):,} linked notes fit"
    return to, exists, f"{len(written):,} of {len(ends):,} links lead to a note" if exists or by else ""


def _types(written: list[tuple[Sample, str]], targets: Targets, allowance: Allowance) -> tuple[str, ...]:
    """The narrowest type that fits nearly every linked note, or else a few well-attested ones."""
    linked = Counter(path for _, path in written)
    if len(written) < 4 or len(linked) < 2:
        return ()
    counts: Counter[str] = Counter()
    for path, times in linked.items():
        counts.update(dict.fromkeys(targets.types.get(path, ()), times))
    depth = {name: len(targets.ontology.with_supertypes(name)) for name in counts}
    parents = {parent for name in counts for parent in targets.ontology.node_types[name].parents}
    ranked = sorted(counts, key=lambda name: (-counts[name], -depth[name], name))
    leaves = [name for name in ranked if name not in parents]
    several = [tuple(leaves[:n]) for n in (2, 3) if len(leaves) >= n and counts[leaves[n - 1]] >= 3]
    sources = len({note for note, _ in written})
    shares = Counter(itertools.chain.from_iterable(targets.types.values()))
    broadest = [(name,) for name in ranked[:1] if len(written) >= 20]
    for choice in (tuple(leaves[:1]), *several, *broadest):
        wrong = {path for path in linked if set(choice).isdisjoint(targets.types.get(path, ()))}
        # Where most notes are of these types, links that lead to them say little.
        share = sum(shares[name] for name in choice) / len(targets.types)
        by_chance = share ** len(linked) > 0.05 or (share > 0.5 and wrong)
        # A note that many link to is no slip.
        if (
            not choice
            or (by_chance and (wrong or choice not in broadest))
            or any(linked[p] > 2 for p in wrong)
        ):
            continue
        if allowance.allows({note for note, path in written if path in wrong}, sources):
            return choice
    return ()
