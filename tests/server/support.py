"""What the server's tests share."""

import contextlib
import os
import subprocess
import tempfile
import time
from typing import NamedTuple

import httpx
import psutil

from tests.support import COMMAND

_PRODUCT = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l ."
ENDLESS = f"SELECT (COUNT(*) AS ?n) {{ {_PRODUCT} }}"
GREEDY = f"SELECT * {{ {_PRODUCT} }} ORDER BY ?l"


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Served(NamedTuple):
    url: str
    http: httpx.Client
    process: subprocess.Popen

    def get(self, query, accept="*/*", **parameters):
        return self.http.get("/sparql", params={"query": query, **parameters}, headers={"Accept": accept})

    def values(self, query, **parameters):
        """Every bound value of the answer, sorted."""
        response = self.get(query, **parameters)
        assert response.status_code == 200, response.text
        return sorted(
            term["value"] for row in response.json()["results"]["bindings"] for term in row.values()
        )

    def data(self, route, **parameters):
        response = self.http.get(f"/_/{route}", params=parameters)
        assert response.status_code == 200, response.text
        return response.json()

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def runaways(self):
        """The forks of the keeper that have worked for longer than any answer here takes."""
        found = []
        for process in self.family():
            with contextlib.suppress(psutil.NoSuchProcess):
                if (
                    process.ppid() != self.process.pid
                    and not gone(process)
                    and process.cpu_times().user > 0.4
                ):
                    found.append(process)
        return found


@contextlib.contextmanager
def serving(root, *options, env=None):
    """The real command, or the one that KG2RDF_TEST_SERVER names, on a free port. No run may print a traceback."""
    installed = os.environ.get("KG2RDF_TEST_SERVER")
    command = [*([installed] if installed else COMMAND), "serve", "--root", root, "--port", "0", *options]
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, env=os.environ | (env or {})
        )
        try:
            url = process.stdout.readline().removeprefix("Explorer").strip().rstrip("/")
            assert url.startswith("http://127."), (log.seek(0), log.read())
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as http:
                yield Served(url, http, process)
        finally:
            process.terminate()
            process.communicate(timeout=60)
        log.seek(0)
        assert "Traceback" not in (printed := log.read()), printed
