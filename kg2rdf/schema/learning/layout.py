"""Decides where each rule goes: under the one type that uses the field, or once for every note."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from kg2rdf.base.text import count
from kg2rdf.core.ontology.model import FieldRule, Ontology
from kg2rdf.schema.learning.evidence import Column
from kg2rdf.schema.learning.naming import class_for
from kg2rdf.schema.learning.rules import FEWEST, Claim, RuleMaker, counted
from kg2rdf.schema.learning.samples import Sample

EVERY_NOTE = ""
_NOTES_PER_USE = 500
"""A key that fewer than one note in so many has is not worth a line."""


@dataclass(frozen=True)
class Group:
    """The notes of a type, and what they and its templates hold."""

    notes: Sequence[Sample]
    columns: Mapping[str, Column]
    parent: str | None = None
    """A learned one."""
    matched_by: str | None = None
    """The key without which no note has the type, so that there is no use in requiring it."""


@dataclass
class Layout:
    rules: dict[str, dict[str, FieldRule]] = field(default_factory=dict)
    """By type, and then by key."""
    comments: dict[tuple[str, ...], str] = field(default_factory=dict)

    def add(self, owner: str, claim: Claim, evidence: str) -> None:
        self.rules.setdefault(owner, {})[claim.rule.name] = claim.rule
        self._comment(("node_types", owner) if owner else (), claim, evidence)

    def _comment(self, above: tuple[str, ...], claim: Claim, evidence: str) -> None:
        path = (*above, "fields", claim.rule.name)
        self.comments[path] = "; ".join((evidence, *claim.remarks))
        for held, inner in claim.inner.values():
            self._comment(path, inner, held)


def _of_type(name: str, column: Column, group: Group) -> str:
    if not column.notes:
        return "in the template"
    return f"{len(column.notes):,} of {count(len(group.notes), *_nouns(name))}"


def _nouns(name: str) -> tuple[str, str]:
    noun = name.replace("_", " ")
    if noun == "person":
        return noun, "people"
    if not class_for(name):  # it may be no English noun
        return "note", "notes"
    return noun, noun[:-1] + "ies" if noun[-1] == "y" and noun[-2:-1] not in "aeou" else noun + "s"


def _restated(wider: FieldRule) -> FieldRule:
    """A narrower rule that adds nothing. It has the wider one's flags, or the file would take them back."""
    flags = {key: getattr(wider, key) for key in ("many", "unique", "exists", "severity")}
    return FieldRule(wider.name, wider.kind, **flags)


def _narrowed(wider: FieldRule, whole: Column, column: Column, maker: RuleMaker) -> Claim | None:
    """What a type's own notes add to the rule that all notes with the key support."""
    settled = wider.to or wider.unique or wider.kind not in ("", "text", "link", "integer")
    if len(column.notes) < FEWEST or settled or wider.name in maker.typing_keys:
        return None
    claim = maker.claim(column)
    own = claim.rule
    if not wider.kind and own.kind not in ("", "text"):
        return replace(claim, rule=replace(own, many=wider.many, split=own.split if wider.many else ""))
    if (own.kind, own.by) != (wider.kind or "text", wider.by) or not (own.values or own.to or own.unique):
        return None
    # Books are reading or read, and projects active or done. A type that shares some values may need the rest.
    apart = all(whole.counts[value] == times for value, times in column.counts.items())
    if wider.values and not (apart and set(own.values) < set(wider.values)):
        return None
    severity = own.severity if own.values else wider.severity
    rule = replace(_restated(wider), values=own.values, to=own.to, unique=own.unique, severity=severity)
    return Claim(rule, claim.remarks if rule.to else ())


def _is_worth_a_line(column: Column, notes: int) -> bool:
    held = len(column.notes)
    if column.templates:
        return True
    # One `key:: value` may be a line of prose or of code.
    return held * _NOTES_PER_USE >= notes and (held > 1 or column.key not in column.notes[0].inline)


def _required_in(key: str, users: Sequence[str], groups: Mapping[str, Group], maker: RuleMaker) -> set[str]:
    found: set[str] = set()
    for name in users:
        group = groups[name]
        settled = group.parent in found or key == group.matched_by
        if not settled and maker.is_required(group.columns[key], group.notes):
            found.add(name)
    return found


def _claims(
    key: str, users: Sequence[str], groups: Mapping[str, Group], required: set[str], maker: RuleMaker
) -> dict[str, Claim]:
    """The rule that all uses of a key support, at its home, and then what each type below that adds."""
    whole, home = groups[EVERY_NOTE].columns[key], _home(key, users, groups, required)
    claims = {home: (wider := maker.claim(whole))}
    parents = {groups[name].parent for name in users}
    for name in users:
        if name != home and home in (EVERY_NOTE, groups[name].parent):
            own = None if name in parents else _narrowed(wider.rule, whole, groups[name].columns[key], maker)
            if own or name in required:
                claims[name] = own or Claim(_restated(wider.rule))
    return claims


def lay_out(groups: Mapping[str, Group], maker: RuleMaker, known: Ontology) -> Layout:
    """Rules for the keys that `known` has none for. `groups` has EVERY_NOTE, and a parent before its subtypes."""
    layout, everything = Layout(), groups[EVERY_NOTE]
    declared = {
        name: {key for rule in known.fields_of([name]).values() for key in (rule.name, *rule.aliases)}
        | {v.field for v in known.vocabularies if v.node_type in known.with_supertypes(name)}
        for name in groups
    }
    ruled = {rule.name for rule in known.all_fields()}
    for key, column in everything.columns.items():
        if key in declared[EVERY_NOTE] or not _is_worth_a_line(column, len(everything.notes)):
            continue
        users = [name for name, group in groups.items() if name and key in group.columns]
        if covered := {name for name in users if key in declared[name]}:
            users = [name for name in users if groups[name].columns[key].outside(covered)]
        required = _required_in(key, users, groups, maker)
        if covered or key in ruled:  # a wider rule could contradict the one that is there
            parents = {groups[name].parent for name in users}
            claims = {name: maker.claim(groups[name].columns[key]) for name in users if name not in parents}
        else:
            claims = _claims(key, users, groups, required, maker)
        for name, claim in claims.items():
            is_required = name in required or groups[name].parent in required
            evidence = _of_type(name, groups[name].columns[key], groups[name]) if name else counted(column)
            layout.add(name, replace(claim, rule=replace(claim.rule, required=is_required)), evidence)
    return layout


def _home(key: str, users: Sequence[str], groups: Mapping[str, Group], required: set[str]) -> str:
    """The smallest type that has every use of a key. A parent is home only to what all its notes have."""
    whole = groups[EVERY_NOTE].columns[key]
    uses = len(whole.notes), len(whole.templates)
    parents = {group.parent for group in groups.values()}
    homes = [
        name
        for name in users
        if (len(groups[name].columns[key].notes), len(groups[name].columns[key].templates)) == uses
        and (name not in parents or name in required)
        and groups[name].matched_by != key  # a note that misspells this key has no type to check it
    ]
    return min(homes, key=lambda name: len(groups[name].notes), default=EVERY_NOTE)
