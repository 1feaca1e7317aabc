"""What a search asks of a note beside its words: a phrase, a word that it lacks, a folder, a tag or a type."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.text import count, fold
from kg2rdf.core.mapping.facts import wanted_type
from kg2rdf.search import vocabulary
from kg2rdf.search.catalog import Catalog
from kg2rdf.search.chunks import CHUNK_BITS, IndexedNote, chunk_of
from kg2rdf.search.matching import find_places
from kg2rdf.search.querying import counted_words, forms_of
from kg2rdf.search.snippets import has_phrase
from kg2rdf.search.words import MOST_WORDS, phrase_key, query_words

_MOST_RESPELLED = 8


@dataclass(frozen=True)
class Filters:
    tags: Sequence[str] = ()
    type: str | None = None
    include_deprecated: bool = False
    folders: Sequence[str] = ()
    """From the root."""
    phrases: Sequence[str] = ()
    without: Sequence[str] = ()
    notes_only: bool = False

    def __post_init__(self) -> None:
        for text in (*self.phrases, *self.without):
            if not query_words(text):
                raise Kg2rdfError(
                    f'"{text}" holds no word. Search sees letters and digits, and no punctuation.'
                )


def _tag_name(given: str) -> str:
    return fold(given.strip().lstrip("#").rstrip("/"))


def with_phrase(catalog: Catalog, phrase: str) -> set[int]:
    """The notes that have these words in a row."""
    # A word holds only letters, digits and marks, so inside quotes it cannot be FTS5 syntax.
    choices = [
        " OR ".join(f'"{spelling}"' for spelling in vocabulary.spellings(catalog.db, word))
        for word in dict.fromkeys(query_words(phrase)[:MOST_WORDS])
    ]
    rows = catalog.db.execute(
        "SELECT * FROM chunks WHERE id IN (SELECT rowid FROM words WHERE words MATCH ?)",
        (" AND ".join(f"({choice})" for choice in choices),),
    )
    key, found = phrase_key(phrase), set()
    for row in rows:
        if (note := row[0] >> CHUNK_BITS) not in found and has_phrase(chunk_of(row), key):
            found.add(note)
    return found


def _with_word(catalog: Catalog, text: str) -> set[int]:
    """One word counts in any form, as in a query. Several count as a phrase."""
    if len(words := query_words(text)) > 1:
        return with_phrase(catalog, text)
    places = find_places(catalog, forms_of(catalog, words[0]))
    return {chunk >> CHUNK_BITS for chunks in places.values() for chunk in chunks}


def _is_under(path: str, folders: Sequence[str]) -> bool:
    return any(not folder or fold(path).startswith(fold(folder) + "/") for folder in folders)


def with_any(catalog: Catalog, words: Sequence[str]) -> set[int]:
    return {note for text in words for note in _with_word(catalog, text)}


def note_filter(catalog: Catalog, filters: Filters) -> Callable[[IndexedNote], bool]:
    """A test of whether a note is as asked. It has all the tags and phrases, and is in any of the folders."""
    tags = [_tag_name(tag) + "/" for tag in filters.tags]
    needed = [{catalog.notes[n].path for n in with_phrase(catalog, phrase)} for phrase in filters.phrases]

    def passes(facts: IndexedNote) -> bool:
        if (facts.deprecated and not filters.include_deprecated) or (facts.is_file and filters.notes_only):
            return False
        if not all(facts.path in paths for paths in needed):
            return False
        if filters.folders and not _is_under(facts.path, filters.folders):
            return False
        if filters.type and not catalog.has_type(facts, filters.type):
            return False
        return not tags or all(any((fold(tag) + "/").startswith(top) for tag in facts.tags) for top in tags)

    return passes


def unknown_filters(catalog: Catalog, filters: Filters) -> Iterator[str]:
    """A sentence on each that no note has."""
    notes, remedy = catalog.notes.values(), " `kg2rdf ontology show --usage` lists what they have."
    kind = filters.type
    if kind and wanted_type(kind) not in (types := {name for n in notes for name in catalog.types_of(n)}):
        yield f'No note has the type "{kind}".{did_you_mean(wanted_type(kind), types) or remedy}'
    used = _with_parents({fold(tag) for note in notes for tag in note.tags}) if filters.tags else set()
    for tag in (tag for tag in map(_tag_name, filters.tags) if tag not in used):
        yield f'No note has the tag "{tag}".{did_you_mean(tag, used) or remedy}'
    for folder in filters.folders:
        if not any(_is_under(note.path, [folder]) for note in notes):
            known = _with_parents({note.path.rpartition("/")[0] for note in notes}) - {""}
            hint = did_you_mean(folder, known) or " Its path starts at the root."
            yield f'No note is in the folder "{folder}".{hint}'


def _with_parents(paths: set[str]) -> set[str]:
    return {path.rsplit("/", levels)[0] for path in paths for levels in range(path.count("/") + 1)}


def hidden_matches(catalog: Catalog, filters: Filters, matches: Iterable[int]) -> Iterator[str]:
    """A sentence on those that would pass if they were not deprecated."""
    passes = note_filter(catalog, dataclasses.replace(filters, include_deprecated=True))
    notes = (catalog.notes[note] for note in matches)
    if hidden := sum(note.deprecated and passes(note) for note in notes):
        yield f"--include-deprecated would show {count(hidden, 'deprecated note')}."


def respellings(catalog: Catalog, text: str, filters: Filters) -> Iterator[tuple[str, str]]:
    """Each word of the query that no note has, with the nearest that one has."""
    visible = note_filter(
        catalog, Filters(include_deprecated=filters.include_deprecated, notes_only=filters.notes_only)
    )
    notes = {number for number, note in catalog.notes.items() if visible(note)}
    for word in dict.fromkeys(counted_words(catalog.languages, text)[:_MOST_RESPELLED]):
        if not _with_word(catalog, word) and (better := vocabulary.respelled(catalog.db, word, notes)):
            yield word, better


def spelling_hints(catalog: Catalog, text: str, filters: Filters) -> Iterator[str]:
    """A sentence on each word that seems misspelt, or else on each phrase that no note has."""
    unknown = list(respellings(catalog, text, filters))
    for word, better in unknown:
        yield f'No note has the word "{word}". Did you mean "{better}"?'
    for phrase in () if unknown else filters.phrases:
        if not with_phrase(catalog, phrase):
            yield f'No note has the phrase "{phrase}". Its words must be in that order, with the same endings.'
