"""What a vault is read as, taken from its export."""

import os
import subprocess
from dataclasses import dataclass

import pyoxigraph as ox

from kg2rdf import Vault
from kg2rdf.base.terms import KG, RDF, RDFS, REL, SKOS, field_iri
from tests.support import COMMAND, program


@dataclass(frozen=True)
class Reading:
    triples: list
    paths: dict
    labels: dict

    def _name(self, term):
        """A note is its path, and a missing note its label after a question mark."""
        if isinstance(term, ox.Literal):
            return term.value
        return self.paths.get(term) or "?" + self.labels[term]

    def pairs(self, predicate):
        return {
            (self._name(s), self._name(o)) for s, p, o in self.triples if p == predicate and s in self.paths
        }

    def values(self, predicate, path="a.md"):
        return {value for source, value in self.pairs(predicate) if source == path}

    def links(self, path="a.md"):
        return self.values(KG + "linksTo", path)

    def tags(self, path="a.md"):
        return self.values(KG + "tag", path)

    def aliases(self, path="a.md"):
        return self.values(SKOS + "altLabel", path)

    def label(self, path="a.md"):
        (label,) = self.values(RDFS + "label", path)
        return label

    def field(self, key, path="a.md"):
        return self.values(field_iri(key), path)

    def edges(self, edge):
        return self.pairs(REL + edge)

    def notes(self):
        return set(self.paths.values())

    def missing(self):
        kind = ox.NamedNode(KG + "MissingNote")
        return {self.labels[s] for s, p, o in self.triples if (p, o) == (RDF + "type", kind)}


def read(root, infer=False, **options):
    text = Vault(root, cache=False, **options).export("nt", infer=infer)
    triples = [(q.subject, q.predicate.value, q.object) for q in ox.parse(text, ox.RdfFormat.N_TRIPLES)]
    paths, labels = ({s: o.value for s, p, o in triples if p == key} for key in (KG + "path", RDFS + "label"))
    return Reading(triples, paths, labels)


def findings(root, **options):
    return [(f.code, f.path, f.line) for f in Vault(root, cache=False).validate(**options)]


def run_unprivileged(*arguments, **options):
    """The command, bound by file permissions even when the tests run as root."""
    drop = [program("setpriv"), "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    done = subprocess.run([*drop, *COMMAND, *map(str, arguments)], capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr, done.stderr
    return done
