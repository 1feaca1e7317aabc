"""What the editing tests share."""

import os

from kg2rdf import Vault

LINKS = "SELECT ?from ?to { ?a kg:linksTo ?b ; kg:path ?from . ?b rdfs:label ?label OPTIONAL { ?b kg:path ?path } BIND (COALESCE(?path, ?label) AS ?to) }"  # noqa: E501


def opened(root):
    return Vault(root, cache=False)


def contents(root):
    """Every file below `root`, hidden ones too."""
    paths = (os.path.join(folder, name) for folder, _, names in os.walk(root) for name in names)
    return {os.path.relpath(path, root): root.joinpath(path).read_bytes() for path in paths}


def text(root, name):
    return (root / name).read_bytes().decode()


def links(root):
    return {(row["from"], row["to"]) for row in opened(root).query(LINKS, infer=False)}


def note(frontmatter, body=""):
    return f"---\n{frontmatter}---\n{body}"
