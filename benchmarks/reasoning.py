"""Times reasoning, and inputs that could grow with the square, as whole processes. Prints Markdown tables.

python benchmarks/reasoning.py [axioms] [peers] [chain] [growth] [--notes N] [--repeat 3]

axioms  a query with and without a chain, a functional property, a disjointness and a rule (10,000 notes)
peers   the same axioms in owlrl and, if it is installed, reasonable (400 notes, and 25 times as many)
chain   one more note on a transitive chain, against a rebuild (1,300 notes)
growth  analyze on a supersession chain, and validate on one shared id (10,000 notes, a half and a quarter)
"""

import argparse
import importlib.util
import json
import math
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import KG2RDF, compile_package, make_vault, row, timed

PREFIXES = """
PREFIX ex: <https://example.org/terms#>
PREFIX field: <urn:kg2rdf:field#>
PREFIX kg: <urn:kg2rdf:core#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rel: <urn:kg2rdf:edge#>
PREFIX type: <urn:kg2rdf:type#>
"""
AXIOMS = """
ex:draws_on a owl:ObjectProperty ; owl:propertyChainAxiom ( rel:cites rel:uses ) .
field:source a owl:ObjectProperty, owl:FunctionalProperty .
type:Paper owl:disjointWith type:Method .
"""
RULE = """
CONSTRUCT { ?note ex:rests_on ?paper }
WHERE { ?note ex:draws_on ?used . ?used rel:supported_by ?paper . ?paper a type:Paper }
"""
# It reads what each axiom infers, so no run can leave one of them out.
COUNTS = f"""{PREFIXES}
SELECT ?kind (COUNT(*) AS ?count) {{
  {{ ?a ex:draws_on ?b BIND ("chain" AS ?kind) }}
  UNION {{ ?a owl:sameAs ?b FILTER (?a != ?b) BIND ("same" AS ?kind) }}
  UNION {{ ?a ex:rests_on ?b BIND ("rule" AS ?kind) }}
  UNION {{ ?a rel:part_of ?b BIND ("shipped" AS ?kind) }}
}} GROUP BY ?kind"""
FEEDS_THE_RULE = f"""{PREFIXES}
SELECT ?path {{ ?note rel:uses/rel:supported_by [ a type:Paper ] ; kg:path ?path }} ORDER BY ?path LIMIT 1"""

PEER_COUNTS = """
chain = sum(str(p).endswith("#draws_on") for _, p, _ in triples)
same = sum(str(p).endswith("#sameAs") and s != o and str(s).startswith("urn:") for s, p, o in triples)
open(sys.argv[2], "w").write(f"{chain} {same}")
"""
PEERS = {
    "owlrl": """
import sys, owlrl, rdflib
triples = rdflib.Graph().parse(sys.argv[1])
owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(triples)
""",
    "reasonable": """
import sys, reasonable
reasoner = reasonable.PyReasoner()
reasoner.load_file(sys.argv[1])
triples = reasoner.reason()
""",
}


def cache_of(vault):
    return vault.with_name(f"{vault.name}-cache")


def command(vault, *arguments):
    return [*KG2RDF, *arguments, "--root", vault, "--cache-dir", cache_of(vault)]


def seconds(vault, *arguments):
    return timed(*command(vault, *arguments)).seconds


def afresh(vault, *arguments):
    shutil.rmtree(cache_of(vault), ignore_errors=True)
    return seconds(vault, *arguments)


def output(vault, *arguments):
    done = subprocess.run(command(vault, *arguments), capture_output=True, encoding="utf-8")
    expect(done.returncode in (0, 1), done.stderr)
    return done.stdout


def select(vault, query, *options):
    answer = json.loads(output(vault, "query", query, "--format", "json", *options))
    return [
        [found[name]["value"] for name in answer["head"]["vars"]] for found in answer["results"]["bindings"]
    ]


def counts(vault, *options):
    found = {kind: int(count) for kind, count in select(vault, COUNTS, *options)}
    return dict.fromkeys(("chain", "same", "rule"), 0) | found


def expect(holds, fault):
    if not holds:
        sys.exit(f"The figures would mean nothing: {fault}")


def table(title, *columns):
    print(f"\n{title}\n")
    row("", *columns)
    row("---", *["--:"] * len(columns))


