"""A run whose output is lost never ends as a success, and never in a traceback."""

import contextlib
import json
import os
import subprocess

import pytest

from tests.support import COMMAND, EXAMPLE, program

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
BAD = "---\nkg: 1\n---\n"
RUNS = [
    "--help",
    "--version",
    "validate --help",
    "validate",
    "validate --watch",
    *(f"validate --format {name}" for name in ("json", "sarif", "turtle")),
    "analyze",
    "export",
    "export --output /dev/stdout",
    "query edges",
    "query edges --show",
    "ontology show",
    "graph stats",
    "search engine",
]


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def run(words, cwd=EXAMPLE, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([*COMMAND, *words.split()], cwd=cwd, timeout=120, text=True, **streams)


def in_shell(words, cwd=EXAMPLE):
    command = [program("sh"), "-c", f'"$@" {words}', "sh", *COMMAND]
    return subprocess.run(command, cwd=cwd, timeout=120, text=True, capture_output=True)


@pytest.mark.parametrize("words", RUNS)
def test_a_closed_pipe_is_141_and_quiet(words, closed_pipe):
    done = run(words, stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("format", ["text", "github"])
def test_a_reader_that_leaves_a_long_report_of_a_failing_vault(make_vault, format, unbuffered):
    root = make_vault({f"{number}{'x' * 200}.md": BAD for number in range(700)})
    command, env = [*COMMAND, "validate", "--format", format], os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with subprocess.Popen(
        command, cwd=root, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as running:
        assert b"KG101" in running.stdout.readline()
        running.stdout.close()
        assert (running.wait(120), running.stderr.read()) == (141, b"")


def test_an_assistant_that_stops_reading(closed_pipe):
    pytest.importorskip("mcp")
    streams = {"stdin": subprocess.PIPE, "stdout": closed_pipe, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "mcp"], cwd=EXAMPLE, bufsize=0, **streams) as running:
        while running.poll() is None:
            with contextlib.suppress(BrokenPipeError, subprocess.TimeoutExpired):
                running.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
                running.wait(0.5)
        assert (running.returncode, running.stderr.read()) == (141, b"")


def test_watching_ends_when_its_reader_leaves():
    command = [*COMMAND, "validate", "--watch"]
    with subprocess.Popen(command, cwd=EXAMPLE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        try:
            assert any(b"Watching" in line for line in running.stderr)
            running.stdout.close()
            assert running.wait(120) == 141
        finally:
            running.kill()


@pytest.mark.parametrize("words", ["--help", "--version", "validate", "validate --json", "export"])
@pytest.mark.parametrize(("to", "reason"), [(">&-", "stdout is closed"), (">/dev/full", "No space left")])
def test_output_that_cannot_be_written_is_2_and_said_once(words, to, reason):
    if "full" in to and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    done = in_shell(f"{words} {to}")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and line.startswith(f"kg2rdf: Cannot write the output: {reason}")


def test_a_lost_stderr_stops_nothing_and_hides_no_failure(make_vault, closed_pipe):
    passing, failing = make_vault({"a.md": ""}, "passing"), make_vault({"a.md": BAD}, "failing")
    for root, piped, closed, findings in ((passing, 141, 0, 0), (failing, 1, 1, 1)):
        done = run("validate --json", root, stderr=closed_pipe)
        assert (done.returncode, len(json.loads(done.stdout))) == (piped, findings)
        done = in_shell("validate --json 2>&-", root)
        assert (done.returncode, len(json.loads(done.stdout))) == (closed, findings)
    assert run("valdate", stderr=closed_pipe).returncode == 2
    assert run("validate", failing, stdout=closed_pipe, stderr=closed_pipe).returncode == 141


def test_closed_streams_that_are_not_needed_do_no_harm(tmp_path):
    assert in_shell(f"export --output '{tmp_path}/out.ttl' <&- >&- 2>&-").returncode == 0
    assert (tmp_path / "out.ttl").read_text(encoding="utf-8") == run("export").stdout
    done = in_shell("query <&-")
    assert done.returncode == 2 and "Traceback" not in done.stderr
