"""Each code has a note that gets it and nothing else, and the near misses get nothing. On both engines."""

import pytest

from kg2rdf import Vault
from tests.publishing.vaults import with_context
from tests.support import write_files
from tests.validation.schemas import FAULTS

ONTOLOGY = """
node_types:
  concept: {}
  person: {}
  child: {parents: [person]}
  place: {}
  mechanism: {}
edges:
  part_of: {inverse: has_part}
  has_part: {inverse: part_of}
  uses: {inverse: used_by, aliases: [makes_use_of]}
  used_by: {inverse: uses}
  lives_in: {inverse: home_of, domain: person, range: place, max_count: 1}
  home_of: {inverse: lives_in}
  rival_of: {inverse: rival_of, irreflexive: true}
field_vocabularies:
  mechanism:
    polarity: {severity: ERROR, required: true, values: [increases, decreases]}
  place:
    size: {values: [big, small]}
"""


def note(rest="", kind="concept", kg=""):
    """`rest` starts on line 6, or after the lines of `kg`. SELF is the note's name."""
    return f"---\ntags: [kg/{kind}]\nkg:\n  id: {kind}:SELF\n  type: {kind}\n{kg}{rest}\n---\n"


def edges(*entries, to=("Target",), kind="concept"):
    """The first entry is on line 8."""
    related = ", ".join(f'"[[{name}]]"' for name in to)
    return note(f"related: [{related}]\nrelationships:\n" + "\n".join(f"  - {e}" for e in entries), kind)


def edge(extra="", kind="uses", to="Target"):
    return edges(f'type: {kind}\n    target: "[[{to}]]"\n    {extra}', to=[to])


def retired(by, status="deprecated", at="2026-01-01"):
    lines = [f"status: {status}", by and f"deprecated_by: {by}", at and f"superseded_at: {at}"]
    return note(kg="".join(f"  {line}\n" for line in lines if line))


def to(kind, name):
    return f'{{type: {kind}, target: "[[{name}]]"}}'


