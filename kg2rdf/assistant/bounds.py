"""Cuts a result down to what an assistant's context can take, and says what was cut."""

import json
from typing import Any

Json = dict[str, Any]

MOST_CHARACTERS = 40_000
LONGEST_TEXT = 16_000
_SHORTEST_TEXT = 200
_MOST_REPORTED = 20
_ADVICE = "Only the start of these is shown. Narrow the request, or page it where the tool has an offset."


def as_text(document: Json) -> str:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))


def encodable(text: str) -> str:
    """A file name that is not UTF-8 holds lone surrogates, which the protocol cannot carry."""
    return text.encode("utf-8", "replace").decode()


def _cut(value: Any, items: int, characters: int, place: str, cuts: dict[str, Json]) -> Any:
    if not isinstance(value, str | list | tuple | dict):
        return value
    # A record's keys are few, and must all stay: only a table keyed by the user's names grows this long.
    room = characters if isinstance(value, str) else max(items, 30) if isinstance(value, dict) else items
    if len(value) > max(room, cuts.get(place, {}).get("total", 0)):
        cuts[place] = {"shown": room, "total": len(value)}
    if isinstance(value, str):
        return encodable(value[:room]) + "…" * (len(value) > room)
    if isinstance(value, dict):
        named = ((encodable(str(key))[:_SHORTEST_TEXT], item) for key, item in list(value.items())[:room])
        return {key: _cut(item, items, characters, f"{place}.{key}".lstrip("."), cuts) for key, item in named}
    return [_cut(item, items, characters, f"{place}[]", cuts) for item in value[:room]]


def bounded(document: Json, items: int = 200) -> Json:
    """With no list longer than `items`, and shorter ones if that is what it takes to fit."""
    characters, earlier = LONGEST_TEXT, document.get("truncated", {})
    document = {key: value for key, value in document.items() if key != "truncated"}
    while True:
        cuts: dict[str, Json] = {}
        result: Json = _cut(document, items, characters, "", cuts)
        cuts |= {place: cuts.get(place, cut) | {"total": cut["total"]} for place, cut in earlier.items()}
        if cuts:
            result |= {"truncated": dict(list(cuts.items())[:_MOST_REPORTED]), "advice": _ADVICE}
        if len(as_text(result)) <= MOST_CHARACTERS or (items, characters) == (0, _SHORTEST_TEXT):
            return result
        if items > 10 or (items and characters == _SHORTEST_TEXT):
            items = items * 2 // 3
        else:
            characters = max(characters // 2, _SHORTEST_TEXT)
