"""Numbers, dates and lists where no rule gives a kind, and the spellings that a kind accepts."""

import datetime
import json
from decimal import Decimal

import pyoxigraph as ox
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2rdf import Vault
from kg2rdf.base import dates, scalars
from kg2rdf.base.terms import field_iri
from tests.reading.support import findings, read
from tests.support import typed_note


def values(root, key="x"):
    found = (o for _, p, o in read(root).triples if p == field_iri(key))
    return sorted((o.value, o.datatype.value.rpartition("#")[2]) for o in found if isinstance(o, ox.Literal))


GUESSED = {
    "4.0": ("4", "decimal"),
    "12.50": ("12.5", "decimal"),
    "-0.0": ("0", "decimal"),
    ".5": ("0.5", "decimal"),
    "+5": ("5", "integer"),
    "0x1F": ("31", "integer"),
    "1e3": ("1000", "decimal"),
    "6.02e23": ("602000000000000000000000", "double"),
    "2031-03-04T09:15": ("2031-03-04T09:15:00", "dateTime"),
    "2031-03-04 9:15:07": ("2031-03-04T09:15:07", "dateTime"),
    "2031-03-04T09:15:07.120Z": ("2031-03-04T09:15:07.12Z", "dateTime"),
    "2031-03-04T09:15:07.000+00:00": ("2031-03-04T09:15:07Z", "dateTime"),
    "2031-03-04T09:15+02": ("2031-03-04T09:15:00+02:00", "dateTime"),
    "2031-03-04 09:15:00 -0530": ("2031-03-04T09:15:00-05:30", "dateTime"),
    "2031-03-04T09:15+14:00": ("2031-03-04T09:15:00+14:00", "dateTime"),
    '"2031-03-04"': ("2031-03-04", "date"),
    '"4.0"': ("4.0", "string"),
}
TEXT = [
    *("007", "00.5", "1,5", "1_000", "1.2.3", "12:30", "12e345", "12345678901234567890", ".nan", "٣"),
    *("2031-02-30", "2031-03-04T25:00", "2031-03-04 12", "2031-03-04 Meeting", "2031/03/04", "2031-03"),
]


def test_what_yaml_or_dataview_takes_for_a_number_or_a_date_is_one(make_vault):
    expected = GUESSED | {text: (text, "string") for text in TEXT}
    lines = [f"k{number}: {text}" for number, text in enumerate(expected)]
    inline = [f"i{number}:: {text}" for number, text in enumerate(expected)]
    triples = read(make_vault({"a.md": "\n".join(["---", *lines, "---", *inline])})).triples
    found = {p: (o.value, o.datatype.value.rpartition("#")[2]) for _, p, o in triples if "field#" in p}
    for prefix in "ki":
        assert {text: found[field_iri(f"{prefix}{n}")] for n, text in enumerate(expected)} == expected


@pytest.mark.parametrize("key", ["version", "Section", "app_version", "imdbId", "arxiv-id", "versions"])
def test_an_identifier_is_not_altered(make_vault, key):
    root = make_vault({"a.md": f"---\n{key}: [1.10, 12, 1.5]\n---\n{key}:: +4412"})
    assert values(root, key) == [
        ("+4412", "string"),
        ("1.10", "string"),
        ("1.5", "decimal"),
        ("12", "integer"),
    ]


def test_a_key_that_only_ends_in_the_letters_of_an_identifier_is_not_one(make_vault):
    assert values(make_vault({"a.md": "paid:: 1.10"}), "paid") == [("1.1", "decimal")]


@pytest.mark.parametrize("ontology", ["identifiers: [x]", "fields: {x: text}"])
def test_an_ontology_can_keep_the_text(make_vault, ontology):
    assert values(make_vault({"a.md": "x:: 1.10", "edge-ontology.yaml": ontology})) == [("1.10", "string")]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ('"ash", "salt, fine"', ["ash", "salt, fine"]),
        (r'"a \"b\""', ['a "b"']),
        ("6, 10,", ["10", "6"]),
        ('1, "a", [[b, c]], true', ["1", "a", "true"]),
        ("ash, salt", ["ash, salt"]),
        ("lunch with [[A]], then [[B]]", ["lunch with [[A]], then [[B]]"]),
        ("1,000", ["1,000"]),
        ("6, ten", ["6, ten"]),
        ('"Yes," he said', ['"Yes," he said']),
    ],
)
def test_inline_lists(make_vault, written, expected):
    assert [text for text, _ in values(make_vault({"a.md": f"x:: {written}"}))] == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [("a b", {"a", "b"}), ('"#a  #b"', {"a", "b"}), ("a b, c", {"a b", "c"}), ("[a b]", {"a b"})],
)
def test_spaces_separate_tags_where_nothing_else_does(make_vault, written, expected):
    assert read(make_vault({"a.md": f"---\ntags: {written}\n---"})).tags() == expected


