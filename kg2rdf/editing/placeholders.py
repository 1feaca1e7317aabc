"""Stand-ins for a template's `{{date}}` and `<% code %>`, so that the YAML around them can be read."""

import re

_PLACEHOLDER = re.compile(r"\{\{[^\n]*?\}\}|<%(?s:.*?)%>")
# Each character becomes one letter of a dead script, which keeps every position and can be undone.
_HIDE = {code: 0x12000 + code for code in range(0x20, 0x7F)}
_SHOW = {stand_in: code for code, stand_in in _HIDE.items()}


def _hidden(found: re.Match[str]) -> str:
    text = found[0].translate(_HIDE)
    before = found.string[: found.start()].rpartition("\n")[2]
    if found[0].startswith("<%*") and not before.strip():  # a statement, which writes no value
        text = "#" + text[1:]
    return re.sub(r"\n.", "\n#", text)


def hide_placeholders(text: str) -> str:
    return text if show_placeholders(text) != text else _PLACEHOLDER.sub(_hidden, text)


def show_placeholders(text: str) -> str:
    return text.translate(_SHOW)
