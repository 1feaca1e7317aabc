"""The conventions of ProfSynapse's `knowledge-graph` scripts. See docs/knowledge-graph.md."""

KNOWLEDGE_GRAPH = "knowledge-graph"
