"""A watcher passes on every change that it hears of, and looks for those that it cannot hear."""

from types import SimpleNamespace

import pytest

from kg2rdf.session import watch

watchfiles = pytest.importorskip("watchfiles")


@pytest.mark.parametrize(("busy", "scanned_at"), [(False, [0, 10, 20, 30, 40, 50]), (True, [0, 10, 50])])
def test_scans_go_on_whether_or_not_edits_pause(tmp_path, monkeypatch, busy, scanned_at):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)

    def events(root, **_):
        for clock.now in (10, 20, 30, 40, 50):
            yield {(watchfiles.Change.modified, f"{root}/{clock.now}.md")} if busy else set()

    monkeypatch.setattr(watch, "time", clock)
    monkeypatch.setattr(watchfiles, "watch", events)
    heard = [(clock.now, paths) for paths in watch.changes(SimpleNamespace(root=tmp_path))]
    assert [now for now, paths in heard if paths is None] == scanned_at
    assert [paths for _, paths in heard if paths] == [[f"{n}.md"] for n in (10, 20, 30, 40, 50) if busy]
