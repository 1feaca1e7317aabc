"""The user's rules and checks, as named queries."""

import dataclasses
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings
from kg2rdf.base.text import read_text
from kg2rdf.core.store.guards import explained, vet
from kg2rdf.core.store.named import NamedQuery, describe, find_name, named_query, no_such_query, plain_name
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.core.store.tokens import form_of, prologue_of, with_origin

_FORMS = {"rules": "CONSTRUCT", "checks": "SELECT"}


class OwnQuery(NamedTuple):
    name: str
    path: Path
    setting: str
    """`rules` or `checks`."""
    place: str
    """Its path from the root."""

    def read(self, settings: Settings) -> NamedQuery:
        """The query is not parsed."""
        settings.require_file(self.setting, self.path)
        text = with_origin(read_text(self.path, "query"), str(self.path))
        with explained(text):
            vet(text)
        head, form = prologue_of(text), _FORMS[self.setting]
        if form_of(text) != form:
            remedy = f"Write one, or take the file out of `{self.setting}` in kg2rdf.toml."
            message = f"A {self.setting[:-1]} must be a {form} query. {remedy}"
            raise QueryError(message, self.path, head.count("\n") + 1)
        query = describe(self.name, text)
        summary = (
            query.summary
            or " ".join(query.directives.get("check", ()))
            or f"The {self.setting[:-1]} in {self.place}."
        )
        return dataclasses.replace(query, text=text, summary=summary)


def _word(text: str) -> str:
    """What a shell and `find_query` both take for one name."""
    return re.sub(r"[\s{}<>\x00-\x1f\ud800-\udfff]+", "-", unicodedata.normalize("NFC", text))


def _place(path: Path, root: Path) -> str:
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def own_queries(settings: Settings) -> list[OwnQuery]:
    """Each is called after its file. Where a shipped query or another file has that name, it goes by its path."""
    files = [(path, key) for key in _FORMS for path in getattr(settings, key)]
    stems = Counter(plain_name(_word(path.stem)) for path, _ in files)
    found: dict[str, OwnQuery] = {}
    for path, key in files:
        place, name = _place(path, settings.root), _word(path.stem)
        if stems[plain_name(name)] > 1 or find_name(name):
            name = _word(place.removesuffix(path.suffix))
        while find_name(name) or plain_name(name) in found:
            name = f"own/{name}"
        found[plain_name(name)] = OwnQuery(name, path, key, place)
    return list(found.values())


def readable_queries(settings: Settings) -> list[NamedQuery]:
    """For a list, which one faulty file should not take away."""
    found = []
    for notice in settings.on_unmatched(*_FORMS):
        progress.notice(notice)
    for own in own_queries(settings):
        try:
            found.append(own.read(settings))
        except Kg2rdfError as error:
            progress.notice(f"{error} It is not listed.")
    return found


def own_query(name: str, settings: Settings) -> NamedQuery | None:
    """By its name, or by its path from the root."""
    wanted, every = plain_name(_word(name)), own_queries(settings)
    named = [own for own in every if plain_name(own.name) == wanted]
    named = named or [own for own in every if plain_name(_word(own.place)) == wanted]
    return named[0].read(settings) if named else None


def query_called(name: str, load_settings: Callable[[], Settings]) -> NamedQuery:
    """A shipped query, or else a rule or check of the user's. It is never any other file."""
    if find_name(name):
        return named_query(name)
    if found := own_query(name, settings := load_settings()):
        return found
    raise no_such_query(name, [own.name for own in own_queries(settings)])
