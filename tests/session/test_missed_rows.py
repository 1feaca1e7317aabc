"""A comparison or a sum that some values fail says so, even beside rows."""

import pytest

from kg2rdf import Vault
from kg2rdf.session.hints.evidence import Evidence
from tests.support import write_files

NOTES = {
    ".obsidian/templates.json": '{"folder": "T"}',
    "T/Day.md": '---\nday: "{{date}}"\ndue: "{{date}}"\nlog: {at: "{{date}}"}\n---\n',
    "A.md": "---\nday: 2001-03-04\ndue: 2001-03-05\nkg_: 72\nran: PT1H\nstars: 4\nlog: {at: 2001-03-04}\n---\n",
    "B.md": "---\nday: 2001-03-06T09:15:00\ndue: 2001-03-07\nkg_: 71,5\nstars: 4.5\n---\n",
    "edge-ontology.yaml": "version: 1\nfields:\n  ran: duration\n",
}
AS_OF = {"as_of": "2031-03-04"}


@pytest.fixture(scope="module", params=["fast", "reference"])
def vault(request, tmp_path_factory):
    opened = Vault(write_files(tmp_path_factory.mktemp("missed"), NOTES), engine=request.param)
    opened.session.refresh()
    return opened


def hints(vault, where):
    return vault.query(f"SELECT * {{ {where} }}").hints


@pytest.mark.parametrize(
    ("where", "said"),
    [
        ("?n field:day ?d FILTER (?d < ?today)", "a timestamp in 1 of its 2 values"),
        ('?n field:day ?d FILTER (?today - "P1D"^^xsd:dayTimeDuration >= ?d)', "in B.md"),
        ("?n field:day ?d FILTER (?d < NOW())", "holds a date"),
        ("?n field:day ?d ; field:due ?e FILTER (?d < ?e)", "in place of ?d"),
        ("?n field:kg_ ?w FILTER (?w > 70)", '"71,5" in B.md'),
        ("?n field:due ?d FILTER (?d > 2001-3-01)", 'Write "2001-03-01"^^xsd:date'),
        ("?n field:due ?d BIND (?d + 7 AS ?e)", 'Write ?d - "-P7D"^^xsd:dayTimeDuration'),
    ],
)
def test_rows_that_are_missed_are_named(vault, where, said):
    (hint,) = hints(vault, where)
    assert said in hint


@pytest.mark.parametrize(
    "where",
    [
        "?n field:due ?d FILTER (?d < ?today)",
        "?n field:log/field:at ?d FILTER (?d < ?today)",
        "?n field:stars ?s FILTER (?s + 1 > 2020 - 12 - 2005)",
        "?n field:kg_ ?w FILTER (isNumeric(?w) && ?w > 70)",
        "?n field:day ?d FILTER (?d < ?today || ?d < NOW())",
        "?n field:day ?d FILTER (STRDT(SUBSTR(STR(?d), 1, 10), xsd:date) < ?today)",
    ],
)
def test_a_whole_answer_gets_no_hint(vault, where):
    result = vault.query(f"SELECT * {{ {where} }}")
    assert result and not result.hints


def test_rows_that_are_only_templates(vault):
    typed, templates = hints(vault, '?n field:due ?d FILTER (?d > "2001-01-01")')
    assert "^^xsd:date" in typed and "Only templates" in templates and "T/Day.md" in templates


@pytest.mark.parametrize(("key", "said"), [("kg_", '"71,5" in B.md'), ("ran", "a duration"), ("stars", "")])
def test_an_average_of_what_is_no_number(vault, key, said):
    for grouped in ("", "GROUP BY ?n"):
        found = vault.query(f"SELECT (AVG(?v) AS ?mean) {{ ?n field:{key} ?v }} {grouped}").hints
        assert [said in hint for hint in found] == [True] * bool(said)
    assert not vault.query(f"SELECT (SUM(STRLEN(STR(?v))) AS ?all) {{ ?n field:{key} ?v }}").hints


@pytest.mark.parametrize(
    ("wrong", "day"),
    [
        ("?today + 7", "2031-03-11"),
        ("?today - 3", "2031-03-01"),
        ('?today + "P14D"^^xsd:duration', "2031-03-18"),
        ('"P2W"^^xsd:dayTimeDuration + ?today', "2031-03-18"),
        ('?today + "P1M2D"^^xsd:duration', "2031-04-06"),
    ],
)
def test_what_to_write_for_a_sum_of_days_works(vault, wrong, day):
    right = vault.query(f"SELECT ({wrong} AS ?day) {{}}", **AS_OF).hints[0].partition("Write ")[2]
    result = vault.query(f"SELECT ({right} AS ?day) {{}}", **AS_OF)
    assert "?today - " in right and (list(result), result.hints) == ([{"day": day}], [])


def test_a_field_is_looked_up_once_and_only_for_an_ordering(vault, monkeypatch):
    asked, answer = [], Evidence._answer
    monkeypatch.setattr(Evidence, "_answer", lambda self, *given: asked.append(self) or answer(self, *given))
    assert not hints(vault, "?n field:day ?d ; field:stars ?s FILTER (?s = 4 && STRLEN(STR(?d)) > 1)") + asked
    assert not hints(vault, "?n field:stars ?s FILTER (?s > 1 && ?s < 9)")
    assert len(asked[0]._answers) == 1
