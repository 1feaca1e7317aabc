"""Hints and the vault's usage, as an assistant gets them."""

from tests.assistant.client import assistant


def test_hints_and_a_bounded_usage(make_vault):
    keys = "".join(f"key{n}: value {n}\n" for n in range(400))
    root = make_vault({"A.md": f"---\nstatus: Read\n{keys}---\n", "B.md": "---\nstatus: Read\n---\n"})
    with assistant(root) as client:
        for form in ("ASK", "SELECT *"):
            (hint,) = client.call("sparql", query=f'{form} {{ ?n field:status "read" }}')["hints"]
            assert 'Write field:status "Read"' in hint
        assert "hints" not in client.call("sparql", query="SELECT ?today {}")
        brief, longer = (client.call("get_vocabulary", part=part)["usage"] for part in ("overview", "usage"))
    assert brief["fields"][0]["samples"] == ["Read"]
    assert len(brief["fields"]) < len(longer["fields"])
    assert all(len(usage["fields"]) + usage["left_out"]["fields"] == 401 for usage in (brief, longer))
