"""Maps the files that are not notes, and what the canvases and bases among them refer to."""

import posixpath
from collections.abc import Iterator

from kg2rdf.base.paths import can_refer
from kg2rdf.base.settings import Limits
from kg2rdf.base.terms import A, Triple, literal
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.statements import LABEL, kg
from kg2rdf.core.notes.bases import is_base, read_base
from kg2rdf.core.notes.canvas import is_canvas, read_canvas
from kg2rdf.core.notes.file_references import Reference, referred_to


def file_term(iris: Iris, path: str) -> str:
    """Unless a file has a namesake, it is the very kg:Attachment that a link by its name leads to."""
    name = posixpath.basename(path)
    return f"<{iris.attachment(name) if len(iris.names.files_called(name)) == 1 else iris.by_path(path)}>"


def _term(iris: Iris, name: str, source: str, path: str | None) -> str:
    if path:
        return f"<{iris.of(path)}>" if path in iris.names.notes else file_term(iris, path)
    return f"<{(iris.attachment if iris.names.resolve(name, source).attachment else iris.missing)(name)}>"


def term_for(iris: Iris, name: str, source: str) -> str:
    """Of the note or the file that a link means, or else of what is missing."""
    return _term(iris, name, source, iris.names.resolve(name, source).path or iris.names.file(name, source))


def map_file(iris: Iris, path: str) -> Iterator[Triple]:
    file = file_term(iris, path)
    yield from [(file, A, kg.File), (file, kg.file, literal(path))]
    yield file, kg.extension, literal(posixpath.splitext(path)[1][1:].lower())
    if can_refer(path):
        yield file, A, kg.Canvas if is_canvas(path) else kg.Base


class _Referrer:
    def __init__(self, iris: Iris, path: str):
        self._iris, self._path, self.term = iris, path, file_term(iris, path)
        self.triples: list[Triple] = []

    def refer(self, reference: Reference) -> str:
        found = referred_to(reference, self._iris.names, self._path)
        target = _term(self._iris, reference.name, self._path, found)
        self.triples.append((self.term, kg.refersTo, target))
        if not found:
            kind = kg.MissingNote if target[1:].startswith(self._iris.missing("")) else kg.Attachment
            self.triples += [(target, A, kind), (target, LABEL, literal(reference.name))]
        return target

    def part(self, name: str, kind: str, leading: str, said: list[tuple[str, str | None]]) -> str:
        term = f"{self.term[:-1]};{name}>"
        self.triples += [(self.term, leading, term), (term, A, kind)]
        self.triples += [(term, predicate, value) for predicate, value in said if value]
        return term


def _text(text: str) -> str | None:
    return literal(text) if text.strip() else None


def map_references(iris: Iris, path: str, text: str, limits: Limits) -> list[Triple]:
    """Of a canvas or a base. Raises MalformedFile."""
    file = _Referrer(iris, path)
    if is_base(path):
        for reference in read_base(text, limits):
            if reference.kind == "link" and reference.name:
                file.refer(reference)
        return file.triples
    canvas, cards = read_canvas(text), {}
    for number, card in enumerate(canvas.cards, 1):
        said = [(kg.cardText, _text(card.text)), (kg.cardUrl, _text(card.url))]
        said += [(kg.cardFile if one.exact else kg.cardLink, file.refer(one)) for one in card.references]
        cards[card.id] = file.part(f"card-{number}", kg.Card, kg.hasCard, said)
    for number, arrow in enumerate(canvas.arrows, 1):
        said = [(kg.fromCard, cards.get(arrow.source)), (kg.toCard, cards.get(arrow.target))]
        file.part(f"arrow-{number}", kg.Arrow, kg.hasArrow, [*said, (kg.arrowLabel, _text(arrow.label))])
    return file.triples
