"""Reads each part of the public interface as facts, by using it as a user's program would."""

import contextlib
import importlib
import inspect
import json
import os
import threading
from collections.abc import Mapping
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import anyio
import typer

from kg2rdf.cli.main import app
from tests.release.facts import REQUIRED, new_facts
from tests.release.support import git, repository, run, run_json, sample
from tests.server.support import serving
from tests.support import COMMAND

FEATURES = ("analysis", "assistant", "editing", "importing", "paper", "remote", "search", "server", "setup")
PACKAGES = ("kg2rdf", *(f"kg2rdf.{name}" for name in FEATURES))
# Users make these. The other public classes are results, which the manual gives no way to make.
CONSTRUCTED = ("kg2rdf.Vault", "kg2rdf.Kg2rdfError")
# Attributes that hand out the paper's inner model. The manual does not have them.
INTERNAL = {
    "kg2rdf.paper.Analysis": {"paper", "chapters", "coupling", "thresholds"},
    "kg2rdf.paper.Proposal": {"subject", "fingerprint", "thresholds"},
}
# The keys of these mappings are the vault's own words.
KEYED_BY_DATA = tuple(
    f".{key}"
    for key in (
        "classes",
        "codes",
        "core",
        "edges",
        "edge_types",
        "folders",
        "node_types",
        "titles",
        "values",
    )
)
PROTOCOLS = ("__iter__", "__len__", "__bool__")
SELECT = "SELECT ?note ?born ?title { ?note field:born ?born ; rdfs:label ?title }"
CONSTRUCT = "CONSTRUCT WHERE { ?part rel:part_of ?whole }"


def public_names():
    modules = map(importlib.import_module, PACKAGES)
    return {
        f"{module.__name__}.{name}": getattr(module, name) for module in modules for name in module.__all__
    }


def add_signature(facts, name, function):
    facts[name].add("callable")
    for place, item in enumerate(inspect.signature(function).parameters.values()):
        if item.kind in (item.VAR_KEYWORD, item.VAR_POSITIONAL):
            continue  # What `**filters` takes is pinned by passing it, in `python_calls`.
        traits = facts[f"{name}({item.name})"]
        traits.add(REQUIRED if item.default is item.empty else f"default={item.default!r}")
        if item.kind is not item.KEYWORD_ONLY:
            traits.add(f"position={place}")
        if item.kind is not item.POSITIONAL_ONLY:
            traits.add("keyword")


def add_value(facts, name, value, classes=None):
    """The kind of a JSON value or a result, and of all that it holds."""
    kinds = {type(None): "null", bool: "boolean", int | float: "number", str: "string", Path: "path"}
    if kind := next((kind for types, kind in kinds.items() if isinstance(value, types)), None):
        facts[name].add(kind)
    elif isinstance(value, Mapping):
        facts[name].add("mapping")
        for key, item in value.items():
            add_value(facts, f"{name}.{'*' if name.endswith(KEYED_BY_DATA) else key}", item, classes)
    elif isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        facts[name].add("list")
        for item in value:
            add_value(facts, f"{name}[]", item, classes)
    elif type(value).__module__.startswith("kg2rdf"):
        add_object(facts, name, value, classes)
    else:
        facts[name].add(f"{type(value).__module__.partition('.')[0]}.{type(value).__name__}")


def add_object(facts, name, value, classes):
    public = [known for known, kind in classes.items() if isinstance(value, kind)]
    facts[name].update(["object", *public])
    inherited = next((dir(base) for base in (tuple, Exception) if isinstance(value, base)), ())
    skipped = set(inherited).union(*(INTERNAL.get(known, ()) for known in public))
    facts[name].update(protocol for protocol in PROTOCOLS if protocol in set(dir(value)) - skipped)
    for member in set(dir(value)) - skipped:
        if member.startswith("_"):
            continue
        if inspect.ismethod(held := getattr(value, member)):
            add_signature(facts, f"{name}.{member}", held)
        else:
            add_value(facts, f"{name}.{member}", held, classes)


