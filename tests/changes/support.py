"""A small ontology, and a diff as lines to compare."""

from kg2rdf import Vault
from kg2rdf.changes import diff

ONTOLOGY = """\
edges:
  within: {inverse: holds, transitive: true}
  holds: {inverse: within}
  author: {equivalent: "schema:author"}
fields:
  author: {kind: link, many: true}
  steps: {kind: text, ordered: true}
  pages: {kind: integer, equivalent: "schema:numberOfPages"}
"""


def note(front="", body=""):
    return f"---\n{front}\n---\n{body}" if front else body


def lines(repo, *revisions, root="", **options):
    result = diff(Vault(repo.top / root), *(revisions or ["HEAD"]), **options)
    return {
        one.name: [f"{c.kind}{' inferred' * c.inferred}: {c.text}" for c in one.changes]
        for one in result.notes
    }
