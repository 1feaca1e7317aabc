"""The `[graph]` and `[analyze]` tables of kg2rdf.toml."""

from dataclasses import dataclass, replace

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
    state_fields: tuple[str, ...] = ("status", "stage", "maturity")
    state_tags: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()


@dataclass(frozen=True)
class AnalyzeSettings:
    cause_threshold: float = 0.25
    effect_threshold: float = 0.20


def graph_settings(settings: Settings) -> GraphSettings:
    """With the unlisted folders as the starts of paths. No path starts with a slash, so that stands for none."""
    table = settings.table("graph", GraphSettings())
    starts = tuple(folder.strip("/") + "/" for folder in table.unlisted_folders)
    return replace(table, unlisted_folders=starts or ("/",))


def analyze_settings(settings: Settings) -> AnalyzeSettings:
    table = settings.table("analyze", AnalyzeSettings())
    if key := next((key for key, value in vars(table).items() if value > 1), None):
        raise settings.config.error(f'"{key}" is a similarity, from 0 to 1.', key)
    return table