def python_names(_):
    facts = new_facts()
    for name, value in public_names().items():
        if inspect.isclass(value):
            facts[name].update(["class", *["exception"] * issubclass(value, Exception)])
        if name in CONSTRUCTED or (callable(value) and not inspect.isclass(value)):
            add_signature(facts, name, value)
        elif not inspect.isclass(value):
            add_value(facts, name, value)
    return facts


class _GraphStore(BaseHTTPRequestHandler):
    """A store that keeps graphs and has no SPARQL endpoint, which is the least that a push needs."""

    def answer(self):
        graphs, sent = self.server.graphs, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.command == "PUT":
            graphs[self.path] = sent
        body = graphs.get(self.path, b"") if self.command == "GET" else b""
        self.send_response(200 if self.path in graphs else 404)
        self.send_header("Content-Type", "application/n-triples")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def graph_store():
    with HTTPServer(("127.0.0.1", 0), _GraphStore) as server:
        server.graphs = {}
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/store"
        finally:
            server.shutdown()


def staged_vault(folder):
    """The sample vault in a repository, with a faulty note staged."""
    root = repository(sample("vault", folder))
    (root / "Staged.md").write_text("---\nkg: text\n---\n")
    git(root, "add", ".")
    return root


def python_calls(folder):
    """(name, result) for every public function. Results of one name are taken together."""
    from kg2rdf import Kg2rdfError, Vault, analysis, editing, importing, paper, remote, search, setup

    root, book = staged_vault(folder), sample("book", folder)
    vault = Vault(root, cache=False)
    yield "Vault()", vault
    yield "Vault.validate()", vault.validate()
    yield "Vault.query()", (rows := vault.query(SELECT))
    yield "list(Vault.query())", list(rows)
    yield "Vault.query().titled()", list(rows.titled())
    yield "Vault.query().serialize()", rows.serialize()
    yield "Vault.query().graph()", vault.query(CONSTRUCT).graph()
    yield "Vault.explain()", vault.explain("Carriage", "part_of", "Engine")
    yield "Vault.export()", vault.export()
    yield "Vault.graph()", vault.graph()
    try:
        vault.query("SELECT {")
    except Kg2rdfError as error:
        yield "Kg2rdfError()", error

    filters = {"edges": "all", "folder": (), "tag": (), "type": (), "tag_edges": False}
    whole = ("stats", "orphans", "density", "clusters", "connectivity", "bridges", "synthesis", "hubs")
    for name, *arguments in [
        *zip(whole),
        ("traverse", "Ada"),
        ("path", "Ada", "Carriage"),
        ("common", "Ada", "Charles"),
        ("bidirectional", "Ada"),
        ("strength", "Ada"),
        ("strength", "Ada", "Charles"),
        ("compare", str(root / "before.json"), str(root / "after.json")),
    ]:
        yield f"analysis.{name}()", getattr(analysis, name)(vault, *arguments, **filters)
    yield "analysis.write_hub()", analysis.write_hub(vault, "weaving", dry_run=True, **filters)
    yield "analysis.draw()", analysis.draw(analysis.traverse(vault, "Ada"), "mermaid")
    yield "analysis.analyze()", analysis.analyze(vault)

    yield "search.search()", search.search(vault, "obsolete program", explain=True)
    yield "search.index()", search.index(vault)
    yield "search.feedback()", search.feedback(vault, "program", "Notes.md")
    yield "search.regress()", search.regress(vault, root / "cases.yaml")
    yield "search.reach()", search.reach(vault, "punched cards", expect=["Ada"], seeds=1, **filters)

    with graph_store() as url:
        yield "remote.push()", remote.push(vault, url)
    with serving(root) as served:
        yield "remote.query()", remote.query(vault, f"{served.url}/sparql", SELECT)

    yield "setup.validate_staged()", setup.validate_staged(vault)
    yield "setup.doctor()", setup.doctor(vault)
    yield "setup.install_hooks()", setup.install_hooks(vault)
    yield "setup.uninstall_hooks()", setup.uninstall_hooks(vault)
    yield "setup.warm()", setup.warm(vault)
    yield "setup.init()", setup.init(folder / "new")

    yield "editing.link()", editing.link(vault, "Charles", "authored", "Notes", dry_run=True)
    yield "editing.deprecate()", editing.deprecate(vault, "Notes", by="Current", dry_run=True)
    yield "editing.rename()", editing.rename(vault, "Mill", "Unit.md", dry_run=True)
    yield "editing.render()", editing.render(vault, dry_run=True)
    yield "editing.fix()", editing.fix(vault, migrate=True)
    for _ in ("creates", "skips"):
        yield "importing.import_rdf()", importing.import_rdf(vault, root / "foreign.ttl", into="imported")

    yield "paper.analyze()", (report := paper.analyze(book, proposals=True))
    yield "paper.check()", paper.check(book)
    yield "paper.impact()", paper.impact(book, "group")
    yield "paper.draw()", paper.draw(book, folder / "drawings", check=True)
    yield "paper.apply()", paper.apply(book, report.proposals[:1])


