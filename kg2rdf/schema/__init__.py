"""Drafts a vault's schema, from its notes or from another schema language, and says what the notes use."""

from typing import TYPE_CHECKING

from kg2rdf.base.lazy import lazy_exports

if TYPE_CHECKING:
    from kg2rdf.schema.importer import ImportedSchema, import_schema
    from kg2rdf.schema.learning.drift import Drift
    from kg2rdf.schema.learning.learner import LearnedSchema, learn
    from kg2rdf.schema.to_json_schema import json_schemas
    from kg2rdf.schema.usage_report import Usage, usage

__all__ = [
    "Drift",
    "ImportedSchema",
    "LearnedSchema",
    "Usage",
    "import_schema",
    "json_schemas",
    "learn",
    "usage",
]

__getattr__ = lazy_exports(
    __name__,
    {"Drift": "learning.drift", "json_schemas": "to_json_schema"}
    | dict.fromkeys(("LearnedSchema", "learn"), "learning.learner")
    | dict.fromkeys(("ImportedSchema", "import_schema"), "importer")
    | dict.fromkeys(("Usage", "usage"), "usage_report"),
)
