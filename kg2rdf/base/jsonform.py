"""Turns a result into the lists, dicts and scalars that `--json` prints."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any


def json_text(value: Any) -> str:
    """A whole JSON document, laid out for people."""
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def json_value(value: Any) -> Any:
    """An object's own `to_json` wins. Any other dataclass or named tuple gives all its fields."""
    if hasattr(value, "to_json"):
        return value.to_json()
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        return json_object(value)
    if isinstance(value, Mapping):
        return {key: json_value(item) for key, item in value.items()}
    return [json_value(item) for item in value] if isinstance(value, tuple | list) else value


def json_object(result: Any, *names: str) -> dict[str, Any]:
    """These attributes in this order, or else every field."""
    keys = names or getattr(result, "_fields", None) or [item.name for item in dataclasses.fields(result)]
    return {key: json_value(getattr(result, key)) for key in keys}