def append(note, line):
    note.write_text(f"{note.read_text(encoding='utf-8')}\n{line}\n", encoding="utf-8")


def vault_with_sources(folder, notes):
    """Each paper names a source. One in 25 names two terms, and one a paper and a method, which are disjoint."""
    vault = make_vault(folder, notes, clean=True)
    papers, terms, methods = (sorted((vault / kind).iterdir()) for kind in ("papers", "terms", "methods"))
    for number, paper in enumerate(papers[1:]):
        sources = [terms[(number + step) % len(terms)] for step in range(1 if number % 25 else 2)]
        append(paper, "\n".join(f"source:: [[{source.stem}]]" for source in sources))
    append(papers[0], f"source:: [[{papers[1].stem}]]\nsource:: [[{methods[0].stem}]]")
    return vault


def add_axioms(vault, rule):
    (vault / "axioms.ttl").write_text(PREFIXES + AXIOMS)
    (vault / "rests_on.rq").write_text(PREFIXES + RULE)
    (vault / "kg2rdf.toml").write_text('axioms = ["axioms.ttl"]\n' + 'rules = ["rests_on.rq"]\n' * rule)
    return vault


def axioms(work, notes, args):
    plain = vault_with_sources(work / "plain", notes)
    ruled = add_axioms(shutil.copytree(plain, work / "ruled"), rule=True)

    def compare(label, runs):
        without, with_them = map(statistics.median, zip(*runs, strict=True))
        row(label, f"{without:.2f}", f"{with_them:.2f}", f"{with_them / without:.2f}")

    def both(measure, *options):
        return [measure(vault, "query", COUNTS, *options) for vault in (plain, ruled)]

    table(f"A query on {notes:,} notes, in seconds.", "without", "with the axioms and the rule", "ratio")
    compare("cold, with `--no-cache`", [both(seconds, "--no-cache") for _ in range(args.repeat)])
    compare("cold, building the cache", [both(afresh)])
    before = counts(ruled)

    ((cited,),) = select(plain, FEEDS_THE_RULE)
    edited = sorted((plain / "papers").iterdir())[2].relative_to(plain)
    original, other = (plain / edited).read_bytes(), max((plain / "metrics").iterdir())
    edits = {
        "a `cites` edge": (f"cites:: [[{Path(cited).stem}]]", ("chain", "rule")),
        "a second source": (f"source:: [[{other.stem}]]", ("same",)),
    }
    faults = []
    for label, (line, kinds) in edits.items():
        adding, removing = [], []
        for _ in range(args.repeat):
            for vault in (plain, ruled):
                append(vault / edited, line)
            adding.append(both(seconds))
            after = counts(ruled)
            faults += [f'{label} adds nothing to "{kind}"' for kind in kinds if after[kind] <= before[kind]]
            for vault in (plain, ruled):
                (vault / edited).write_bytes(original)
            removing.append(both(seconds))
            faults += [f"removing {label} leaves inferences behind"] * (counts(ruled) != before)
        compare(f"after adding {label}", adding)
        compare(f"after removing {label}", removing)

    breaches = sum(item["code"] == "KG700" for item in json.loads(output(ruled, "validate", "--json")))
    print(
        f"\nThe chain infers {before['chain']:,} edges, the functional property {before['same']:,} `sameAs` "
        f"triples, and the rule {before['rule']:,} edges. Breaches of the disjointness: {breaches}."
    )
    expect(breaches and all(before.values()), "an axiom or the rule did not fire.")
    expect(not faults, "; ".join(dict.fromkeys(faults)))


def peers(work, notes, args):
    """They run no CONSTRUCT rule, so it is left out. They start from Turtle, and kg2rdf from the notes."""
    installed = [name for name in PEERS if importlib.util.find_spec(name)]
    for size, names in ((notes, installed), (notes * 25, [name for name in installed if name != "owlrl"])):
        if not names:
            continue
        vault = add_axioms(vault_with_sources(work / f"peers{size}", size), rule=False)
        graph, answer = work / "graph.ttl", work / "answer"
        graph.write_text(output(vault, "export", "--with-vocabulary", "--no-cache"), encoding="utf-8")
        ours, found = seconds(vault, "query", COUNTS, "--no-cache"), counts(vault, "--no-cache")
        table(f"The axioms on {size:,} notes.", "seconds", "against kg2rdf", "by the chain", "`sameAs`")
        row("kg2rdf `query --no-cache`", f"{ours:.1f}", "1.00", f"{found['chain']:,}", f"{found['same']:,}")
        for name in names:
            took = timed(
                sys.executable, "-c", PEERS[name] + PEER_COUNTS, graph, answer, limit=args.limit
            ).seconds
            if math.isinf(took):
                row(name, f"stopped at {args.limit:g}", f"over {args.limit / ours:.1f}", "", "")
            else:
                row(
                    name,
                    f"{took:.1f}",
                    f"{took / ours:.2f}",
                    *(f"{int(n):,}" for n in answer.read_text().split()),
                )
    for name in PEERS.keys() - installed:
        print(f"\n{name} is not installed.")


