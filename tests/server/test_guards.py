"""Private notes on a port: who is refused, and what is never served. Everything here stays on loopback."""

import http.client
import socket

import psutil
import pytest

from kg2rdf import Kg2rdfError
from kg2rdf.server.guards import TOKEN_VARIABLE, access_for
from tests.server.support import eventually, serving
from tests.support import EXAMPLE, kg2rdf, write_files

TOKEN = "a-token-for-the-tests"
PATHS = ("/", "/sparql?query=ASK{}", "/_/overview", "/_/static/explorer.js")


def statuses(served, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return {served.http.get(path, headers=named).status_code for path in PATHS}


def test_listens_on_loopback_alone(example):
    sockets = psutil.Process(example.process.pid).net_connections()
    assert [item.laddr.ip for item in sockets if item.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


@pytest.mark.parametrize(
    "host",
    ["other.test", "localhost.other.test", "127.0.0.1.other.test:80", "localhost@other.test", "192.0.2.1"],
)
def test_a_foreign_host_is_refused(example, host):
    assert statuses(example, Host=host) == {403}


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:7337"])
def test_its_own_names_are_not(example, host):
    assert statuses(example, Host=host, Origin=f"http://{host}") == {200}


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://127.0.0.1:1", "http://127.0.0.1"])
def test_a_foreign_origin_is_refused(example, origin):
    assert statuses(example, Origin=origin) == {403}
    assert example.http.options("/sparql", headers={"Origin": origin}).status_code == 403


def test_another_site_may_link_to_a_view_and_nothing_else(example):
    assert statuses(example, Sec_Fetch_Site="same-site", Sec_Fetch_Dest="script") == {403}
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert [example.http.get(path, headers=link).status_code for path in PATHS] == [200, 403, 403, 403]


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.1"])
def test_the_rule_for_any_other_interface(address):
    with pytest.raises(Kg2rdfError, match=TOKEN_VARIABLE):
        access_for(address, address, None, ())
    access = access_for(address, address, TOKEN, ())
    assert access.token == TOKEN and TOKEN not in repr(access)
    assert access.is_ours("192.0.2.1") and not access.is_ours("other.test")


def test_a_token_is_asked_of_everyone():
    with serving(EXAMPLE, "--allow-host", "notes.test", env={TOKEN_VARIABLE: TOKEN}) as served:
        assert statuses(served) == {401}
        for wrong in (f"Bearer {TOKEN}x", TOKEN, "Basic !", "Bearer é".encode()):
            assert statuses(served, Authorization=wrong) == {401}
        assert statuses(served, Authorization=f"Bearer {TOKEN}", Host="notes.test") == {200}
        assert statuses(served, Authorization=f"Bearer {TOKEN}", Host="other.test") == {403}
        assert served.http.get("/", auth=("anyone", TOKEN)).status_code == 200


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--allow-host", "notes.test"], "needs a token"),
        (["--token", "short"], "16 or more"),
        (["--port", "70000"], "65535"),
        (["--time-limit", "0"], "more than 0"),
    ],
)
def test_bad_options(options, words):
    done = kg2rdf("serve", "--root", EXAMPLE, *options, timeout=60)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


def test_a_port_in_use(example):
    done = kg2rdf("serve", "--root", EXAMPLE, "--port", example.url.rpartition(":")[2], timeout=60)
    assert (done.returncode, "Choose another with --port" in done.stderr) == (2, True)


def test_updates_are_refused(example):
    update = "INSERT DATA { <urn:a> <urn:b> <urn:c> }"
    responses = [
        example.http.post("/sparql", data={"update": update}),
        example.http.post("/sparql", content=update, headers={"Content-Type": "application/sparql-update"}),
        example.get(update),
        example.http.post("/_/query", content=update),
    ]
    assert [(r.status_code, "Updates are refused" in r.text) for r in responses] == [
        (status, True) for status in (403, 403, 400, 400)
    ]
    assert example.values("SELECT ?o { <urn:a> ?p ?o }") == []


def test_no_query_reaches_the_network_or_a_file(engine, tmp_path):
    (file := tmp_path / "outside.ttl").write_text("<urn:a> <urn:b> <urn:c> .")
    with socket.create_server(("127.0.0.1", 0)) as ours, serving(EXAMPLE, "--engine", engine) as served:
        there = f"http://127.0.0.1:{ours.getsockname()[1]}/"
        for clause in (f"SERVICE <{there}>", f"sErViCe SILENT<{there}>", f"?a ?b ?c.SERVICE#\n<{there}>"):
            query = f"SELECT * {{ {clause} {{ ?s ?p ?o }} }}"
            for response in (
                served.get(query),
                served.get(query, **{"default-graph-uri": "urn:kg2rdf:graph:asserted"}),
                served.http.post("/_/query", content=query),
            ):
                assert (response.status_code, "SERVICE" in response.text) == (400, True)
        assert served.values('SELECT ("SERVICE <x> {}" AS ?service) {}') == ["SERVICE <x> {}"]
        for graph in (there, file.as_uri()):
            assert served.values(f"SELECT * FROM <{graph}> {{ ?s ?p ?o }}") == []
            assert served.values("SELECT * { ?s ?p ?o }", **{"default-graph-uri": graph}) == []
        ours.setblocking(False)
        with pytest.raises(BlockingIOError):
            ours.accept()


