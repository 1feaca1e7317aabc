"""Where computations get their input: anything that answers a SELECT, and the vault's settings."""

from dataclasses import dataclass
from functools import cached_property

from kg2rdf.core.store.dataset import Rows, Select
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.sparql import Bindings, bind
from kg2rdf.session.snapshot import Snapshot


@dataclass(frozen=True)
class GraphSettings:
    """`[graph]` in kg2rdf.toml."""

    unlisted_folders: tuple[str, ...] = ("self", "ops")
    type_field: str = "type"
    map_type: str = "moc"
    map_folder: str = ""
    topics_field: str = "topics"
    description_field: str = "description"
    date_fields: tuple[str, ...] = ("created", "date")
    stop_words: tuple[str, ...] = ()
    exact_betweenness: int = 2000


@dataclass(frozen=True)
class AnalyzeSettings:
    """`[analyze]` in kg2rdf.toml."""

    cause_threshold: float = 0.25
    effect_threshold: float = 0.20


@dataclass(frozen=True)
class Source:
    select: Select
    snapshot: Snapshot | None = None
    """None where the graph is not a vault's own, as at an endpoint."""

    def rows(self, name: str, bindings: Bindings | None = None) -> Rows:
        return self.select(bind(named_query(name).text, bindings))

    @cached_property
    def settings(self) -> GraphSettings:
        return self.snapshot.settings.table("graph", GraphSettings()) if self.snapshot else GraphSettings()
