"""The numbers that the heuristics, proposals and placement rules turn on."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kg2rdf.base.errors import Kg2rdfError, did_you_mean
from kg2rdf.base.settings import Settings

Overrides = Mapping[str, int | float | str]


@dataclass(frozen=True)
class Thresholds:
    max_forward_references: int = 5
    max_later_chapter_edges: int = 10
    section_pair_edges: int = 3
    coupling_moderate: float = 0.2
    coupling_high: float = 0.4
    min_section_blocks: int = 3
    max_section_blocks: int = 18
    balance_ratio: float = 2.0
    move_dependents: int = 3
    max_table_rows: int = 5


def load_thresholds(settings: Settings, overrides: Overrides | None = None) -> Thresholds:
    """The defaults, under `[paper]` in `kg2rdf.toml`, under the caller's."""
    values: dict[str, Any] = dataclasses.asdict(settings.table("paper", Thresholds())) | {
        name.replace("-", "_"): value for name, value in (overrides or {}).items()
    }
    defaults = dataclasses.asdict(Thresholds())
    for name, value in values.items():
        if name not in defaults:
            hint = did_you_mean(name, defaults) or f" The thresholds are: {', '.join(defaults)}."
            raise Kg2rdfError(f'Unknown threshold "{name}".{hint}')
        kind = type(defaults[name])
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not 0 <= number <= 1e9 or kind(number) != number:
            wanted = "a whole number" if kind is int else "a number"
            raise Kg2rdfError(f'The threshold "{name}" must be {wanted} from 0 to a billion, not "{value}".')
        values[name] = kind(number)
    return Thresholds(**values)
