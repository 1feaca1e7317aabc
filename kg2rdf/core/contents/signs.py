"""The fields that the Tasks plugin writes as emoji, under the names that its Dataview format has for them."""

import re
from collections.abc import Iterator

_DATES = {
    **dict.fromkeys("📅📆🗓", "due"),
    **dict.fromkeys("⏳⌛", "scheduled"),
    "🛫": "start",
    "\N{HEAVY PLUS SIGN}": "created",
    "✅": "completion",
    "❌": "cancelled",
}
_PRIORITIES = {"🔺": "highest", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "lowest"}
_TEXTS = {
    "🔁": ("repeat", re.compile(r"[A-Za-z0-9, !]++")),
    "🆔": ("id", re.compile(r"[\w-]++", re.ASCII)),
    "⛔": ("dependsOn", re.compile(r"[\w-]++(?: *+, *+[\w-]++)*+", re.ASCII)),
    "🏁": ("onCompletion", re.compile(r"(?:keep|delete)\b")),
}
_SIGN = re.compile(f"([{''.join([*_DATES, *_PRIORITIES, *_TEXTS])}])\ufe0f?\\s*+")
# Not only a date that is well formed: one with a slip becomes text, which a query can find.
_DATE = re.compile(r"(?:\[\[)?([0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4})")


def signed_fields(text: str) -> Iterator[tuple[str, str]]:
    """Each key with its value."""
    for sign in _SIGN.finditer(text):
        if sign[1] in _PRIORITIES:
            yield "priority", _PRIORITIES[sign[1]]
        elif sign[1] in _DATES:
            if date := _DATE.match(text, sign.end()):
                yield _DATES[sign[1]], date[1]
        elif value := _TEXTS[sign[1]][1].match(text, sign.end()):
            key = _TEXTS[sign[1]][0]
            yield from (
                (key, one.strip()) for one in (value[0].split(",") if key == "dependsOn" else [value[0]])
            )
