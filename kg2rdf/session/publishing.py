"""The vault as linked data. It is made from the notes and not from the store, which rewrites literals.

The notes that are withheld give no statement at all, so no inference can pass through one.
"""

import contextlib
import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.paths import is_left_out
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import DEFAULT_BASE, literal
from kg2rdf.base.text import count, listed
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.statements import LABEL
from kg2rdf.core.model import Model, compile_model
from kg2rdf.core.notes.names import Names, without_md
from kg2rdf.core.notes.note import Identity, parse_note
from kg2rdf.core.notes.scan import scan
from kg2rdf.core.ontology.matches import chosen_notes
from kg2rdf.core.publishing.discretion import Discretion
from kg2rdf.core.publishing.iris import PublicIris, blank_label
from kg2rdf.core.publishing.terms import PublicTerms
from kg2rdf.core.publishing.values import UNWRITTEN, Remarks
from kg2rdf.session.building.public_batch import PublicChunk, PublicRequest
from kg2rdf.session.building.workers import Workers
from kg2rdf.session.files import Files, list_files

_MOST_TOLD = 10
_GIVE_A_BASE = (
    "Give the address that you publish under, as `--base https://example.org/` or as `base` in kg2rdf.toml"
)
_LEFT_OUT = {
    "withheld": "to notes that are not published",
    "unwritten": "to notes not yet written, which [publish] cannot choose",
    "attachment": "to attachments, whose address is not known",
}


@dataclass(frozen=True)
class Publication:
    settings: Settings
    model: Model
    terms: PublicTerms
    iris: PublicIris
    names: Names
    """Of every note, with whether it is withheld."""
    triples: bytes
    """In N-Triples. Its blank nodes have the same labels in every run."""
    inferred: bytes
    notices: tuple[str, ...]
    unwritten: Mapping[str, str]
    """The public term of each note not yet written, by the term that mapping gives it."""


def _excluded(files: Files) -> dict[str, Identity]:
    """The notes that `exclude` hides. A link to one looks like a link to a note not yet written."""
    settings = files.settings
    hidden = scan(settings.root).notes.keys() - files.on_disk.notes.keys() if settings.exclude else ()
    return {path: parse_note(path, files.load(path), settings.limits).identity() for path in sorted(hidden)}


def _check_iris(files: Files, model: Model, notes: Mapping[str, Identity], iris: PublicIris) -> None:
    def line_of(path: str) -> int:
        facts = NoteFacts(parse_note(path, files.load(path), files.settings.limits), model.schema)
        linked, field = facts.linked(), facts.note.frontmatter.get("iri")
        return linked.declared[1] if linked and linked.declared[0] else field.line if field else 1

    published = [path for path, note in notes.items() if not note.withheld]
    if not published:
        remedy = (
            "Check the match of [publish] in kg2rdf.toml."
            if model.schema.published
            else "Name it with --root."
        )
        raise Kg2rdfError(f"The vault has no note to publish. {remedy}", files.settings.root)
    if lacking := [path for path in published if path not in iris.terms]:
        what = f"{count(len(lacking), 'note has', 'notes have')} none, such as {lacking[0]}"
        raise Kg2rdfError(f"A public export needs a base or declared IRIs, and {what}. {_GIVE_A_BASE}.")
    for term, paths in iris.taken.items():
        if paths[1:] and term not in iris.withheld:
            other = f"{paths[0]}:{line_of(paths[0])}"
            message = f"{other} has the IRI {term} too. Give each note its own, or merge them."
            raise Kg2rdfError(message, paths[1], line_of(paths[1]))


def _with_unwritten(
    texts: Iterable[str], unwritten: Mapping[str, set[str]], terms: PublicTerms, iris: PublicIris
) -> tuple[str, str, dict[str, str]]:
    """Each note not yet written gets the IRI that it would have at the root, and its name. Those IRIs come last."""
    public, labels = {}, []
    for term, spellings in sorted(unwritten.items()):
        name = without_md(min(spellings))
        public[term] = iris.free(name) if iris.base else blank_label(term)
        iris.taken[public[term]] = []
        predicates = [LABEL, *[f"{terms.schema_org}name>"] * bool(terms.schema_org)]
        labels += [f"{public[term]} {p} {literal(name.rpartition('/')[2])} .\n" for p in predicates]
    one = re.escape(UNWRITTEN) + "[^ >]*>"
    found = re.compile(rf"^{one}|{one}(?= \.$)", re.MULTILINE)  # never inside a literal
    triples, premises = (found.sub(lambda term: public.get(term[0], term[0]), text) for text in texts)
    return triples + "".join(labels), premises, public


