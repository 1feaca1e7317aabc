"""What every result shares: its JSON form, and the way that it names a note."""

import dataclasses
from typing import Any, dataclass_transform

from kg2rdf.base.jsonform import json_value

NOT_IN_JSON = {"in_json": False}
"""The metadata of a field that is only there for the front ends' wording."""


@dataclass_transform(frozen_default=True)
class Report:
    """Each subclass is a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(cls, frozen=True)

    def to_json(self) -> dict[str, Any]:
        """As `--json` prints it. A field named after a Python keyword loses its closing underscore."""
        names = (item.name for item in dataclasses.fields(self) if item.metadata != NOT_IN_JSON)  # type: ignore[arg-type]
        return {name.rstrip("_"): json_value(getattr(self, name)) for name in names}


class Note(Report):
    path: str
    title: str


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
