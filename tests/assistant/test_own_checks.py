"""The user's checks and rules, over MCP."""

from tests.assistant.client import assistant
from tests.server.support import ENDLESS
from tests.session.test_own_queries import FILES


def test_they_are_reported_named_followed_and_stopped(make_vault):
    root = make_vault(FILES)
    with assistant(root, "--query-seconds", "3") as client:
        found = client.call("conflicts")
        assert found["checks"]["grand_parents"]["title"] == "Somebody is a grandparent."
        assert found["conflicts"]["grand_parents"][0]["note"] == "person:ada"
        assert client.call("conflicts", paths=["Cy.md"])["counts"]["grand_parents"] == 0
        assert client.call("analyze")["conflicts"]["grand_parents"] == 1
        assert client.call("get_vocabulary", part="queries")["queries"][0]["name"] == "grand"
        assert client.call("sparql", query="grand")["total"] == 2
        assert "No query is called" in client.error("sparql", query="Ada.md")
        (root / "checks/slip.rq").write_text("SELECT * { ?a rel:parnet_of ?b }")
        assert "Did you mean rel:parent_of?" in client.call("conflicts")["notices"][0]
        (root / "checks/endless.rq").write_text(ENDLESS)
        assert "checks/endless.rq: The query was stopped at the time limit" in client.error("conflicts")
