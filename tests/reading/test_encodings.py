"""Whatever the text, each encoding gives it back, and any bytes that are not damaged are written back alike."""

import codecs

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kg2rdf.base.text import decode

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
# A null or a mark at the very start is what tells the encodings apart.
TEXT = st.text().filter(lambda text: "\0" not in text[:2] and not text.startswith("\ufeff"))
UNDEFINED = "\x81\x8d\x8f\x90\x9d"
WINDOWS = bytes(range(1, 256)).decode("cp1252", "ignore")


@seeded
@given(TEXT)
@example("")
@example("---\ntype: d€aily\n")
@example("cafÃ© â€œquotedâ€\x9d")
@example("\x1b[1m日本語 😀\x00\x7f")
@example('<?xml version="1.0" encoding="latin-1"?>é')
@example("a" * 100_000 + "é")
def test_valid_utf8_is_never_read_as_anything_else(text):
    assert decode(text.encode()) == (text, "utf-8", b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@seeded
@given(TEXT)
def test_a_mark_names_the_encoding(encoding, text):
    decoded = decode(data := f"\ufeff{text}".encode(encoding))
    assert (decoded.text, decoded.encoding, decoded.encode(text)) == (text, encoding, data)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@seeded
@given(st.sampled_from(["--", "# ", "Ab"]), st.text())
def test_utf16_that_starts_in_ascii_needs_no_mark(encoding, start, rest):
    assert decode((start + rest).encode(encoding)) == (start + rest, encoding, b"")


@seeded
@given(st.sampled_from([b"", codecs.BOM_UTF8]), st.text(WINDOWS + UNDEFINED))
def test_other_bytes_are_windows_1252(mark, rest):
    text = "café " + rest
    data = mark + b"".join(letter.encode("latin-1" if letter in UNDEFINED else "cp1252") for letter in text)
    decoded = decode(data)
    assert (decoded.text, decoded.encoding, decoded.encode(text)) == (text, "cp1252", data)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_a_truncated_file_loses_only_its_last_character(encoding):
    assert decode("[[Café]] 日本".encode(encoding)[:-1]).text == "[[Café]] 日\ufffd"
