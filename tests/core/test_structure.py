"""The rules of docs/architecture.md that the import contract cannot state."""

import ast

import grimp
import networkx

from tests.support import REPO

SOURCES = {
    path.relative_to(REPO / "kg2rdf").as_posix(): ast.parse(path.read_text(encoding="utf-8"))
    for path in (REPO / "kg2rdf").rglob("*.py")
}


def places(test):
    return sorted({path for path, tree in SOURCES.items() for node in ast.walk(tree) if test(node)})


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("kg2rdf", cache_dir=None)
    imports = networkx.DiGraph(
        {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    )
    assert imports.number_of_edges() > 1000
    assert [group for group in networkx.strongly_connected_components(imports) if len(group) > 1] == []


def test_no_module_uses_anothers_private_names():
    def is_private(name):
        return name.startswith("_") and not name.endswith("__")

    def imports_one(node):
        return isinstance(node, ast.ImportFrom) and any(is_private(alias.name) for alias in node.names)

    assert places(imports_one) == []


def test_only_one_module_starts_git():
    def names_git(node):
        first = node.elts[0] if isinstance(node, ast.List | ast.Tuple) and node.elts else None
        return isinstance(first, ast.Constant) and first.value == "git"

    assert places(names_git) == ["base/git.py"]


def test_only_the_engines_ask_which_engine_a_dataset_is():
    def asks(node):
        is_test = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "isinstance"
        return is_test and "Dataset" in ast.unparse(node.args[1])

    assert [path for path in places(asks) if not path.startswith("core/store/")] == []
