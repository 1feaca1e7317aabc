"""Finds the conflict checks: the queries whose header has `# @check`. docs/analyze.md describes the header."""

from dataclasses import dataclass

from kg2rdf.analysis.computed import error_in
from kg2rdf.base.terms import edge_iri
from kg2rdf.core.model import Model
from kg2rdf.core.store.named import NamedQuery, find_name, named_query, query_names
from kg2rdf.core.store.sparql import iris_in

SHIPPED = (
    "opposing_polarity",
    "unresolved_contradicts",
    "supersession_cycles",
    "supersession_chains",
    "unadjudicated_disputed",
    "edge_cycles",
    "opposed_edges",
    "rests_on_deprecated",
)
"""Every report has these first, so a file that has lost its header is an error and not one check fewer."""


@dataclass(frozen=True)
class Check:
    query: NamedQuery
    key: str
    """Its name in JSON."""
    title: str
    remedy: str

    def words(self, directive: str) -> list[list[str]]:
        """Of each `# @directive` line."""
        return [line.split() for line in self.query.directives.get(directive, ())]

    def terms_read(self, model: Model) -> set[str] | None:
        """The properties and classes of its `@scope`, and those that imply them. None is the whole graph."""
        terms = iris_in(self.query.text)
        for word in [word for line in self.words("scope") for word in line] or ["all"]:
            if word == "all":
                return None
            if word == "acyclic":
                terms |= {edge_iri(edge.name) for edge in model.ontology.edges.values() if edge.acyclic}
            elif find_name(word):
                terms |= iris_in(named_query(word).text)
            elif word != "named":
                raise error_in(
                    self.query, f'@scope takes all, named, acyclic or a query\'s name, not "{word}".'
                )
        properties = {iri for term in terms for iri, _ in model.rules.feeders(term)}
        return properties.union(*(model.rules.subclasses.get(term, ()) for term in terms))


def _check(query: NamedQuery) -> Check:
    title, remedy = (" ".join(query.directives.get(word, ())) for word in ("check", "remedy"))
    if not (title and remedy):
        raise error_in(query, "A check's header needs `# @check TITLE` and `# @remedy WHAT TO DO`.")
    return Check(query, query.name.replace("-", "_").replace("/", "_"), title, remedy)


def checks() -> list[Check]:
    """In the order of the report."""
    found = (name for name in query_names() if named_query(name).directives.keys() & {"check", "remedy"})
    return [_check(named_query(name)) for name in dict.fromkeys([*SHIPPED, *found])]
