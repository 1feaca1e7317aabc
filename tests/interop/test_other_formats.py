"""SARIF against its schema, and GraphML in networkx."""

import io
import json
import os
from urllib.parse import unquote, urljoin, urlparse

import jsonschema
import networkx
import pytest

from kg2rdf import Vault
from tests.interop.programs import npm_package
from tests.support import kg2rdf

FAULTY = {"é #1/a: 100%.md": "---\nkg: 1\nrelated: [x, x]\n---\n", "b.md": "---\na: b: c\n---\n"}


@pytest.mark.parametrize("files", [FAULTY, {"clean.md": ""}], ids=["faulty", "clean"])
def test_sarif(make_vault, files):
    schema = json.loads(
        (npm_package("@microsoft/jest-sarif") / "lib/schemas/sarif-2.1.0-rtm.5.json").read_bytes()
    )
    validator = jsonschema.Draft7Validator(schema, format_checker=jsonschema.FormatChecker())
    root = make_vault(files, "my vault")
    paths = [".", "absent.md"] if files is FAULTY else []
    log = json.loads(kg2rdf("validate", *paths, "--root", root, "--format", "sarif").stdout)
    validator.validate(log)
    assert not validator.is_valid(log | {"runs": [{}]})
    (run,) = log["runs"]

    def place(result):
        where = result["locations"][0]["physicalLocation"]
        uri = urljoin(run["originalUriBaseIds"]["VAULT"]["uri"], where["artifactLocation"]["uri"])
        return os.path.relpath(unquote(urlparse(uri).path), root), where.get("region", {}).get("startLine")

    expected = [(f.code, (f.path, f.line or 1)) for f in Vault(root).validate(paths)]
    assert [(result["ruleId"], place(result)) for result in run["results"]] == expected
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {code for code, _ in expected}


@pytest.mark.parametrize("infer", [False, True])
def test_networkx_reads_the_graphml(vault, infer):
    graph = networkx.read_graphml(
        io.BytesIO(vault.export("graphml", infer=infer).encode()), force_multigraph=True
    )

    def rows(query):
        return {tuple(row.values()) for row in vault.query(query, infer=infer)}

    notes = rows("SELECT ?n ?path ?label { ?n kg:path ?path ; rdfs:label ?label }")
    assert {(n, d["path"], d["label"]) for n, d in graph.nodes(data=True) if "path" in d} == notes
    assert {(n,) for n, missing in graph.nodes(data="missing") if missing} == rows(
        "SELECT ?n { ?n a kg:MissingNote }"
    )
    typed = {(a, b, d["edge_type"]) for a, b, d in graph.edges(data=True) if d.get("status") != "deprecated"}
    assert {edge for edge in typed if edge[2] != "linksTo"} == rows(
        "SELECT ?a ?b (STRAFTER(STR(?p), '#') AS ?e) { ?a ?p ?b FILTER (STRSTARTS(STR(?p), STR(rel:))) }"
    )
    assert rows("SELECT ?a ?b { ?a kg:linksTo ?b }") <= set(graph.edges())
    assert all(label for _, label in graph.nodes(data="label"))
