"""Finds the resources that hang from notes, and chooses the one place where each is described."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Sequence

import pyoxigraph as ox

from kg2rdf.base.terms import RDF
from kg2rdf.importing.reading import Resources, Term

_FIRST, _REST, _NIL = f"{RDF}first", f"{RDF}rest", ox.NamedNode(f"{RDF}nil")
_OVERHEAD = 60
"""About the bytes that a statement's key, indentation and quotes take in YAML."""


class Hanging:
    """A resource goes to the nearest note, or where that is full, to the next one that has room."""

    def __init__(self, resources: Resources, notes: Collection[Term], can_hold: Callable[[Term], bool]):
        self.resources, self.can_hold = resources, can_hold
        self.references = Counter(t for found in resources.values() for ts in found.values() for t in ts)
        self.notes = frozenset(notes)
        self.reached: set[Term] = set(notes)
        self.parent: dict[Term, tuple[Term, str]] = {}
        """The statement under which a resource is to be described."""
        self.lodgers: dict[Term, list[Term]] = {}
        """By note: those that it describes because the nearest note is full."""
        self.homeless: set[Term] = set()
        self._no_list: set[Term] = set()

    def _cost(self, term: Term) -> int:
        values = self.resources.get(term, {}).values()
        return sum(len(str(value).encode()) + _OVERHEAD for terms in values for value in terms)

    def place(self, notes: Sequence[Term], room: float, elsewhere: Collection[Term] = ()) -> None:
        """Give these notes all that hangs from them and has no place yet, up to `room` bytes each."""
        left = {note: room - self._cost(note) for note in notes}
        hosts, waiting = deque(notes), deque((note, note) for note in notes)
        while waiting:
            subject, owner = waiting.popleft()
            for predicate, term in self._children(subject):
                if term in self.reached or term in elsewhere:
                    continue
                self.reached.add(term)
                cost, host = self._cost(term), owner
                if cost > left[owner]:
                    while cost < room / 2 and hosts and left[hosts[0]] < cost:
                        hosts.popleft()
                    host = next((note for note in hosts if left[note] >= cost), None)
                if host is None:
                    self.homeless.add(term)
                    waiting.append((term, owner))
                    continue
                if host == owner and subject not in self.homeless and cost <= left[owner]:
                    self.parent[term] = subject, predicate
                else:
                    self.lodgers.setdefault(host, []).append(term)
                left[host] -= cost
                waiting.append((term, host))

    def _children(self, subject: Term) -> Iterable[tuple[str, Term]]:
        found = self.resources.get(subject, {}).items()
        return ((name, term) for name, terms in found for term in terms if term in self.resources)

    def is_anonymous(self, term: Term) -> bool:
        """Whether it is a blank node that needs no label where it is nested."""
        return isinstance(term, ox.BlankNode) and self.references[term] == 1 and term in self.parent

    def cells(self, head: Term) -> list[Term]:
        """Those of a list that JSON-LD's `@list` gives back: well formed, and shared with nothing."""
        cells, cell = list[Term](), head
        while cell != _NIL:
            found = self.resources.get(cell, {})
            if (
                cell in self._no_list
                or not self.is_anonymous(cell)
                or {name: len(terms) for name, terms in found.items()} != {_FIRST: 1, _REST: 1}
                or not self.can_hold(found[_FIRST][0])
            ):
                self._no_list.update(cells)
                return []
            cells.append(cell)
            cell = found[_REST][0]
        return cells


def list_items(resources: Resources, head: Term) -> list[Term]:
    """The items of any list, as far as it can be followed."""
    items, seen, cell = list[Term](), set(), head
    while cell in resources and cell not in seen:
        seen.add(cell)
        items += resources[cell].get(_FIRST, ())
        cell = next(iter(resources[cell].get(_REST, ())), None)
    return items