@pytest.mark.parametrize(
    ("written", "format", "days"),
    [
        *((text, "", ["1950-06-25"]) for text in ("1950/06/25", "1950.6.25", "19500625", "1950年6月25日")),
        *((text, "", ["1950-06-25"]) for text in ("25.06.1950", "6/25/1950", "25th of June 1950")),
        *((text, "", ["1950-06-25"]) for text in ("Sunday, June 25, 1950", "25-Jun-1950")),
        ("06.06.1950", "", ["1950-06-06"]),
        ("01.06.1950", "", ["1950-01-06", "1950-06-01"]),
        ("01.06.1950", "%d.%m.%Y", ["1950-06-01"]),
        ("01/06/1950", "%d.%m.%Y", ["1950-06-01"]),
        ("01.06.1950", "%Y-%m-%d", ["1950-01-06", "1950-06-01"]),
        ("06.25.1950", "%d.%m.%Y", []),
        ("1950-06-25", "%d.%m.%Y", ["1950-06-25"]),
        *((text, "", []) for text in ("01.06.50", "31 June 1950", "1950", "25 Juni 1950", "")),
    ],
)
def test_the_days_that_a_date_can_mean(written, format, days):
    assert list(dates.days(written, format)) == days


@pytest.mark.parametrize(
    ("bound", "hidden", "held", "codes"),
    [
        ({"start": "1950/06/01"}, "1950-05-31", "1950-06-01", []),
        ({"start": "June 1950"}, "1950-05-31", "1950-06-01", []),
        ({"start": "01.06.1950"}, "1950-01-05", "1950-01-06", ["KG609"]),
        ({"end": "01.06.1950"}, "1950-06-02", "1950-06-01", ["KG609"]),
    ],
)
def test_a_date_bounds_an_edge_as_far_as_is_certain(make_vault, bound, hidden, held, codes):
    root = make_vault({"Mill.md": "", "Mira.md": typed_note("person:mira", ("worked_at", "Mill", bound))})
    vault = Vault(root, cache=False)
    assert [bool(vault.query("ASK { ?s rel:worked_at ?o }", as_of=day)) for day in (hidden, held)] == [
        False,
        True,
    ]
    assert [code for code, *_ in findings(root)] == codes


def test_a_vocabulary_still_takes_an_inline_number_for_text(make_vault):
    ontology = "edges: {}\nfield_vocabularies: {person: {level: {severity: ERROR, values: ['1.0']}}}"
    files = {"edge-ontology.yaml": ontology, "a.md": typed_note("person:a", body="level:: 1.0")}
    assert findings(make_vault(files)) == []


def test_a_baseline_that_quotes_a_value_as_written_still_matches(make_vault):
    bounds = {"start": "2031-03-05", "end": "2031-03-04 09:15"}
    message = 'The relationship ends before it starts: "2031-03-04 09:15".'
    known = json.dumps([{"code": "KG503", "path": "a.md", "message": message}])
    root = make_vault(
        {"a.md": typed_note("person:a", ("uses", "b", bounds)), "b.md": "", "known.json": known}
    )
    assert [code for code, *_ in findings(root)] == ["KG503"]
    assert findings(root, baseline="known.json") == []


def stored(term):
    store = ox.Store()
    store.load(f"<a:s> <a:p> {term} .", ox.RdfFormat.N_TRIPLES)
    return str(next(iter(store)).object)


@given(
    st.text("0123456789.-+eE:TZ /PDHMSYWhms", max_size=14)
    | st.from_regex(r"[-+]?[0-9]{1,22}(\.[0-9]{0,22})?(e-?[0-9]{1,3})?", fullmatch=True)
    | st.from_regex(r"P([0-9]{1,3}[YMWD]){0,2}T([0-9]{1,3}(\.[0-9])?[HMS]){1,2}", fullmatch=True)
    | st.from_regex(r"https?://[a-z\[\]%|é#]{0,8}", fullmatch=True),
)
def test_the_store_keeps_every_value_as_it_is_given(text):
    for found in filter(
        None, [scalars.guess(text), *(scalars.read_as(kind, text) for kind in scalars.KINDS)]
    ):
        assert stored(found.term) == found.term


@given(st.decimals(-(10**12), 10**12, places=6))
def test_a_number_keeps_its_value(number):
    assert Decimal(scalars.guess(f"{number:f}").text) == number


@given(st.datetimes(datetime.datetime(1000, 1, 1)), st.integers(-840, 840), st.sampled_from("T "))
def test_a_timestamp_keeps_its_moment(moment, offset, separator):
    moment = moment.replace(tzinfo=datetime.timezone(datetime.timedelta(minutes=offset)))
    found = scalars.guess(moment.isoformat(separator))
    assert datetime.datetime.fromisoformat(found.text) == moment
    assert stored(found.term) == found.term
