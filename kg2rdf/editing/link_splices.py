"""Gives a link of any form a new name, in that form's own encoding."""

import re
from urllib.parse import quote

from kg2rdf.core.notes.body import find_body_links
from kg2rdf.core.notes.links import DEFINITION, ENTITY, HTML, REFERENCE, Link, unescape_entities
from kg2rdf.core.notes.mask import RENDER_BEGIN, mask
from kg2rdf.core.notes.names import without_query
from kg2rdf.editing.splices import Splice, UnsafeEdit

_WIKI_NAME = re.compile(r"\[\[\s*+(.*?)\s*(?:#|\\?\||\]\]$)")
_LABEL = r"\[(?:\\.|[^\[\]]|\[[^\[\]]*+\])*+\]"
_ANGLED = r"<(?P<angled>(?:\\.|[^<>])*+)"
_INLINE = re.compile(
    rf"{_LABEL}\( *+(?:{_ANGLED}|(?P<bare>(?:\\.|[^\s()]|\((?:[^\s()]++|\([^\s()]*+\))*+\))*+))"
)
_DEFINED = re.compile(rf"{_LABEL}:[ \t]*+(?:\n[ \t>]*+)?+(?:{_ANGLED}|(?P<bare>\S*+))")
_ADDRESS = re.compile(r"(?P<html>.*)", re.DOTALL)
_MAY_END_NAME = re.compile(rf"{ENTITY}|\\?#|\?")
_MISREAD = rf"[%<>#\\:]|(?={ENTITY})&"
_MUST_ENCODE = {"angled": _MISREAD, "bare": rf"{_MISREAD}|[\s()]"}


def body_links(text: str) -> list[Link]:
    """Those that have a name written in them: a reference's definition, and not its uses.

    Links in rendered answers are among them. They make no edges, but people follow them.
    """
    return find_body_links(text, 1, mask(text.replace(RENDER_BEGIN, RENDER_BEGIN.upper())), to_rewrite=True)


def _name_in(address: str, enders: str) -> str:
    """The `#` of an entity such as `&#38;` starts no anchor."""
    ends = (end for end in _MAY_END_NAME.finditer(address) if unescape_entities(end[0])[-1] in enders)
    return next((address[: end.start()] for end in ends), address)


def _for_html(name: str, written: str, before: str) -> str:
    """Only an address that fills a pair of quotation marks is known to be free to hold more than a bare one."""
    unsafe = r"""[%<>#\\:?`"]|^,|,$""" + ("" if before == '"' else "|['=]")
    unsafe += r"|[^\S ]" if " " in written.strip() else r"|\s"
    return _percent_encoded(name, unsafe).replace("&", "&amp;")


def _percent_encoded(name: str, unsafe: str) -> str:
    """A bar is never safe, as it would end a table's cell."""
    return re.sub(rf"{unsafe}|\|", lambda char: quote(char[0], safe=""), name)


def name_splice(text: str, link: Link, name: str) -> Splice:
    """Puts `name` in a link, and leaves its heading, query, display text and manner of encoding."""
    pattern = _WIKI_NAME if link.wiki else {DEFINITION: _DEFINED, HTML: _ADDRESS}.get(link.form, _INLINE)
    found = None if link.form == REFERENCE else pattern.match(text, link.start, link.end)
    if not found:
        raise UnsafeEdit(f"The link {text[link.start : link.end]} cannot be rewritten. Change it by hand.")
    start, written = found.start(found.lastgroup or 1), found[found.lastgroup or 1]
    if found.lastgroup:
        written = _name_in(written, "#?" if link.form == HTML else "#")
        query = name.removeprefix(without_query(name))
        if query and link.name.endswith(query) and "?" in written:  # it stays as it is written
            written, name = written.rpartition("?")[0], without_query(name)
        if re.search("%[89a-fA-F][0-9a-fA-F]", written):
            name = quote(name)
        elif link.form == HTML:
            name = _for_html(name, written, text[start - 1])
        else:
            name = _percent_encoded(name, _MUST_ENCODE[found.lastgroup])
    return Splice(start + len(written) - len(written.lstrip()), start + len(written.rstrip()), name)