def test_nothing_from_outside_the_vault_is_served(make_vault, tmp_path):
    secret = "---\ntitle: zebra\nrelated: zebra\n---\nzebra"
    outside = write_files(tmp_path / "outside", {"Secret.md": secret})
    root = make_vault({"A.md": "[[Li*nk]] [[Secret]]", "Swapped.md": "", ".hidden/In.md": ""})
    (root / "Li*nk.md").symlink_to(outside / "Secret.md")
    (root / "folder").symlink_to(outside)
    (root / ".hidden/Out.md").symlink_to(outside / "Secret.md")
    (root / ".hidden/loop").symlink_to(root / ".hidden")
    (root / "shown").symlink_to(root / ".hidden")
    with serving(root) as served:
        paths = "SELECT ?path { ?note kg:path ?path }"
        assert served.values(paths) == ["A.md", "Swapped.md", "shown/In.md"]
        (root / "Swapped.md").unlink()
        (root / "Swapped.md").symlink_to(outside / "Secret.md")
        for name in (
            "Swapped.md",
            "Li*nk.md",
            "folder/Secret.md",
            "../outside/Secret.md",
            f"{outside}/Secret.md",
        ):
            response = served.http.get("/_/note", params={"name": name})
            assert (response.status_code, "zebra" in response.text) == (400, False)
        eventually(lambda: served.values(paths) == ["A.md", "shown/In.md"])
        assert "zebra" not in served.get("SELECT * { ?s ?p ?o }").text + str(served.data("findings"))
        assert served.data("search", q="zebra")["results"] == []
        for path in (
            "/A.md",
            "/_/static/../app.py",
            "/_/static/%2e%2e/app.py",
            f"/_/static/{outside}/Secret.md",
        ):
            raw = http.client.HTTPConnection(served.url.removeprefix("http://"))  # httpx would tidy the path
            raw.request("GET", path)
            assert raw.getresponse().status == 404
            raw.close()


def test_only_the_vaults_own_pictures_are_served(make_vault, tmp_path):
    outside = write_files(tmp_path / "outside", {"out.png": "zebra"})
    hidden = [".dot.png", ".git/in.png", "private/in.png", "node_modules/in.png", "text.txt", "page.html"]
    settings = {"kg2rdf.toml": 'exclude = ["private"]\n', "pictures/a b.PNG": "picture", "a.svg": "<svg/>"}
    root = make_vault(dict.fromkeys([*hidden, "swapped.png"], "zebra") | settings | {"A.md": "zebra"})
    leading_to = [outside / "out.png", *(root / path for path in [*hidden, "A.md", "pictures"])]
    links = [f"link{number}.png" for number in range(len(leading_to))]
    for link, target in zip(links, leading_to, strict=True):
        (root / link).symlink_to(target)
    (root / "folder").symlink_to(outside)
    (root / "same.png").symlink_to(root / "pictures/a b.PNG")
    refused = [*hidden, *links, "A.md", "folder/out.png", "../outside/out.png", f"{outside}/out.png"]
    (root / "B.md").write_text(" ".join(f"![[{path}]]" for path in refused if path != "A.md"))
    with serving(root) as served:
        (root / "swapped.png").unlink()
        (root / "swapped.png").symlink_to(outside / "out.png")
        for path in (*refused, "swapped.png", "pictures/../a.svg", "", "a.svg\0"):
            response = served.http.get("/_/picture", params={"path": path})
            assert (response.status_code, "zebra" in response.text) == (404, False), path
        assert "/_/picture" not in str(served.data("note", name="B")["text"])
        for path in ("pictures/a b.PNG", "same.png"):
            response = served.http.get("/_/picture", params={"path": path})
            assert (response.text, response.headers["content-type"]) == ("picture", "image/png")
        policies = served.http.get("/_/picture?path=a.svg").headers.get_list("content-security-policy")
        assert policies[0].startswith("sandbox; default-src 'none'") and "frame-ancestors" in policies[1]
        assert (
            served.http.get("/_/picture?path=a.svg", headers={"Sec-Fetch-Site": "cross-site"}).status_code
            == 403
        )
