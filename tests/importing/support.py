"""What a vault means, in a form that two vaults can be compared by."""

from collections import Counter

import pyoxigraph as ox

from kg2rdf import Vault
from kg2rdf.base.terms import FIELD, KG

# Where things stood in the files, and the prose, which an export does not hold.
_LAYOUT = {KG + name for name in ("line", "kgLine", "relatedLine", "mention", "hasAnchor", "shorthandText")}
_LAYOUT |= {
    KG + name
    for name in (
        "shorthandWithSeveral",
        "unquotedLink",
        "missingAttachment",
        "linkByLabel",
        "candidate",
        "repeats",
    )
}
_LAYOUT.add(KG + "inGraphFormat")  # an empty list can decide it, and that does not come back


def meaning(root, **options):
    """Each note's statements, with its edges and nested values spelt out in place of their IRIs."""
    by_subject = {}
    for quad in ox.parse(Vault(root, cache=False, **options).export("nt"), ox.RdfFormat.N_TRIPLES):
        if quad.predicate.value not in _LAYOUT:
            by_subject.setdefault(quad.subject, []).append((quad.predicate.value, quad.object))

    def is_part(term):
        return isinstance(term, ox.NamedNode) and ";" in term.value

    def described(term):
        return Counter(
            (predicate, str(sorted(described(value).items())) if is_part(value) else str(value))
            for predicate, value in by_subject.get(term, ())
            if predicate != FIELD + "kg" or value in by_subject
        )

    missing = ox.NamedNode(KG + "MissingNote"), ox.NamedNode(KG + "Attachment")
    return {
        subject.value: described(subject)
        for subject, found in by_subject.items()
        if not is_part(subject) and not any(value in missing for _, value in found)
    }


def files_of(root):
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }


def canonical(*documents):
    """The triples of Turtle documents, with blank nodes named so that isomorphic graphs are equal."""
    parsed = (ox.parse(text, ox.RdfFormat.TURTLE, rename_blank_nodes=True) for text in documents)
    dataset = ox.Dataset(quad for quads in parsed for quad in quads)
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return {str(quad) for quad in dataset}


def published(root):
    return canonical(Vault(root, cache=False).export("nt", public=True))
