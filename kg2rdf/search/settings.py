"""`[search]` in kg2rdf.toml."""

import dataclasses
import re
from dataclasses import dataclass

from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.profile import KNOWLEDGE_GRAPH
from kg2rdf.base.settings import Settings
from kg2rdf.search.stemming import BY_CODE, CODES

_KNOWLEDGE_GRAPH_FILES = ("py", "sh", "html", "txt", "yaml", "yml", "json", "jsonl", "csv")


@dataclass(frozen=True)
class SearchSettings:
    model: str = ""
    language: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    """The endings of the files that are searched beside the notes."""
    file_bytes: int = 1_000_000
    data_bytes: int = 65_536
    """How much of the start of such a file is searched, and of one that holds data."""


def _language(settings: Settings, given: str) -> str:
    name = given.strip().lower()
    if found := name if name in CODES else BY_CODE.get(re.split("[-_]", name)[0]):
        return found
    hint = did_you_mean(name, CODES) or f" There are stemmers for: {', '.join(CODES)}."
    raise settings.config.error(f'Search has no language "{given}".{hint}', "language")


def _ending(settings: Settings, given: str) -> str:
    if found := re.fullmatch(r"(?:\*?\.)?([\w+-]+(?:\.[\w+-]+)*)", given.strip().lower()):
        return found[1]
    message = f'"{given}" is not the ending of a file name. Write endings, as in files = ["py", "txt"].'
    raise settings.config.error(message, "files")


def default_settings(profile: str) -> SearchSettings:
    return SearchSettings(files=_KNOWLEDGE_GRAPH_FILES if profile == KNOWLEDGE_GRAPH else ())


def search_settings(settings: Settings) -> SearchSettings:
    """With each language under its name, and each ending in lower case and without a dot."""
    own = settings.table("search", default_settings(settings.profile))
    return dataclasses.replace(
        own,
        language=tuple(_language(settings, name) for name in own.language if name),
        files=tuple(_ending(settings, ending) for ending in own.files),
    )
