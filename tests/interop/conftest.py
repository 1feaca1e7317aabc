"""The vaults that other programs are handed."""

import json

import pytest

from kg2rdf import Vault
from tests.support import EXAMPLE, typed_note, write_files

TEXTS = [
    'quote " \\ \\u0041 """ <a> &amp; ]]>',
    "line\nbreak\r\nand\ttab",
    " spaced ",
    "日本語 😀 e\u0301 \u2028 \x85",
    "Acme Inc.",
    "-100% a/b;c#d?e",
    "@id",
]
AWKWARD = {
    **{
        f"{number} é & (x).md": typed_note(
            f"concept:{text}",
            ("part_of", "Acme Inc.", {"note": text, "start": 1843}),
            title=text,
            **{text: text},
        )
        for number, text in enumerate(TEXTS)
    },
    "values.md": """\
---
whole: -12
big: 123456789012345678
part: 1.5
flag: true
day: 2031-02-28
time: 2031-02-28T10:00:00+01:00
kept: 1.10
mixed: ["[[values]]", text]
nested: {list: [[1, 2], {a: b}]}
kg: {id: [not, text]}
2030: year
größe: 1
type: a
note: b
label: c
path: d
urn: e
https: f
tag: g
---
part_of:: [[0 é & (x)]]
depends_on:: ![[picture.png]]
""",
    "json.md": f"---\n{json.dumps({'': 'no key', '_': 'underscore', 'a:b': 'colon'})}\n---\n",
}


@pytest.fixture(scope="session")
def example():
    return Vault(EXAMPLE, cache=False)


@pytest.fixture(scope="session", params=["example", "awkward", "web base", "tag base", "empty"])
def vault(request, example, tmp_path_factory):
    if request.param == "example":
        return example
    base = {"web base": "https://example.org/notes?a=1&b#", "tag base": "tag:example.org,2031:"}
    root = write_files(tmp_path_factory.mktemp("vault"), {} if request.param == "empty" else AWKWARD)
    return Vault(root, cache=False, base=base.get(request.param))
