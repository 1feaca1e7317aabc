"""The values under one key in a set of notes, and how many exceptions a claim about them may have."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kg2rdf.base.grouping import grouped
from kg2rdf.schema.learning.samples import Sample, Value

_MOST_EXCEPTIONS = 0.05
"""The share of its notes that one rule may fault."""
_MOST_FAULTED = 0.025
"""The share of a vault's notes that all rules together may fault."""


@dataclass
class Column:
    key: str
    notes: list[Sample]
    """Those that have the key."""
    templates: list[Sample]

    @cached_property
    def counts(self) -> Counter[Value]:
        return Counter([value for note in self.notes for value in note.fields[self.key]])

    @cached_property
    def total(self) -> int:
        return self.counts.total()

    @cached_property
    def shapes(self) -> Counter[str]:
        shapes: Counter[str] = Counter()
        for value, times in self.counts.items():
            shapes[value.shape] += times
        return shapes

    @property
    def offered(self) -> list[Value]:
        """What the templates fill in."""
        return [value for template in self.templates for value in template.fields[self.key]]

    def outside(self, types: set[str]) -> bool:
        """Whether a note or template with the key has none of these types."""
        return any(types.isdisjoint(sample.types) for sample in (*self.notes, *self.templates))

    def holding(self, test: Callable[[Value], object]) -> list[Sample]:
        """The notes with a value that passes the test."""
        found = set(filter(test, self.counts))
        return [note for note in self.notes if not found.isdisjoint(note.fields[self.key])] if found else []


def columns_of(samples: Iterable[Sample]) -> dict[str, Column]:
    """In the order in which the keys first appear."""
    holders = grouped((key, sample) for sample in samples for key in sample.fields)
    return {
        key: Column(key, [s for s in held if not s.is_template], [s for s in held if s.is_template])
        for key, held in holders.items()
    }


@dataclass
class Allowance:
    """Decides which claims may leave exceptions as findings, and keeps count of them."""

    rate: float = _MOST_EXCEPTIONS
    granted: list[tuple[float, set[str]]] = field(default_factory=list)
    certain: set[str] = field(default_factory=set)

    def allows(self, exceptions: Collection[Sample], among: int, leeway: float = 1) -> bool:
        if not exceptions:
            return True
        if (rate := len(exceptions) / among / leeway) > self.rate:
            return False
        self.granted.append((rate, {sample.path for sample in exceptions}))
        return True

    def insists(self, exceptions: Collection[Sample], among: int) -> bool:
        """For what is surely a fault, such as a shared id. No other claim's exceptions crowd it out."""
        if few := len(exceptions) <= among * _MOST_EXCEPTIONS:
            self.certain.update(sample.path for sample in exceptions)
        return few

    def stricter(self, notes: Sequence[Sample], faulted: set[str]) -> "Allowance | None":
        """One for another try, if too many notes were faulted. The best attested claims keep their exceptions."""
        most, faulted = max(1, len(notes) * _MOST_FAULTED), faulted | self.certain
        for rate, paths in sorted(self.granted, key=lambda grant: grant[0]):
            if not paths <= faulted and len(faulted := faulted | paths) > most:
                return Allowance(rate * 0.999)
        return None
