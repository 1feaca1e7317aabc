"""`push`: a vault's graph, inferences and vocabulary included, as one named graph of a store."""

import dataclasses
from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import Any

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import KG, OWL, A
from kg2rdf.remote.addresses import EXPECTED, checked_graph, default_graph, public_graph, services_of
from kg2rdf.remote.connection import TIMEOUT_SECONDS, Connection, Refused
from kg2rdf.remote.endpoint import Truncated
from kg2rdf.remote.graphs import Checksum, GraphStoreClient, has_blank_node
from kg2rdf.remote.record import LastPush, PushRecord, open_record
from kg2rdf.remote.staging import InDoubt, Mismatch, Stage
from kg2rdf.session.exporting import check_format, graphs_of
from kg2rdf.session.public_export import public_graphs
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault

_PATH = f"<{KG}path>".encode()


@dataclass(frozen=True)
class Pushed:
    url: str
    graph: str
    triples: int
    """In the graph now."""
    sent: str
    """everything, changes or nothing."""
    added: int = 0
    removed: int = 0
    reason: str | None = None
    """Why everything was sent."""

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def _lines(snapshot: Snapshot, contents: bool) -> tuple[set[bytes], set[str]]:
    texts = graphs_of(snapshot, infer=True, vocabulary=True, contents=contents).values()
    return {line for text in texts for line in text.split(b"\n") if line}, set(snapshot.names.notes)


def _public_lines(settings: Settings) -> set[bytes]:
    graphs = public_graphs(settings, infer=True, vocabulary=True, shapes=False).graphs
    return {
        line for texts in graphs.values() for text in texts for line in text.encode().split(b"\n") if line
    }


def _is_private(lines: Iterable[bytes]) -> bool:
    return any(line.split(b" ", 2)[1] == _PATH for line in lines)


def _why_everything(last: LastPush | None, before: Checksum, lines: Set[bytes]) -> str | None:
    if not before.triples:
        return "the store did not have the graph"
    if last is None:
        return "the cache has no record of an earlier push"
    if last.checksum != before:
        return "the graph in the store had changed since the last push"
    changes = lines ^ last.lines
    if any(map(has_blank_node, changes)):
        return "blank nodes changed, which only a whole graph can carry"
    return "most of the graph changed" if len(changes) > len(lines) else None


def _refuse_anothers(graphs: GraphStoreClient, graph: str, paths: Set[str]) -> None:
    """Two vaults in folders of one name get one default graph, and must not replace each other unasked."""
    theirs = {path for (path,) in graphs.endpoint.select("some-paths", graphs=[graph])}
    if theirs and len(theirs & paths) * 2 <= len(theirs):
        raise Kg2rdfError(
            f"<{graph}> holds other notes than this vault's, such as {min(theirs - paths)}. "
            f"Choose another graph with --graph, or replace that one with --graph {graph}."
        )


def _check_public(
    graphs: GraphStoreClient, graph: str, lines: Set[bytes], has_sparql: bool, is_named: bool
) -> None:
    """For a graph that is not as this vault last pushed it in public. Only --graph replaces what is not its own."""
    if has_sparql:
        is_private = bool(graphs.endpoint.select("some-paths", graphs=[graph]))
        theirs = {f"<{thing}>" for (thing,) in graphs.endpoint.select("some-things", graphs=[graph])}
    elif held := graphs.fetch(graph):
        is_private, theirs = _is_private(held), _things(held)
    else:
        return
    if is_private and is_named:
        progress.notice(f"<{graph}> holds a push that was not public, and this one replaces it.")
    elif not is_named and (is_private or len(theirs & _things(lines)) * 2 <= len(theirs)):
        what = "a push that was not public" if is_private else "other things than this vault publishes"
        raise Kg2rdfError(
            f"<{graph}> holds {what}. Choose another graph with --graph, or replace that one with --graph {graph}."
        )


