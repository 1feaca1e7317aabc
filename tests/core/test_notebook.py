"""A query's result in a notebook and in pandas."""

import math
import subprocess
import sys
from decimal import Decimal

import pyoxigraph as ox
import pytest

from kg2rdf import Kg2rdfError, QueryResult, Vault
from kg2rdf.base.terms import XSD
from kg2rdf.core.store.dataset import Solutions
from tests.support import EXAMPLE

pd = pytest.importorskip("pandas")


def column(*cells):
    """Of cells such as `integer 3`, with an unbound one after them."""
    terms = [ox.Literal(text, datatype=ox.NamedNode(XSD + kind)) for kind, text in map(str.split, cells)]
    frame = QueryResult(Solutions(["x"], [(term,) for term in [*terms, None]]), {}, {}).to_pandas()
    assert pd.isna(frame.x.iloc[-1])
    return str(frame.x.dtype), list(frame.x.iloc[:-1])


def shown(result):
    return pytest.importorskip("IPython.core.formatters").DisplayFormatter().format(result)[0]["text/html"]


@pytest.mark.parametrize(
    ("cells", "dtype", "values"),
    [
        (["integer 9007199254740993", "byte -1"], "Int64", [2**53 + 1, -1]),
        (["integer 9223372036854775808", "integer 1"], "object", [2**63, 1]),
        (["decimal 1.10", "double 1e3", "integer 2", "double -INF"], "Float64", [1.1, 1000, 2, -math.inf]),
        (["decimal 0.5", "integer 9007199254740993"], "object", [0.5, 2**53 + 1]),
        (["decimal 0.123456789012345678"], "object", [Decimal("0.123456789012345678")]),
        (["boolean true", "boolean 0"], "boolean", [True, False]),
        (["boolean true", "integer 1"], "object", [True, 1]),
        (["integer 1", "string 1", "integer 1_0"], "object", [1, "1", "1_0"]),
        (
            ["string a", "gYear 1843", "date 2023-02-30", "duration P1M"],
            "string",
            ["a", "1843", "2023-02-30", "P1M"],
        ),
        (["duration P1DT2H", "dayTimeDuration -PT0.5S"], "timedelta64[us]", ["26h", "-500ms"]),
        (["duration P99999999999999D"], "string", ["P99999999999999D"]),
        ([], "object", []),
    ],
)
def test_a_column_is_typed_only_where_no_value_is_lost(cells, dtype, values):
    assert column(*cells) == (dtype, list(map(pd.Timedelta, values)) if "timedelta" in dtype else values)


@pytest.mark.parametrize(
    ("cells", "dtype", "texts"),
    [
        (
            ["date 1066-10-14", "dateTime 9999-01-01T10:00:00"],
            "datetime64[us]",
            ["1066-10-14T00", "9999-01-01T10"],
        ),
        (["date -0044-03-15"], "datetime64[us]", ["-044-03-15"]),
        (["dateTime 1500-01-01T10:00:00+02:00"], "datetime64[us, UTC+02:00]", ["1500-01-01T10:00:00+02:00"]),
        (
            ["dateTime 2020-01-01T10:00:00+02:00", "dateTime 2020-01-01T10:00:00Z"],
            "datetime64[us, UTC]",
            ["2020-01-01T08", "2020-01-01T10"],
        ),
        (
            ["dateTime 2020-01-01T10:00:00-02:00", "date 2020-01-01"],
            "object",
            ["2020-01-01T10", "2020-01-01T00"],
        ),
        (["dateTime 2020-01-01T00:00:00.123456789"], "datetime64[ns]", ["2020-01-01T00:00:00.123456789"]),
        (["dateTime 2020-01-01T00:00:00.123456789", "date 1066-10-14"], "object", ["2020", "1066"]),
    ],
)
def test_dates_and_timestamps(cells, dtype, texts):
    found, values = column(*cells)
    assert found == dtype
    assert all(value.isoformat().startswith(text) for value, text in zip(values, texts, strict=True)), values


def test_nan_is_not_unbound():
    dtype, (value,) = column("double NaN")
    assert dtype == "object" and math.isnan(value)


def test_frames_of_every_kind_of_query():
    ask = Vault(EXAMPLE).query
    born = ask("SELECT ?who ?born { ?who kg:id 'person:ada' ; field:born ?born }")
    assert born.to_pandas().who[0] == "urn:kg2rdf:note:person:ada"
    assert list(born.to_pandas(titles=True).iloc[0]) == ["Ada Lovelace", pd.Timestamp("1815-12-10")]
    assert ask("ASK {}").to_pandas().to_dict("list") == {"ask": [True]}
    assert list(ask("CONSTRUCT WHERE { ?a rel:part_of ?b }").to_pandas()) == [
        "subject",
        "predicate",
        "object",
    ]
    assert ask("SELECT ?a { ?a rel:part_of 1 }").to_pandas().shape == (0, 1)


def test_the_table_is_escaped_titled_and_capped(make_vault):
    ask = Vault(make_vault({"a.md": '---\ntitle: <b>"T"</b>\nx: <script>\n---\n'})).query
    html = shown(ask("SELECT ?note ?x { ?note field:x ?x }"))
    assert "&lt;b&gt;&quot;T&quot;" in html and "<script" not in html and "<b>" not in html
    html = shown(ask("SELECT * { ?s ?p ?o }"))
    assert html.count("<tr>") == 101 and "The first 100 of" in html
    assert "Hint: " in shown(ask("SELECT ?a { ?a field:xx ?b }"))
    assert "<strong>false" in shown(ask("ASK { ?a field:x 1 }"))
    assert "1 triple" in shown(ask("CONSTRUCT WHERE { ?a field:x ?b }"))


def test_pandas_is_needed_only_by_to_pandas(monkeypatch):
    code = "import kg2rdf, sys; kg2rdf.Vault(sys.argv[1]).query('ASK {}')._repr_html_(); print(*sys.modules)"
    assert "pandas" not in subprocess.check_output([sys.executable, "-c", code, EXAMPLE], text=True).split()
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.delitem(sys.modules, "kg2rdf.core.export.dataframe", raising=False)
    with pytest.raises(Kg2rdfError, match=r"kg2rdf\[pandas\]"):
        QueryResult(True, {}, {}).to_pandas()
