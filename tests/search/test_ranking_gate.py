"""Gates the project's own ranking with `regress`.

After a change that is meant to move a rank, save the run again:
kg2rdf regress tests/search/cases.yaml --root examples/vault --save tests/search/cases.json
"""

import json
from pathlib import Path

import pytest

from kg2rdf import Vault
from kg2rdf.search import regress
from tests.support import EXAMPLE, kg2rdf, shared

HERE = Path(__file__).parent


def test_no_guard_has_slipped():
    done = kg2rdf("regress", HERE / "cases.yaml", "--root", EXAMPLE, "--compare", HERE / "cases.json")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "no longer a case" not in done.stdout


def mean_rank(vault, queries, folder, semantic=False):
    rows = [line.split("\t") for line in queries.read_text(encoding="utf-8").splitlines()[1:]]
    (folder / "cases.yaml").write_text(json.dumps({"cases": [{"query": q, "path": p} for q, p in rows]}))
    return regress(Vault(shared("data", "vaults", vault)), folder / "cases.yaml", semantic=semantic).mrr


@pytest.mark.parametrize(
    ("vault", "queries", "floor"),
    [
        ("methodology", None, 0.88),
        ("methodology", "methodology-tuning.tsv", 0.77),
        ("artemis-rocket", "artemis-rocket.tsv", 0.87),
    ],
)
def test_mean_reciprocal_rank_on_real_vaults(tmp_path, vault, queries, floor):
    file = HERE / "queries" / queries if queries else shared("data", "methodology-queries.tsv")
    assert mean_rank(vault, file, tmp_path) >= floor


def test_mean_reciprocal_rank_with_the_model(model, tmp_path):
    assert mean_rank("methodology", shared("data", "methodology-queries.tsv"), tmp_path, True) >= 0.92