def _things(lines: Iterable[bytes]) -> set[str]:
    """As some-things.rq finds them."""
    triples = [line[:-2].decode().split(" ", 2) for line in lines if line.startswith(b"<")]
    return {s for s, _, _ in triples} - {s for s, p, o in triples if p == A and o.startswith(OWL, 1)}


def _send(
    graphs: GraphStoreClient,
    graph: str,
    record: PushRecord,
    lines: Set[bytes],
    before: Checksum,
    last: LastPush | None,
) -> Pushed:
    reason = _why_everything(last, before, lines)
    with Stage(graphs, graph, record) as stage:
        if last and not reason:
            added, removed = lines - last.lines, last.lines - lines
            if not added and not removed:
                return Pushed(graphs.url, graph, len(lines), "nothing")
            try:
                record.write(LastPush(lines, stage.amend(added, removed, before)))
                return Pushed(graphs.url, graph, len(lines), "changes", len(added), len(removed))
            except Mismatch:
                reason = "the changes alone did not give the right graph"
        record.write(LastPush(lines, stage.replace(lines, before)))
    return Pushed(graphs.url, graph, len(lines), "everything", len(lines), before.triples, reason)


def push(
    vault: Vault,
    url: str,
    *,
    graph: str | None = None,
    query_url: str | None = None,
    update_url: str | None = None,
    timeout: float = TIMEOUT_SECONDS,
    public: bool = False,
    contents: bool = False,
) -> Pushed:
    """Make `graph` in the store at `url`, its Graph Store Protocol address, hold what the vault does.

    With `public` that is what `export --public --infer --with-vocabulary` writes. `contents` adds tasks,
    sections and files.
    """
    check_format("nt", False, public, contents)
    services, session = services_of(url, query_url, update_url), vault.session
    if graph is None:
        name = public_graph(session.settings().base) if public else default_graph(vault.root)
    else:
        name = checked_graph(graph)
    with Connection(timeout) as connection, open_record(session.settings(), services.store, name) as record:
        graphs = GraphStoreClient(connection, services)
        try:
            before = graphs.checksum(name)
        except Refused as refusal:
            # Only this may mean that the guessed address is no SPARQL endpoint.
            guessed_wrong = not query_url and refusal.status < 500 and refusal.status not in (401, 403)
            if not guessed_wrong or isinstance(refusal, Truncated):
                raise
            before = None
        # Virtuoso never answers a PUT to its query endpoint.
        if graphs.endpoint.is_virtuoso and graphs.url == graphs.endpoint.url:
            raise Kg2rdfError(f"{graphs.url} takes queries, not graphs. {EXPECTED}")
        last = record.read()
        ours = last if last and last.checksum == before else None
        if public:
            lines = _public_lines(session.settings())
            if (before is None or before.triples) and (not ours or _is_private(ours.lines)):
                _check_public(graphs, name, lines, before is not None, graph is not None)
        else:
            lines, paths = session.read(lambda snapshot: _lines(snapshot, contents))
            if not paths:
                raise Kg2rdfError("There are no notes here to push. Name the vault with --root.", vault.root)
            if graph is None and before and before.triples and not ours:
                _refuse_anothers(graphs, name, paths)
            if ours and not _is_private(ours.lines):
                # Everything would then be where others have been told to look.
                raise Kg2rdfError(
                    f"<{name}> holds this vault's public push, and this one would put every note there. "
                    "Add --public, choose another graph, or drop that one in the store first."
                )
        try:
            if before is not None:
                return _send(graphs, name, record, lines, before, last)
            with Stage(graphs, name, record) as stage:
                stage.put(lines)
        except InDoubt:
            raise
        except Kg2rdfError as error:
            raise Kg2rdfError(f"{error} The graph <{name}> is as it was.") from None
    reason = "no SPARQL endpoint was found beside the URL; name it with --query-url and --update-url"
    return Pushed(graphs.url, name, len(lines), "everything", len(lines), reason=reason)
