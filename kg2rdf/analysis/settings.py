"""The `[graph]` and `[analyze]` tables of kg2rdf.toml, and how a query's parameter takes a value from them."""

from dataclasses import dataclass
from typing import Any

from kg2rdf.base.settings import Settings


@dataclass(frozen=True)
class GraphSettings:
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
    cause_threshold: float = 0.25
    effect_threshold: float = 0.20


TABLES: dict[str, Any] = {"graph": GraphSettings(), "analyze": AnalyzeSettings()}


def configured(settings: Settings, table: str, key: str) -> Any:
    """A setting's value as a query takes it, or None unless kg2rdf.toml gives one."""
    value = getattr(settings.table(table, TABLES[table]), key)
    if key not in (written.replace("-", "_") for written in settings.config.section(table)):
        return None
    if table == "analyze" and value > 1:
        raise settings.config.error(f'"{key}" is a similarity, from 0 to 1.', key)
    if key == "unlisted_folders":  # No path starts with a slash, so that one leaves nothing out.
        return [folder.strip("/") + "/" for folder in value] or ["/"]
    return value