def _merged(chunks: Iterable[PublicChunk]) -> Remarks:
    whole = Remarks()
    for remarks in (chunk.remarks for chunk in chunks):
        whole.left_out += remarks.left_out
        whole.unnamed |= remarks.unnamed
        whole.undefined |= remarks.undefined
        whole.faults += remarks.faults
        for term, names in remarks.unwritten.items():
            whole.unwritten.setdefault(term, set()).update(names)
    return whole


def _notices(files: Files, model: Model, notes: Mapping[str, Identity], remarks: Remarks) -> Iterator[str]:
    yield from files.settings.obsidian.problems
    yield from (
        f"{model.ontology.path}:{line}: {text}" for line, text in model.ontology.problems[:_MOST_TOLD]
    )
    yield from (f"{path} is left out: {reason}." for path, reason in files.on_disk.warnings)
    if unread := [path for path, note in notes.items() if note.unreadable]:
        remedy = "`kg2rdf validate` says why."
        yield f"Left out {count(len(unread), 'note')} that cannot be read: {listed(sorted(unread))}. {remedy}"
    yield from (f"{path}:{line}: {fault}." for path, line, fault in sorted(remarks.faults)[:_MOST_TOLD])
    if more := len(remarks.faults[_MOST_TOLD:]):
        yield f"`kg2rdf validate` lists {more:,} more such values."
    published = (
        f"Published {sum(not note.withheld for note in notes.values()):,} of {count(len(notes), 'note')}"
    )
    if model.schema.published:
        yield f"{published}, as [publish] chooses."
    else:
        if any(note.withheld and not note.unreadable for note in notes.values()):
            published += ", and no template or excluded file"
        yield f"{published}. To publish only some, give [publish] a match in kg2rdf.toml."
    for why, number in sorted(remarks.left_out.items()):
        yield f"Left out {count(number, 'link')} {_LEFT_OUT[why]}."
    if remarks.unnamed:
        yield (
            f"Left out what has no public term: {listed(sorted(remarks.unnamed))}. "
            "Map those, or give a `base`, or a `namespace` in the ontology."
        )
    if remarks.undefined:
        yield f"Left out the nested keys that the context does not define: {listed(sorted(remarks.undefined))}."


def publication(settings: Settings, infer: bool = False) -> Publication:
    files = list_files(settings, {})
    base, doubts = "" if settings.base.startswith("urn:kg2rdf:") else settings.base, []
    if base[-1:].isalnum():
        base += "/"
        doubts.append(f"The base does not end in / or #, so it is read as {base}.")
    with contextlib.closing(Workers(files)) as workers:
        model = compile_model(settings)
        schema = dataclasses.replace(model.schema, published=chosen_notes(settings))
        model = dataclasses.replace(model, schema=schema)
        default_namespace = base and f"{base}terms{'/' if '#' in base else '#'}"
        terms = PublicTerms(model.ontology, model.ontology.namespace or default_namespace)
        names = Names(workers.identities(schema), files.on_disk.others)
        iris = PublicIris(Iris(DEFAULT_BASE, names), base, excluded := _excluded(files))
        _check_iris(files, model, names.notes, iris)
        chunks: list[PublicChunk] = []
        request = PublicRequest(names.others, base, terms, infer, excluded)
        for chunk in workers.chunks(names.notes, request):
            chunks.append(chunk)
            progress.step("Mapping notes", sum(done.notes for done in chunks), len(names.notes))
    remarks = _merged(chunks)
    texts = "".join(chunk.triples for chunk in chunks), "".join(chunk.premises for chunk in chunks)
    triples, premises, unwritten = _with_unwritten(texts, remarks.unwritten, terms, iris)
    inferred = ""
    if infer:
        from kg2rdf.session.public_reasoning import public_inferences

        discretion = Discretion(names, iris, bool(schema.published))
        inferred = public_inferences(triples, premises, settings, model, terms, discretion, remarks.unnamed)
    for glob in settings.exclude:
        if not any(is_left_out(path, [glob]) for path in excluded):
            doubts.append(
                f'No note is left out by the exclude "{glob}". Check its spelling and its letter case.'
            )
    notices = (*doubts, *_notices(files, model, names.notes, remarks))
    return Publication(
        settings, model, terms, iris, names, triples.encode(), inferred.encode(), notices, unwritten
    )
