"""Users' text in a form that no terminal, shell or CI runner acts on."""

import re
import shlex

# Control characters, the line and paragraph separators, and the marks that turn the rest of a line round.
_UNSEEN = "\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
# Right-to-left text comes in embeddings and isolates. One that is closed turns nothing outside it.
_CLOSED = f"(?P<closed>[\u202a\u202b][^\t{_UNSEEN}]*+\u202c|[\u2066-\u2068][^\t{_UNSEEN}]*+\u2069)"
_WITH_TAB, _WITHOUT_TAB = re.compile(f"{_CLOSED}|[\t{_UNSEEN}]"), re.compile(f"{_CLOSED}|[{_UNSEEN}]")
# GitHub's runner obeys `::name::` after the white space that starts a line, which a lone CR ends too.
_AT_LINE_START = re.compile(r"(?<![^\r\n])(?:[^\S\r\n]|\ufeff)*+(?=::\w[^\r\n]*::)")
# It obeys `##[name]` anywhere, as Azure Pipelines does `##vso[name]`.
_ANYWHERE = re.compile(r"(?i)##(?:vso)?(?=\[[\w.])")


def _spelt(found: re.Match[str]) -> str:
    if found["closed"]:
        return found[0]
    return "\ufffd" if found[0] >= "\ud800" else ascii(found[0])[1:-1]


def visible(text: str, keep_tabs: bool = False) -> str:
    """One line, with an escape such as `\\n` or `\\x1b` for each character that would act and not show."""
    return text if text.isprintable() else (_WITHOUT_TAB if keep_tabs else _WITH_TAB).sub(_spelt, text)


def without_commands(text: str) -> str:
    """With a backslash in each thing that a CI runner would take for a command. `text` starts a line."""
    if "::" in text:
        text = _AT_LINE_START.sub(r"\g<0>\\", text)
    return _ANYWHERE.sub(r"\g<0>\\", text) if "##" in text else text


def _shell_word(word: str) -> str:
    if without_commands(visible(word)) == word:
        return shlex.quote(word)
    # In plain quotes, the escapes that make it safe to show would name something else.
    data = word.encode("utf-8", "surrogateescape")
    spelt = (chr(byte) if 32 <= byte < 127 and byte not in b"'\\[!" else f"\\x{byte:02x}" for byte in data)
    return f"$'{''.join(spelt)}'"


def shell_command(*words: str) -> str:
    """For pasting into a shell."""
    return " ".join(map(_shell_word, ("kg2rdf", *words)))
