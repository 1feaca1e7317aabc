"""What is remembered beside a dataset so that the next change costs only what it touches."""

from dataclasses import dataclass, field

from kg2rdf.reasoning.entail import Change
from kg2rdf.validation.findings import Finding
from kg2rdf.validation.shacl.checks import Result
from kg2rdf.vault.note import Identity
from kg2rdf.vault.scan import Stamp
from kg2rdf.workspace.batch import Record
from kg2rdf.workspace.model import Model


@dataclass
class Checked:
    """Validation so far, and what has changed since."""

    results: dict[int, set[Result]] = field(default_factory=dict)
    """By the index of the check. One that is absent has to be run on the whole graph."""
    notes: set[str] = field(default_factory=set)
    """The IRIs of the notes that were mapped again, before and after."""
    terms: set[str] = field(default_factory=set)
    """The properties and classes that gained or lost a triple."""
    worded: dict[str, tuple[set[Result], list[Finding], bool]] = field(default_factory=dict)
    """By path: results, their findings, and whether those suggest another note's name."""


@dataclass
class State:
    fingerprint: bytes
    model: Model
    scope: frozenset[str] | None
    """The properties and classes that the dataset holds. None is all."""
    stamps: dict[str, Stamp | None]
    identities: dict[str, Identity]
    records: dict[str, Record]
    others: list[str]
    unreasoned: set[Change] | None = None
    """Changes since the inferred graph was right. None: it has to be worked out afresh."""
    checked: Checked = field(default_factory=Checked)
    unsaved: bool = True
