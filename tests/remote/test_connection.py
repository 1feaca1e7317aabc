"""Credentials, and stores that cannot be reached or that refuse."""

import base64
import threading

import pytest

from kg2rdf import Kg2rdfError, Vault, remote
from kg2rdf.remote.addresses import services_of
from tests.remote.relay import Reply, only_oxigraph
from tests.remote.servers import free_ports
from tests.support import EXAMPLE, kg2rdf

SECRET = "s3cret/pass+word"
BASIC = base64.b64encode(f"ada:{SECRET}".encode()).decode()
LOGINS = [({"USER": "ada", "PASSWORD": SECRET}, f"Basic {BASIC}"), ({"TOKEN": SECRET}, f"Bearer {SECRET}")]


@only_oxigraph
@pytest.mark.parametrize(("login", "header"), LOGINS)
def test_credentials_are_sent_and_never_shown(relay, root, graph, monkeypatch, tmp_path, login, header):
    def guarded(request):
        return relay.forward(request) if request.headers.get("Authorization") == header else Reply(401)

    def echoing(request):
        return Reply(500, f"bad {header} {SECRET} {request.path}".encode())

    for name, value in login.items():
        monkeypatch.setenv(f"KG2RDF_STORE_{name}", value)
    vault, relay.handle = Vault(root, cache_dir=tmp_path / "cache"), guarded
    remote.push(vault, relay.store, graph=graph)
    assert remote.query(vault, relay.endpoint, "edges", graph=graph)
    assert not any(b"s3cret" in path.read_bytes() for path in tmp_path.glob("cache/*/pushed-*"))
    relay.handle = echoing
    with pytest.raises(Kg2rdfError, match=r"500.*bad") as caught:
        remote.query(vault, relay.endpoint + "?key=k3y", "edges")
    assert not any(secret in str(caught.value) for secret in (SECRET, BASIC, "k3y"))


@pytest.mark.parametrize("command", [["push"], ["query", "edges", "--endpoint"]])
def test_an_unreachable_store_or_a_bad_url_is_an_error(command):
    (port,) = free_ports(1)
    for url, message in {
        f"http://127.0.0.1:{port}/store": "Cannot reach",
        f"http://ada:hunter2@127.0.0.1:{port}/store": "Set KG2RDF_STORE_USER",
        f"ada:hunter2@127.0.0.1:{port}": "not the URL of a store",
        "http://127.0.0.1:hunter2/store": "not the URL of a store",
    }.items():
        done = kg2rdf(*command, url, "--root", EXAMPLE)
        assert (done.returncode, done.stdout) == (2, "")
        assert message in done.stderr
        assert "hunter2" not in done.stderr


@only_oxigraph
def test_a_redirect_is_reported_and_not_followed(relay, root):
    relay.handle = lambda _: Reply(307, headers={"Location": f"{relay.origin}/moved"})
    with pytest.raises(Kg2rdfError, match=r"points to .*/moved"):
        remote.push(Vault(root), relay.store)
    assert not any("moved" in request.path for request in relay.requests)


@only_oxigraph
def test_a_silent_store_times_out(relay):
    release = threading.Event()
    relay.handle = lambda _: release.wait(30) and None
    with pytest.raises(Kg2rdfError, match=r"no answer in 0\.2 s"):
        remote.query(Vault(EXAMPLE), relay.endpoint, "edges", timeout=0.2)
    release.set()


@pytest.mark.parametrize(
    ("store", "query", "update"),
    [
        ("/store/", "/query", "/update"),
        ("/sparql-graph-crud-auth", "/sparql-auth", "/sparql-auth"),
        ("/ds/data", "/ds/query", "/ds/update"),
        ("/repositories/r/rdf-graphs/service", "/repositories/r", "/repositories/r/statements"),
        ("/ds", "/ds", "/ds"),
    ],
)
def test_the_other_services_lie_beside_the_graph_store(store, query, update):
    services = services_of(f"http://localhost{store}", None, None)
    assert (services.query, services.update) == (f"http://localhost{query}", f"http://localhost{update}")
