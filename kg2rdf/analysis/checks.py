"""Finds the conflict checks: the queries whose header has `# @check`. docs/analyze.md describes the header."""

from kg2rdf.analysis.computed import error_in
from kg2rdf.base.terms import RDF, edge_iri
from kg2rdf.core.model import Model
from kg2rdf.core.store.named import NamedQuery, find_name, named_query, query_names
from kg2rdf.core.store.sparql import QueryError, iris_in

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


class Check:
    def __init__(self, query: NamedQuery):
        self.query = query
        self.key = query.name.replace("-", "_").replace("/", "_")
        """Its name in JSON."""
        self.title, self.remedy = self.text("check"), self.text("remedy")
        if not (self.title and self.remedy):
            raise self.error("A check's header needs `# @check TITLE` and `# @remedy WHAT TO DO`.")

    def to_json(self) -> dict[str, str]:
        return {"title": self.title, "remedy": self.remedy, "query": self.query.name}

    def error(self, message: str) -> QueryError:
        return error_in(self.query, message)

    def text(self, directive: str) -> str:
        """Of all the `# @directive` lines together."""
        return " ".join(self.query.directives.get(directive, ()))

    def words(self, directive: str) -> list[list[str]]:
        """Of each `# @directive` line."""
        return [line.split() for line in self.query.directives.get(directive, ())]

    def terms_read(self, model: Model) -> set[str] | None:
        """The properties and classes of its `@scope`, and those that imply them. None is the whole graph."""
        terms = iris_in(self.query.text)
        for word in self.text("scope").split() or ["all"]:
            if word == "all":
                return None
            if word == "acyclic":
                terms |= {edge_iri(edge.name) for edge in model.ontology.edges.values() if edge.acyclic}
            elif find_name(word):
                terms |= iris_in(named_query(word).text)
            elif word != "named":
                raise self.error(f'@scope takes all, named, acyclic or a query\'s name, not "{word}".')
        return model.rules.terms_behind(terms - {f"{RDF}type"})


def checks() -> list[Check]:
    """In the order of the report."""
    found = (name for name in query_names() if named_query(name).directives.keys() & {"check", "remedy"})
    return [Check(named_query(name)) for name in dict.fromkeys([*SHIPPED, *found])]
