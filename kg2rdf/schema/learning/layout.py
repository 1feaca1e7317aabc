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


def _narrowed(wider: FieldRule, column: Column, maker: RuleMaker) -> Claim:
    """What a type's own notes add to the rule for every note. The flags are repeated, as the file would read."""
    rule = FieldRule(wider.name, wider.kind, many=wider.many, unique=wider.unique, exists=wider.exists)
    rule = replace(rule, severity=wider.severity)
    settled = wider.values or wider.to or wider.unique or wider.kind not in ("", "text", "link", "integer")
    if len(column.notes) < FEWEST or settled:
        return Claim(rule)
    own = maker.claim(column)
    if not wider.kind and own.rule.kind not in ("", "text"):
        return replace(own, rule=replace(own.rule, many=wider.many, split=own.rule.split * wider.many))
    if (own.rule.kind, own.rule.by) != (wider.kind or "text", wider.by):
        return Claim(rule)
    severity = own.rule.severity if own.rule.values else rule.severity
    rule = replace(rule, values=own.rule.values, to=own.rule.to, unique=own.rule.unique, severity=severity)
    return Claim(rule, own.remarks if rule.to else ())


def _is_worth_a_line(column: Column, notes: int) -> bool:
    held = len(column.notes)
    if column.templates:
        return True
    # One `key:: value` may be a line of prose or of code.
    return held * _NOTES_PER_USE >= notes and (held > 1 or column.key not in column.notes[0].inline)


def lay_out(
    groups: Mapping[str, Group], maker: RuleMaker, aliases: Mapping[str, Sequence[str]], known: Ontology
) -> Layout:
    """Rules for the keys that `known` has none for. `groups` has EVERY_NOTE, and a parent before its subtypes."""
    layout, everything = Layout(), groups[EVERY_NOTE]
    spoken_for = {
        name: {key for rule in known.fields_of([name]).values() for key in (rule.name, *rule.aliases)}
        | {v.field for v in known.vocabularies if v.node_type in known.with_supertypes(name)}
        for name in groups
    }
    ruled = {rule.name for rule in known.all_fields()}
    for key, column in everything.columns.items():
        users = [name for name, group in groups.items() if name and key in group.columns]
        spoken = {name for name in users if key in spoken_for[name]}
        free = [name for name in users if not spoken or groups[name].columns[key].outside(spoken)]
        if key in spoken_for[EVERY_NOTE] or not _is_worth_a_line(column, len(everything.notes)):
            continue
        required: set[str] = set()
        for name in free:
            group = groups[name]
            settled = group.parent in required or key == group.matched_by
            if not settled and maker.is_required(group.columns[key], group.notes):
                required.add(name)
        claims: dict[str, Claim] = {}
        if key in ruled or free != users:  # a wider rule could contradict the one that is there
            alone = [n for n in free if not any(groups[other].parent == n for other in users)]
            claims = {name: maker.claim(groups[name].columns[key]) for name in alone}
        else:
            home = _home(key, users, groups, required)
            wider = maker.claim(column)
            claims[home] = replace(wider, rule=replace(wider.rule, aliases=tuple(aliases.get(key, ()))))
            for name in users:
                if name != home and (home == EVERY_NOTE or groups[name].parent == home):
                    is_parent = any(groups[other].parent == name for other in users)
                    own = groups[name].columns[key]
                    plain = _narrowed(wider.rule, Column(key, [], []), maker)
                    narrowed = plain if is_parent else _narrowed(wider.rule, own, maker)
                    if name in required or narrowed.rule != plain.rule:
                        claims[name] = narrowed
        for name, claim in claims.items():
            is_required = name in required or (groups[name].parent in required & claims.keys())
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
    ]
    return min(homes, key=lambda name: len(groups[name].notes), default=EVERY_NOTE)