def write_notes(vault, texts):
    vault.mkdir(exist_ok=True)
    for name, text in texts.items():
        (vault / f"{name}.md").write_text(text)
    return vault


def chain(work, notes, _):
    def part_of(whole):
        return f"part_of:: [[{whole}]]\n"

    last, middle = notes - 1, notes // 2
    vault = write_notes(
        work / "chain", {f"n{i}": part_of(f"n{i + 1}") for i in range(last)} | {f"n{last}": ""}
    )
    query = "SELECT ?part ?whole { ?part rel:part_of ?whole } LIMIT 10"
    additions = {
        "a note before the first": {"first": part_of("n0")},
        "a note after the last": {f"n{last}": part_of("last"), "last": ""},
        "a note between two in the middle": {
            f"n{middle}": part_of("between"),
            "between": part_of(f"n{middle + 1}"),
        },
    }
    table(f"A query on a transitive chain of {notes:,} notes.", "seconds", "against a rebuild")
    rebuild = afresh(vault, "query", query)
    row("a rebuild", f"{rebuild:.2f}", "1.000")
    for size, (label, texts) in enumerate(additions.items(), notes + 1):
        took = seconds(write_notes(vault, texts), "query", query)
        row(f"after adding {label}", f"{took:.2f}", f"{took / rebuild:.3f}")
        ((pairs,),) = select(vault, "SELECT (COUNT(*) AS ?pairs) { ?part rel:part_of ?whole }")
        expect(int(pairs) == math.comb(size, 2), f"{size} notes on a chain make {pairs} pairs.")


def growth(work, notes, args):
    def claim(name, more=""):
        return f"---\ntags: [kg/claim]\nkg:\n  id: claim:{name}\n  type: claim\n{more}---\n"

    def superseded(number, size):
        retired = f"  status: deprecated\n  deprecated_by: claim:n{number + 1}\n  superseded_at: 2026-03-01\n"
        return claim(f"n{number}", retired if number + 1 < size else "")

    cases = {
        "`analyze` on a supersession chain": ("analyze", superseded),
        "`validate` on one shared id": ("validate", lambda *_: claim("shared")),
    }
    sizes = notes // 4, notes // 2, notes
    table(
        "With `--json --no-cache`, in seconds.", *(f"{size:,} notes" for size in sizes), "last against first"
    )
    for label, (job, text) in cases.items():
        took = []
        for size in sizes:
            vault = write_notes(work / f"{job}{size}", {f"n{i}": text(i, size) for i in range(size)})
            took.append(
                statistics.median(seconds(vault, job, "--json", "--no-cache") for _ in range(args.repeat))
            )
        row(label, *(f"{value:.2f}" for value in took), f"{took[-1] / took[0]:.1f}")
    print("\nLinear growth gives 4 at most, and the square 16.")


PARTS = {
    "axioms": (axioms, 10_000),
    "peers": (peers, 400),
    "chain": (chain, 1_300),
    "growth": (growth, 10_000),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="those to run; all by default")
    parser.add_argument("--notes", type=int, help="a size in place of each part's own, 100 or more")
    parser.add_argument("--repeat", type=int, default=3, help="runs to take the median of")
    parser.add_argument("--limit", type=float, default=70, help="seconds after which a peer is stopped")
    args = parser.parse_args()
    if unknown := set(args.parts) - PARTS.keys():
        parser.error(f"no part is called {min(unknown)}")
    compile_package()
    for name in args.parts or PARTS:
        part, notes = PARTS[name]
        with tempfile.TemporaryDirectory() as work:
            part(Path(work), args.notes or notes, args)


if __name__ == "__main__":
    main()