def python_results(folder):
    classes = {name: value for name, value in public_names().items() if inspect.isclass(value)}
    facts = new_facts()
    for name, result in python_calls(folder):
        add_value(facts, name, result, classes)
    return facts


def add_command(facts, name, command):
    context = typer.Context(command)
    facts[name].update(["runs alone"] * getattr(command, "invoke_without_command", True))
    arguments = [item for item in command.params if item.param_type_name == "argument"]
    for item in command.params:
        if item in arguments:
            traits, spellings = {"argument"}, [f"argument {arguments.index(item) + 1}"]
        else:
            traits, spellings = {"flag" if item.is_flag else "option"}, [*item.opts, *item.secondary_opts]
        traits |= {f"values={item.nargs}", *["repeats"] * item.multiple}
        traits.add(REQUIRED if item.required else f"default={item.default!r}")
        traits |= {f"choice={choice}" for choice in getattr(item.type, "choices", ())}
        for spelling in spellings:
            # A short flag must go on meaning the same long one.
            meaning = [f"means {other}" for other in item.opts if len(spelling) == 2 and other != spelling]
            facts[f"{name}({spelling})"].update(traits, meaning)
    for child in command.list_commands(context) if hasattr(command, "list_commands") else ():
        add_command(facts, f"{name} {child}", command.get_command(context, child))


def commands(_):
    facts = new_facts()
    add_command(facts, "kg2rdf", typer.main.get_command(app))
    return facts


# Each runs with --json in the sample vault, in this order. What follows " / " is left out of the fact's name.
JSON_COMMANDS = f"""
validate
analyze
explain / Carriage part_of Engine
query / '{SELECT}'
query / 'ASK {{}}'
query --list
ontology check / ../faulty.yaml
ontology show
ontology show / part_of
ontology compile / --output ../compiled
graph
graph stats
graph orphans
graph density
graph bridges
graph synthesis
graph clusters
graph connectivity
graph hubs
graph hubs --write / weaving --dry-run
graph traverse / Ada
graph path / Ada Carriage
graph common / Ada Charles
graph bidirectional / Ada
graph strength / Ada
graph strength / Ada Charles
graph compare / before.json after.json
graph reach / 'punched cards' --expect Ada --seeds 1
index
search / obsolete program --explain
search / obsolete --include-deprecated
feedback / --query program --path Notes.md
regress / cases.yaml --save ../ranks.json
regress / cases.yaml --compare ../ranks.json
push / URL
hook pre-commit
doctor
hook install
hook uninstall
init / ../new --dry-run
link / Charles authored Notes --dry-run
deprecate / Notes --by Current --dry-run
rename / Mill Unit.md --dry-run
render / --dry-run
fix / --migrate --dry-run
fix / --migrate
import / foreign.ttl --into imported --dry-run
import / foreign.ttl --into imported
import / foreign.ttl --into imported
paper analyze / ../book --proposals
paper check / ../book
paper impact / ../book group
paper draw / ../book --output ../drawings --check
paper apply / ../book P1 --dry-run
paper apply / ../book P1
"""


