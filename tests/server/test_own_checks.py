"""The user's checks, rules and shapes, in the server."""

from tests.analysis.test_own_checks import QUERY
from tests.server.support import ENDLESS, eventually, serving
from tests.session.test_own_queries import FILES, RULE
from tests.support import write_files

SHAPE = (
    "PREFIX sh: <http://www.w3.org/ns/shacl#> [] sh:targetClass <urn:kg2rdf:type#Person> ; sh:class <{}> ."
)


def test_it_follows_every_file_of_the_set_up(make_vault):
    config = FILES["kg2rdf.toml"] + 'shapes = ["s.ttl"]\naxioms = ["a.ttl"]'
    root = make_vault(
        FILES | {"kg2rdf.toml": config, "s.ttl": SHAPE.format("urn:kg2rdf:core#Note"), "a.ttl": ""}
    )
    with serving(root) as served:
        assert served.data("own-check", check="grand_parents")["title"] == "Somebody is a grandparent."
        assert [query["name"] for query in served.data("catalogue")["queries"][:2]] == [
            "grand",
            "grand-parents",
        ]
        findings = served.data("findings")["count"]
        for name, text in {
            "checks/grand parents.rq": QUERY.replace("/rel:parent_of", ""),
            "checks/new.rq": QUERY,
            "rules/grand.rq": RULE.replace("influenced", "uses"),
            "a.ttl": "<urn:x:a> a <http://www.w3.org/2002/07/owl#Class> .",
            "s.ttl": SHAPE.format("urn:x:a"),
        }.items():
            version = served.data("version")
            write_files(root, {name: text})
            eventually(lambda version=version: served.data("version") != version)
        assert [served.data("own-check", check=key)["count"] for key in ("grand_parents", "new")] == [2, 1]
        assert served.data("findings")["count"] == findings + 4
        (root / "checks/new.rq").unlink()
        eventually(lambda: "new" not in [check["key"] for check in served.data("checks")["checks"]])


def test_a_check_that_runs_away_is_stopped_and_the_others_are_shown(make_vault):
    root = make_vault(
        FILES | {"checks/endless.rq": ENDLESS, "checks/bad.rq": "SELECT {", "checks/ask.rq": "ASK {}"}
    )
    with serving(root, "--time-limit", "3") as served:
        found = {
            key: served.data("own-check", check=key) for key in ("endless", "bad", "ask", "grand_parents")
        }
    assert found["endless"]["error"].startswith("checks/endless.rq: The query was stopped at the time limit")
    assert "bad.rq:1: The query does not parse" in found["bad"]["error"]
    assert "ask.rq:1: A check must be a SELECT query" in found["ask"]["error"]
    assert found["grand_parents"]["count"] == 1
