"""The server at work: edits, many clients, runaway queries, and stopping."""

import os
import queue
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from kg2rdf import Vault
from kg2rdf.server import serve
from kg2rdf.server.backend import FRESH_SECONDS
from kg2rdf.session.cache.folder import cache_folder, locked
from tests.server.support import ENDLESS, GREEDY, eventually, gone, serving
from tests.support import EXAMPLE, typed_note

PATHS = "SELECT ?path { ?note kg:path ?path }"


def test_an_answer_holds_every_edit_older_than_half_a_second(make_vault):
    root = make_vault({"A.md": "", "B.md": ""})
    assert FRESH_SECONDS <= 0.5
    with serving(root) as served:
        assert served.values(PATHS) == ["A.md", "B.md"]
        (root / "A.md").rename(root / "C.md")
        (root / "B.md").unlink()
        time.sleep(FRESH_SECONDS)
        assert served.values(PATHS) == ["C.md"]
        (root / "edge-ontology.yaml").write_text("edges: [")
        time.sleep(FRESH_SECONDS)
        broken = served.get(PATHS)
        assert (broken.status_code, "edge-ontology.yaml" in broken.text) == (503, True)
        (root / "edge-ontology.yaml").unlink()
        assert served.values(PATHS) == ["C.md"]
    assert os.listdir(root) == ["C.md"]


def test_32_clients_during_edits_see_only_whole_versions(make_vault):
    """Each version of the hub has a number and ten edges that go with it, and so ten inferred inverses."""

    def parts(number):
        return [f"p{(number * 7 + n) % 101}" for n in range(10)]

    def hub(number):
        return typed_note("concept:hub", *(("has_part", part) for part in parts(number)), number=number)

    root = make_vault({"Hub.md": hub(0)} | {f"p{n}.md": typed_note(f"concept:p{n}") for n in range(101)})
    query = """SELECT ?what ?value {
        { note:concept:hub field:number ?value BIND ("number" AS ?what) }
        UNION { note:concept:hub rel:has_part/rdfs:label ?value BIND ("asserted" AS ?what) }
        UNION { note:concept:hub ^rel:part_of/rdfs:label ?value BIND ("inferred" AS ?what) } }"""
    done, seen = threading.Event(), set()

    def client(served):
        answers = last = 0
        while not done.is_set() or answers < 3:
            response = served.get(query, "text/csv")
            assert response.status_code == 200, response.text
            rows = [line.split(",") for line in response.text.split()]
            [number] = (int(value) for what, value in rows if what == "number")
            for kind in ("asserted", "inferred"):
                assert sorted(value for what, value in rows if what == kind) == sorted(parts(number))
            assert number >= last
            answers, last = answers + 1, number
            seen.add(number)

    with serving(root) as served, ThreadPoolExecutor(32) as pool:
        clients = [pool.submit(client, served) for _ in range(32)]
        number = 0
        while len(seen) < 6 and not any(future.done() for future in clients):
            number += 1
            (root / "Hub.md").write_text(hub(number))
            time.sleep(0.03)
        done.set()
        for future in clients:
            future.result()


def test_runaways_are_stopped_at_their_limits():
    with serving(EXAMPLE, "--time-limit", "0.5") as served:
        response = served.get(ENDLESS)
        assert (response.status_code, "time limit, 0.5 s" in response.text) == (503, True)
    with serving(EXAMPLE, "--memory-limit", "30") as served:
        for response in (served.get(GREEDY), served.http.post("/_/query", content=GREEDY)):
            assert (response.status_code, "memory limit, 30 MB" in response.text) == (503, True)
        nested = served.http.post("/sparql", data={"query": "ASK " + "{" * 100_000 + "}" * 100_000})
        assert nested.status_code in (400, 503)
        nested = served.http.post("/sparql", data={"query": "ASK " + "{" * 8000 + "}" * 8000})
        assert nested.status_code == 400 and "nested 64 deep at most" in nested.text
        assert served.get("ASK {}").json()["boolean"] is True


def test_a_runaway_blocks_nobody_and_ends_when_its_client_leaves():
    with serving(EXAMPLE, "--time-limit", "600") as served:
        url = httpx.URL(f"{served.url}/sparql", params={"query": ENDLESS})
        with socket.create_connection((url.host, url.port)) as impatient:
            impatient.sendall(b"GET %s HTTP/1.1\r\nHost: %s\r\n\r\n" % (url.raw_path, url.netloc))
            eventually(served.runaways)
        eventually(lambda: not served.runaways())
        with ThreadPoolExecutor() as pool:
            runaway = pool.submit(served.get, ENDLESS)
            eventually(served.runaways)
            assert "people/Ada Lovelace.md" in served.values(PATHS)
            assert served.data("search", q="loom")["results"]
            with locked(cache_folder(Vault(EXAMPLE).session.settings()) / "lock", 0):
                assert len(served.runaways()) == 1 and not runaway.done()
            family = served.family()
            served.process.send_signal(signal.SIGINT)
            assert served.process.wait(60) == 0
            assert "stopping" in runaway.result().text
        eventually(lambda: all(map(gone, family)))


def test_from_python_with_settings_from_the_file(make_vault):
    root = make_vault({"A.md": "", "kg2rdf.toml": "[serve]\nport = 0\ntime_limit = 0.3\n"})
    urls, stop = queue.Queue(), threading.Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(serve, Vault(root), ready=urls.put, stop=stop)
        try:
            url = urls.get(timeout=60)
            assert "0.3 s" in httpx.get(f"{url}sparql", params={"query": ENDLESS}, trust_env=False).text
        finally:
            stop.set()
        assert running.result(60) is None


def test_the_explorer_shows_the_type_that_the_commands_go_by(make_vault):
    notes = {
        "field.md": ("kind: person\ntype: other", "person"),
        "link.md": ('kind: "[[Author]]"', "Author"),
        "own.md": ("kind: person\nkg: {type: concept}", "concept"),
        "none.md": ("type: other", None),
    }
    files = {name: f"---\n{fields}\n---\n" for name, (fields, _) in notes.items()}
    with serving(make_vault(files | {"kg2rdf.toml": '[graph]\ntype_field = "kind"\n'})) as served:
        for name, (_, shown) in notes.items():
            assert served.http.get("/_/note", params={"name": name}).json()["type"] == shown