def json_output(folder):
    root, facts = staged_vault(folder), new_facts()
    sample("book", folder)
    (folder / "faulty.yaml").write_text("version: 1\nedges: {near: {inverse: unknown}}\n")
    for command in ("validate --format sarif", "export --format json --infer"):
        add_value(facts, f"{command}: $", json.loads(run(command, root)))
    with graph_store() as url:
        for line in JSON_COMMANDS.strip().splitlines():
            name, _, rest = line.partition(" / ")
            add_value(facts, f"{name}: $", run_json(f"{name} {rest.replace('URL', url)}", root))
    return facts


def formats(folder):
    """The values of --format, which the commands check for themselves."""
    root, facts = sample("vault", folder), new_facts()
    for command, names in {
        "export": "turtle jsonld nt nq trig rdfxml csv json jsonl graphml",
        "validate": "text json sarif github turtle",
        "query graph/notes": "table json csv tsv",
        f"query '{CONSTRUCT}'": "turtle json",
        "graph traverse Ada": "text json mermaid dot canvas",
    }.items():
        facts[f"{command} --format"] = {n for n in names.split() if run(f"{command} --format {n}", root)}
    for place, column in enumerate(run("export --format csv", root).splitlines()[0].split(",")):
        facts[f"export --format csv: {column}"].add(f"column={place}")
    return facts


def named_queries(folder):
    root, facts = sample("vault", folder), new_facts()
    sample("book", folder)
    for query in run_json("query --list", root):
        name, options = query["name"], " --paper ../book" * query["name"].startswith("paper/")
        for item in query["parameters"]:
            facts[f"{name}({item['name']})"].add(item["kind"])
            if item["default"]:
                facts[f"{name}({item['name']})"].add(f"default={item['default']}")
            elif value := {"note": "Ada", "edge": "authored", "date": "2020-01-01"}.get(item["kind"]):
                options += f" -p {item['name']}={'Charles' if item['name'] == 'b' else value}"
        answer = run_json(f"query {name}{options}", root)
        facts[name].add("select" if "head" in answer else "graph")
        for place, column in enumerate(answer["head"]["vars"] if "head" in answer else ()):
            facts[f"{name} ?{column}"].add(f"column={place}")
    return facts


def finding_codes(folder):
    facts = new_facts()
    for finding in run_json("validate --links . Absent.md", sample("faulty", folder)):
        facts[finding["code"]].add(finding["severity"])
    return facts


def vocabulary(folder):
    """The shipped ontology, on which the notes of a vault without its own rely."""
    facts, shipped = new_facts(), run_json("ontology show", folder)
    for name, edge in shipped["edges"].items():
        facts[f"edge {name}"].update(f"alias={alias}" for alias in edge["aliases"])
        facts[f"edge {name}"].update(key for key in ("symmetric", "transitive") if edge[key])
        facts[f"edge {name}"].update([f"inverse={edge['inverse']}"] * bool(edge["inverse"]))
    for name in shipped["node_types"]:
        facts[f"type {name}"] = set()
    for field in shipped["field_vocabularies"]:
        facts[f"field {field['node_type']}.{field['field']}"].update(field["values"])
    return facts


