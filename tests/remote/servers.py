"""Real stores for the tests: each on loopback, on free ports, in a folder of its own."""

import contextlib
import socket
import subprocess
import time
from dataclasses import dataclass, field

import httpx

from tests.support import program

MAX_ROWS = 10_000
_VIRTUOSO_INI = """
[Database]
DatabaseFile = store.db
TransactionFile = store.trx
ErrorLogFile = store.log
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 10000
MaxDirtyBuffers = 6000
CaseMode = 2
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerRoot = .
ServerThreads = 4
Charset = UTF-8
[Zero Config]
ServerName =
[SPARQL]
ResultSetMaxRows = {rows}
"""


@dataclass(frozen=True)
class Server:
    name: str
    origin: str
    store_path: str
    query_path: str
    update_path: str
    env: dict = field(default_factory=dict)

    @property
    def store(self):
        return self.origin + self.store_path

    @property
    def endpoint(self):
        return self.origin + self.query_path

    def _post(self, path, **form):
        auth = httpx.DigestAuth(*self.env.values()) if self.env else None
        accept = {"Accept": "application/sparql-results+json"}
        reply = httpx.post(
            self.origin + path,
            data=form,
            auth=auth,
            headers=accept,
            timeout=60,
            trust_env=False,
            verify=False,
        )
        assert reply.is_success, reply.text
        return reply

    def rows(self, query):
        bindings = self._post(self.query_path, query=query).json()["results"]["bindings"]
        return [{name: term["value"] for name, term in row.items()} for row in bindings]

    def update(self, update):
        self._post(self.update_path, update=update)

    def triples(self, graph):
        """What a graph holds, read without the product. Blank nodes are left out."""
        rows = self.rows(
            f"SELECT * {{ GRAPH <{graph}> {{ ?s ?p ?o FILTER (!isBlank(?s) && !isBlank(?o)) }} }}"
        )
        return {(row["s"], row["p"], row["o"]) for row in rows}


def free_ports(number):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(number)]
        return [item.getsockname()[1] for item in sockets]


@contextlib.contextmanager
def _running(command, folder, server):
    with open(folder / "output", "wb") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 180
        while True:
            assert process.poll() is None and time.monotonic() < deadline, (folder / "output").read_text()
            with contextlib.suppress(httpx.TransportError):
                if httpx.get(
                    server.endpoint, params={"query": "ASK {}"}, trust_env=False, verify=False
                ).is_success:
                    break
            time.sleep(0.2)
        yield server
    finally:
        process.kill()
        process.wait()


def oxigraph(folder):
    (port,) = free_ports(1)
    server = Server("oxigraph", f"http://127.0.0.1:{port}", "/store", "/query", "/update")
    command = [program("oxigraph"), "serve", "--location", "data", "--bind", f"127.0.0.1:{port}"]
    return _running(command, folder, server)


def virtuoso(folder, rows=MAX_ROWS):
    sql, http = free_ports(2)
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(sql=sql, http=http, rows=rows))
    # The account that every new Virtuoso database has.
    env = {"KG2RDF_STORE_USER": "dba", "KG2RDF_STORE_PASSWORD": "dba"}
    server = Server(
        "virtuoso", f"http://127.0.0.1:{http}", "/sparql-graph-crud-auth", "/sparql", "/sparql-auth", env
    )
    return _running([program("virtuoso-t"), "+foreground", "+configfile", "virtuoso.ini"], folder, server)