# name: (text, "CODE severity line" for each finding)
CASES = {
    "Target": (note(),),
    "Plain": ("Just text.",),
    "Town": (note(kind="place"),),
    "City": (note("size: big", "place"),),
    "a/Twin": ("",),
    "b/Twin": (note(),),
    "broken": ("---\nkg:\n  id: concept:broken\ntitle: a: b\n---\n", "KG002 W 4"),
    "no-kg": ('---\nrelated: ["[[Target]]"]\n---\n', "KG100 W 1"),
    "kg-text": ("---\ntitle: x\nkg: concept\n---\n", "KG101 E 3"),
    "no-id": ("---\ntags: [kg/concept]\nkg:\n  type: concept\n---\n", "KG102 W 3"),
    "id-number": ("---\ntags: [kg/concept]\nkg:\n  id: 42\n  type: concept\n---\n", "KG103 E 4"),
    "id-list": ("---\ntags: [kg/concept]\nkg:\n  id: [a, b]\n  type: concept\n---\n", "KG103 E 4"),
    "id-bare": ("---\ntags: [kg/concept]\nkg:\n  id: bare\n  type: concept\n---\n", "KG104 W 4"),
    "no-type": ("---\nkg:\n  id: concept:SELF\n---\n", "KG105 W 2"),
    "type-list": ("---\nkg:\n  id: concept:SELF\n  type: [concept]\n---\n", "KG106 E 4"),
    "type-unknown": (note(kind="gadget"), "KG107 W 5"),
    "namespace": (note().replace("id: concept", "id: person"), "KG108 W 4"),
    "status": (note(kg="  status: final\n"), "KG109 W 6"),
    "status-fine": (note(kg="  status: draft\n"),),
    "no-tag": (note().replace("kg/concept", "other"), "KG110 W 5"),
    "tag-in-body": (note().replace("kg/concept", "other") + "#KG/Concept",),
    "by-empty": (retired('""'), "KG111 E 7"),
    "by-list": (retired("[concept:Target]"), "KG111 E 7"),
    "by-bare": (retired("Target"), "KG112 W 7"),
    "by-self": (retired("concept:SELF"), "KG113 E 7"),
    "by-nobody": (retired("concept:nobody"), "KG114 W 7"),
    "by-broken": (retired("concept:broken"),),
    "by-live": (retired("concept:Target", "canonical"), "KG115 W 7"),
    "by-fine": (retired("concept:Target"),),
    "at-alone": (retired(None), "KG124 E 7"),
    "by-undated": (retired("concept:Target", at=None), "KG125 W 7"),
    "no-polarity": (note(kind="mechanism"), "KG120 E 5"),
    "polarity-list": (note("polarity: [increases]", "mechanism"), "KG121 E 6"),
    "polarity-number": (note("polarity: 1", "mechanism"), "KG121 E 6"),
    "polarity-odd": (note("polarity: neutral", "mechanism"), "KG122 E 6"),
    "polarity-fine": (note("polarity: increases", "mechanism"),),
    "polarity-elsewhere": (note("polarity: neutral"),),
    "size-odd": (note("size: huge", "place"), "KG122 W 6"),
    "related-text": (note(f'related: "[[Target]]"\nrelationships: [{to("uses", "Target")}]'), "KG200 E 6"),
    "related-number": (note("related:\n  - 5"), "KG201 E 7"),
    "related-bare": (note(f"related:\n  - Target\nrelationships: [{to('uses', 'Target')}]"), "KG202 W 7"),
    "related-more": (note('related: ["[[Target]]", "[[Plain]]"]\nrelationships: []'),),
    "rel-text": (note("relationships: none"), "KG300 E 6"),
    "entry-number": (edges("7"), "KG301 E 8"),
    "keys": (edge("weight: 2\n    colour: red"), "KG302 W 10"),
    "entry-no-type": (edges('target: "[[Target]]"'), "KG303 E 8"),
    "entry-no-target": (edges("type: uses"), "KG304 E 8"),
    "target-bare": (edges("type: uses\n    target: Target"), "KG305 E 9"),
    "target-two": (edges('type: uses\n    target: "[[Target]] [[Plain]]"'), "KG305 W 9"),
    "confidence": (edge("confidence: certain"), "KG306 W 10"),
    "edge-status": (edge("status: old"), "KG307 W 10"),
    "evidence": (edge("evidence: a letter"), "KG308 W 10"),
    "edge-full": (edge("target_id: concept:Target\n    status: disputed\n    evidence: [a]\n    note: b"),),
    "camel": (edge(kind="partOf"), "KG320 E 8"),
    "alias": (edge(kind="makes_use_of"), "KG321 W 8"),
    "hyphen": (edge(kind="part-of"), "KG322 W 8"),
    "hash": (edge(kind='"#uses"'), "KG322 W 8"),
    "unknown": (edge(kind="prat_of"), "KG323 E 8"),
    "to-nothing": (edge("target_id: concept:x", to="Targett"), "KG330 W 9"),
    "to-twin": (edge("target_id: concept:Twin", to="Twin"), "KG331 W 9"),
    "to-one-twin": (edge(to="b/Twin"),),
    "wrong-id": (edge("target_id: concept:other"), "KG332 E 10"),
    "id-of-plain": (edge("target_id: concept:Plain", to="Plain"),),
    "no-date": (note(kg="  valid_from: last spring\n"), "KG123 W 6"),
    "id-of-broken": (edge("target_id: concept:broken", to="broken"),),
    "id-of-no-id": (edge("target_id: concept:no-id", to="no-id"),),
    "string-link": (edges('"[[Target]]"'), "KG340 E 8"),
    "string-text": (edges("just words"), "KG341 E 8"),
    "legacy": (edges('"#uses [[Target]]"'), "KG342 W 8"),
    "legacy-unknown": (edges('"#frobs [[Target]]"'), "KG323 W 8", "KG342 W 8"),
    "legacy-none": (edges('"#uses"'), "KG343 E 8"),
    "legacy-two": (edges('"#uses [[Target]], [[Plain]]"', to=["Target", "Plain"]), "KG342 W 8", "KG344 W 8"),
    "no-related": (note(f"relationships: [{to('uses', 'Target')}]"), "KG400 W 6"),
    "left-out": (edges(to("uses", "Target"), to("uses", "Plain")), "KG401 W 9"),
    "spelt-apart": (edges(to("uses", "target|the one")),),
    "same-id-1": (note().replace("SELF", "same"), "KG500 E 4"),
    "same-id-2": (note().replace("SELF", "same"), "KG500 E 4"),
    "twice": (edges(to("uses", "Target"), to("uses", "Target")), "KG501 W 9"),
    "two-spells": (edges(*(to("uses", "Target")[:-1] + f", start: {year}}}" for year in (1900, 1950))),),
    "key-twice": ("---\na: 1\na: 2\n---\n", "KG502 W 3"),
    "backwards": (edge("start: 1850-03-01\n    end: 1849"), "KG503 W 11"),
    "same-year": (edge("start: 1850-03-01\n    end: 1850"),),
    "free-text": (edge("start: spring\n    end: autumn"),),
    "unquoted": ("---\nsee: [[Target]]\n---\n", "KG504 W 2"),
    "latin": ("a\ncafé".encode("cp1252"), "KG505 W 2"),
    "domain": (edge(kind="lives_in", to="Town"), "KG510 W 8"),
    "range": (edges(to("lives_in", "Target"), kind="person"), "KG511 W 8"),
    "subtype": (edges(to("lives_in", "Town"), to=["Town"], kind="child"),),
    "cycle-a": (edge(kind="part_of", to="cycle-b"), "KG512 W 8"),
    "cycle-b": (note(),),
    "cycle-c": (edges(to("has_part", "cycle-b"), to("part_of", "cycle-a"), to=["cycle-a", "cycle-b"]),),
    "into-cycle": (edge(kind="part_of", to="cycle-a"),),
    "own-rival": (edge(kind="rival_of", to="own-rival"), "KG513 W 8"),
    "rival": (edge(kind="rival_of"),),
    "two-homes": (
        edges(to("lives_in", "Town"), to("lives_in", "City"), to=["Town", "City"], kind="person"),
        "KG514 W 8",
    ),
    "body-link": ("x\n[[Unwritten]]\n![[picture.png]]", "KG520 W 2", "KG522 W 3"),
    "by-alias": ("---\naliases: [Nickname]\n---\n[[Nickname]]", "KG523 W 4"),
    "field-link": ("uses:: [[Unwritten]]", "KG520 W 1"),
    "anchors": ("# A heading!\ntext ^b1\n[[#a heading]] [[anchors#^b1]]\n[[Plain#Gone]]", "KG521 W 4"),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    files = {
        f"{name}.md": text if isinstance(text, bytes) else text.replace("SELF", name.rpartition("/")[2])
        for name, (text, *_) in CASES.items()
    }
    files |= {"edge-ontology.yaml": ONTOLOGY, ".obsidian/app.json": "{}"}
    return write_files(tmp_path_factory.mktemp("codes"), files)


@pytest.fixture(scope="module")
def findings(root):
    return Vault(root).validate(links=True)


@pytest.mark.parametrize("name", CASES)
def test_case(findings, name):
    found = [f"{f.code} {f.severity[0]} {f.line}" for f in findings if f.path == f"{name}.md"]
    assert found == list(CASES[name][1:])


def test_every_shape_has_a_case(root, findings, make_vault):
    twin = "---\n'@id': e:a\ne:p: {'@id': no IRI}\n---\n"
    findings = [*findings, *Vault(make_vault(with_context({}) | {"A.md": twin, "B.md": twin})).validate()]
    codes = Vault(root).session.read(lambda s: {rule.code for rule in s.model.rulebook.rules.values()})
    assert codes - {finding.code for finding in findings} <= {code for _, code, *_ in FAULTS}


def test_the_reference_engine_and_a_run_without_cache_agree(root, findings):
    assert Vault(root, engine="reference").validate(links=True) == findings
    assert Vault(root, cache=False).validate(links=True) == findings


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unknown", '"prat_of". Did you mean "part_of"?'),
        ("alias", 'Did you mean "uses"?'),
        ("to-nothing", '"Targett". Did you mean "Target"?'),
        ("to-twin", "a/Twin.md, b/Twin.md"),
        ("wrong-id", '"concept:other". Expected "concept:Target"'),
        ("same-id-1", "same-id-1.md, same-id-2.md"),
        ("keys", '"colour", "weight"'),
    ],
)
def test_a_message_says_what_was_meant(findings, name, words):
    (finding,) = (f for f in findings if f.path == f"{name}.md")
    assert words in finding.message
    assert finding.remedy


def test_links_are_checked_only_on_request(root):
    assert not {f.code for f in Vault(root).validate()} & {"KG520", "KG521", "KG522", "KG523"}