def routes(folder):
    """URLs under /_/ are left out: docs/serve.md calls them private."""
    facts = new_facts()

    def add(name, response):
        media_type = response.headers["content-type"].partition(";")[0]
        facts[name].update([str(response.status_code), media_type])
        if media_type == "application/sparql-results+json":
            add_value(facts, f"{name.split()[1]}: $", response.json())

    with serving(sample("vault", folder)) as served:
        http = served.http
        for view in ("", "search", "note", "graph", "findings", "conflicts", "strength", "query", "sparql"):
            add(f"GET /{view}", http.get(f"/{view}"))
        add("POST /sparql as a form", http.post("/sparql", data={"query": SELECT}))
        add("POST /sparql with an update", http.post("/sparql", data={"update": "CLEAR ALL"}))
        for kind in ("application/sparql-query", "text/plain"):
            add(
                f"POST /sparql as {kind}",
                http.post("/sparql", content="ASK {}", headers={"Content-Type": kind}),
            )
        add("GET /sparql that does not parse", served.get("SELECT {"))
        tables = "application/sparql-results+json application/sparql-results+xml text/csv text/tab-separated-values"
        graphs = "text/turtle application/n-triples application/ld+json application/rdf+xml"
        for query, kinds in ((SELECT, tables), (CONSTRUCT, graphs)):
            for kind in ("*/*", "image/png", *kinds.split()):
                add(f"GET /sparql {query.split()[0]} accepting {kind}", served.get(query, kind))
        ask = "ASK { ?whole rel:has_part note:artifact:mill }"
        for graph in ("asserted", "inferred"):
            answer = served.get(ask, **{"default-graph-uri": f"urn:kg2rdf:graph:{graph}"}).json()["boolean"]
            facts[f"GET /sparql for an inferred edge with default-graph-uri {graph}"].add(str(answer))
    return facts


def add_arguments(facts, name, schema, definitions):
    for key, item in schema.get("properties", {}).items():
        traits = facts[f"{name}({key})"]
        traits.update([REQUIRED] * (key in schema.get("required", ())))
        if not isinstance(item.get("default", {}), dict):  # An object's keys have their own, and may grow.
            traits.add(f"default={json.dumps(item['default'])}")
        for choice in item.get("anyOf", [item]):
            choice = definitions.get(choice.get("$ref", "").rpartition("/")[2], choice)
            traits.update(
                [choice.get("type", "any")], (f"choice={value}" for value in choice.get("enum", ()))
            )
            add_arguments(facts, f"{name}({key})", choice, definitions)


# By the name of the argument, for every tool that requires it.
TOOL_ARGUMENTS = {
    "query": "punched cards",
    "note": "Ada",
    "note_a": "Ada",
    "note_b": "Charles",
    "a": "Ada",
    "b": "Charles",
    "path": "Notes.md",
    "success": False,
    "source": "Carriage",
    "edge": "part_of",
    "target": "Engine",
    "old": "Notes",
    "by": "Current",
    "label": "group",
}
TOOL_CALLS = {
    "sparql": [{"query": SELECT}],
    "graph_compare": [{"a": "before.json", "b": "after.json"}],
    "get_vocabulary": [{"part": part} for part in ("overview", "edges", "core", "queries")],
    "paper_analyze": [{"proposals": True}],
    "link": [{"source": "Charles", "dry_run": True}],
    "deprecate": [{"dry_run": True}],
    "fix": [{"dry_run": True}],
}


def mcp_tools(folder):
    from mcp import Client, StdioServerParameters

    root, book, facts = sample("vault", folder), sample("book", folder), new_facts()
    arguments = [*COMMAND[1:], "mcp", "--root", str(root), "--paper", str(book), "--allow-edits"]
    process = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))

    async def ask():
        async with Client(process, read_timeout_seconds=120) as client:
            for tool in (await client.list_tools()).tools:
                schema = tool.input_schema
                facts[tool.name].add("tool")
                add_arguments(facts, tool.name, schema, schema.get("$defs", {}))
                needed = {key: TOOL_ARGUMENTS.get(key) for key in schema.get("required", ())}
                for own in TOOL_CALLS.get(tool.name, [{}]):
                    result = await client.call_tool(tool.name, needed | own)
                    if not result.is_error:
                        add_value(facts, f"{tool.name}: $", result.structured_content)

    anyio.run(ask)
    return facts


SURFACES = {
    surface.__name__.replace("_", "-"): surface
    for surface in (
        python_names,
        python_results,
        commands,
        json_output,
        formats,
        named_queries,
        finding_codes,
        vocabulary,
        routes,
        mcp_tools,
    )
}
