"""Bytes to text, the same way for notes, ontologies, queries and configuration."""

import codecs
import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kg2rdf.base.errors import Kg2rdfError

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SPACES = {0xA0: " ", 0x202F: " "}
_UNMARKED: dict[tuple[bool, ...], str] = {
    (True, False, True, False): "utf-16-le",
    (False, True, False, True): "utf-16-be",
}
# Python's codec rejects five bytes that Windows reads as the control characters of the same number.
_CP1252 = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


class Decoded(NamedTuple):
    """Text with its line ends as written, and what it takes to write the same bytes again."""

    text: str
    encoding: str
    bom: bytes

    def encode(self, text: str) -> bytes:
        """`text` in this file's encoding. Raises UnicodeEncodeError if that cannot hold it."""
        if self.encoding == "cp1252":
            return self.bom + codecs.charmap_encode(text, "strict", codecs.charmap_build(_CP1252))[0]
        return self.bom + text.encode(self.encoding)


def decode(data: bytes) -> Decoded:
    """UTF-8, or what a byte order mark names, or else Windows-1252. Never fails."""
    # Not charset-normalizer: if it may guess, it reads some valid UTF-8 as UTF-16 or Windows-1252, and if it
    # may not, it misses UTF-16 without a mark (benchmarks/plumbing.py).
    bom, encoding = b"", "utf-8"
    if data[:1] in b"\xef\xff\xfe\x00":
        bom, encoding = next((pair for pair in _BOMS if data.startswith(pair[0])), (bom, encoding))
    if not bom and b"\0" in data[:2] and len(data) % 2 == 0:  # UTF-16 that starts in ASCII, with no mark
        encoding = _UNMARKED.get(tuple(map(bool, data[:4])), encoding)
    data = data[len(bom) :]
    try:
        return Decoded(data.decode(encoding), encoding, bom)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            return Decoded(data.decode(encoding, "replace"), encoding, bom)
        return Decoded(codecs.charmap_decode(data, "strict", _CP1252)[0], "cp1252", bom)  # type: ignore[arg-type,unused-ignore]


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def unix_text(data: bytes) -> str:
    return unix_lines(decode(data).text)


def read_text(path: Path, what: str) -> str:
    """A file that the user named, with Unix line ends. `what` names its role in the error."""
    try:
        return unix_text(path.read_bytes())
    except OSError as error:
        raise Kg2rdfError(f"Cannot read the {what}: {error.strerror}. Check the path.", path) from None


def system_name(name: str) -> str:
    """A file name from a text file, as the system takes it. Names are UTF-8 whatever the locale says."""
    return os.fsdecode(name.encode("utf-8", "surrogateescape"))


def fold(name: str) -> str:
    """The form in which names compare: no case, one Unicode normal form, and no no-break space."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold()).translate(_SPACES)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: list[str], most: int = 10, more: str = "more") -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} {more}" if items[most:] else "")


def with_and(items: Sequence[str]) -> str:
    """`a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def shorten(text: str, width: int = 120) -> str:
    """One line of at most `width` characters."""
    text = " ".join(text[: width * 8].split())
    return text if len(text) <= width else text[: width - 1] + "…"


def without_accents(text: str) -> str:
    """What is left is decomposed, as Hangul and kana with their marks are."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
