"""What each of the three readers makes of its sources, sound or faulty."""

import subprocess
import sys

import pytest

from kg2rdf import paper
from kg2rdf.base.errors import Kg2rdfError
from tests.paper.books import layout, write_blueprint, write_folio, write_markdown
from tests.support import write_files


def faults(analysis):
    return [(problem.kind, problem.path, problem.line) for problem in analysis.problems]


def edges(analysis):
    return {f"{edge.source}>{edge.target}" for edge in analysis.paper.edges}


def test_typescript_as_people_write_it(tmp_path):
    write_folio(tmp_path, [[list("abcde")]], {})
    files = {
        "c0/c0.ts": """import { chapter } from "../schema";
            const LATER = ['d', `e`] as const;
            const it = chapter({ "title": 'It\\'s ' + "\\u00e9", blocks: ["a"], sections: [
              // section({ title: "Gone", blocks: ["x"] }),
              Object.freeze({ title: "S", blocks: ["b", /* "y", */], subsections: [
                section({ title: "T", blocks: ["c", ...LATER] }) ] }),
            ] }) satisfies Chapter;
            export default it;""",
        "c0/a.ts": "export default theorem({ label: 'a', proofs: ['b'], examples: ['c'], foreshadows: ['e'] })",
        "c0/b.ts": "export default proof({ label: 'b', of: 'a', uses: ['a', 'b'] })",
        "c0/d.ts": "throw new Error('never run');\nexport default remark({ label: 'd', interprets: 'a' })",
        "c0/helpers.ts": "export const x = 1;",
    }
    analysis = paper.analyze(write_files(tmp_path, files))
    assert not analysis.problems and analysis.chapters[0].title == "It's é"
    assert layout(analysis) == [[["a"], list("bcde")]]
    assert edges(analysis) == {"b>a", "c>a", "d>a"}


def test_faults_in_a_folio_leave_the_rest(tmp_path):
    write_folio(tmp_path, [[[*"abcdefg", "a"]], [["z"]]], {"a": ["nowhere", "extra"], "g": ["a"]})
    for gone in ("c0/b.ts", "c1/c1.ts"):
        (tmp_path / gone).unlink()
    files = {
        "c0/c.ts": "export default lemma({\n  label: 'c',\n  uses: [,,( })",
        "c0/d.ts": "export default lemma({\n  label: 'a' })",
        "c0/e.ts": "export default lemmma({ label: 'e' })",
        "c0/f.ts": "export default lemma({ label: 'f',\n  uses: ['a', find()] })",
        "c0/extra.ts": "\nexport default lemma({ label: 'extra' })",
    }
    analysis = paper.analyze(write_files(tmp_path, files))
    assert [fault for fault in faults(analysis) if fault[1] != "c0/c.ts"] == [
        ("missing-file", "book.ts", 1),
        ("unknown-label", "c0/a.ts", 1),
        ("unknown-label", "c0/a.ts", 1),
        ("missing-file", "c0/c0.ts", 7),
        ("listed-twice", "c0/c0.ts", 13),
        ("duplicate-label", "c0/d.ts", 2),
        ("unparsable", "c0/e.ts", 1),
        ("unlisted-block", "c0/extra.ts", 2),
        ("unparsable", "c0/f.ts", 2),
    ]
    assert ("unparsable", "c0/c.ts", 3) in faults(analysis)
    assert layout(analysis) == [[["a", "c0/d", "f", "g"]]]
    assert edges(analysis) == {"f>a", "g>a"} and analysis.summary.unresolved == 2


def test_latex_as_people_write_it(make_vault):
    web = r"""\newtheorem{thm}{Theorem}\newenvironment{boxed}{\begin{lemma}}{\end{lemma}}
        \newcommand{\uses}[1]{}\def\again#1{\input{#1}}
        \begin{document}\include{one.tex} % \input{gone}
        \input two
        \end{document}\input{after}"""
    one = r"""\chapter*[Short]{The {\it $\pi$} of Poincar\'e}
        \begin{thm}[50\% done]\begin{equation}\label{eq}\end{equation}\label{a}\label{alias}\leanok\end{thm}
        \section{S}\iffalse\begin{lemma}\label{hidden}\end{lemma}\fi
        \begin{verbatim}\begin{lemma}\end{verbatim}
        \begin {lemma*}\label{b}\lean{B, B'}\uses{alias, % c,
          % d,
          a}\end {lemma*}\subsection{T}
        \begin{lemma}\label{c}\leanok\end{lemma}\begin{proof}\uses{b}\leanok\end{proof}"""
    two = r"\chapter{Two}\begin{lemma}\label{d}\end{lemma}\begin{proof}\proves{a}\uses{d}\end{proof}"
    analysis = paper.analyze(make_vault({"src/web.tex": web, "src/one.tex": one, "src/two.tex": two}))
    assert not analysis.problems and layout(analysis) == [[["a"], ["b", "c"]], [["d"]]]
    assert [chapter.heading for chapter in analysis.chapters] == ["The π of Poincaré", "1. Two"]
    assert edges(analysis) == {"b>a", "c>b", "a>d"} and analysis.summary.forward_references == 0
    blocks = analysis.paper.blocks
    assert (blocks["a"].kind, blocks["a"].title, blocks["b"].lean) == ("theorem", "50% done", ("B", "B'"))
    assert [block.status for block in blocks.values()] == ["stated", "not_started", "proved", "not_started"]


def test_a_deferred_proof_is_judged_from_where_it_stands(make_vault):
    a, b, c = (rf"\begin{{lemma}}\label{{{name}}}\end{{lemma}}" for name in "abc")
    proof = r"\begin{proof}\proves{a}\uses{b, c}\end{proof}"
    analysis = paper.analyze(make_vault({"content.tex": a + b + proof + c}))
    assert [(f.blocks, f.details["distance"]) for f in analysis.findings if f.heuristic == "H1"] == [
        (("a", "c"), 1)
    ]


def test_faults_in_a_blueprint_leave_the_rest(make_vault):
    lines = [
        r"\input{web}",
        r"\begin{lemma}\label{a}\uses{b,",
        r"nowhere}\end{lemma}",
        r"\begin{lemma}\label{a}\end{lemma}",
        r"\begin{proof}\proves{what}\end{proof}",
        r"\begin{lemma}\label{b}\uses{a",
        "",
        r"\section{Next}\end{theorem}",
    ]
    analysis = paper.analyze(
        make_vault({"web.tex": "\n\\input{gone}\n\\input{one}", "one.tex": "\n".join(lines)})
    )
    kinds = [(kind, line) for kind, path, line in faults(analysis) if path == "one.tex"]
    assert kinds == [
        ("circular-input", 1),
        ("unknown-label", 3),
        ("duplicate-label", 4),
        ("unknown-statement", 5),
        ("unparsable", 6),
        ("unparsable", 6),
        ("unparsable", 8),
    ]
    assert faults(analysis)[-1] == ("missing-file", "web.tex", 2)
    assert edges(analysis) == {"a>b"} and analysis.summary.unresolved == 1


def test_markdown_as_people_write_it(make_vault):
    manifest = """---\npaper-manifest: 1\n---\nSee [[c]].\n\nOne {-}\n===\n1. [[a|First]], then [[c]]
## S {#sec:s}\n* [Second](notes/b.md)\n  - [[a]] is an aside\n```\n- [[code]]\n```\n%%\n- [[draft]]\n%%
### T\n- ![[Third]]\n"""
    files = {
        "book.md": manifest,
        "a.md": "---\ntype: Theorem\nlabel: thm:a\nproofs: [[b]]\n---\n",
        "notes/b.md": "---\nkind: proof\n---\n",
        "c.md": "---\nkind: remark\naliases: [Third]\nuses: thm:a\n---\ninterprets:: [[b]]\n",
        "diary.md": "Not a block.",
    }
    analysis = paper.analyze(make_vault(files))
    assert not analysis.problems and layout(analysis) == [[["thm:a"], ["b", "c"]]]
    assert edges(analysis) == {"b>thm:a", "c>thm:a", "c>b"}
    assert (analysis.chapters[0].heading, analysis.chapters[0].sections[1].label) == ("One", "sec:s")


def test_faults_in_a_markdown_book_leave_the_rest(tmp_path):
    write_markdown(tmp_path, [[list("abcde")]], {"a": ["nowhere"], "e": ["a"]})
    (tmp_path / "c0/b.md").unlink()
    files = {"c0/c.md": "---\nkind: lemma\n\tx: y\n---\n", "c0/d.md": "---\nkind: lema\nlabel: a\n---\n"}
    analysis = paper.analyze(write_files(tmp_path, files | {"x.md": "---\nkind: lemma\n---\n"}))
    assert faults(analysis) == [
        ("missing-file", "book.md", 9),
        ("unknown-label", "c0/a.md", 4),
        ("unparsable", "c0/c.md", 3),
        ("unparsable", "c0/d.md", 2),
        ("duplicate-label", "c0/d.md", 3),
        ("unlisted-block", "x.md", 1),
    ]
    assert edges(analysis) == {"e>a"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"note.md": "# Hello"}, r"(?s)no paper here.*export default paper.*web\.tex.*paper-manifest"),
        ({"a.md": "---\npaper-manifest: 2\n---\n"}, r"a\.md:2: This release reads"),
        (dict.fromkeys(("a.md", "b.md"), "---\npaper-manifest: 1\n---\n"), "several papers"),
        ({"a.ts": "export default paper({\n chapters: [( })"}, r"a\.ts:\d: Not valid TypeScript"),
    ],
)
def test_a_folder_that_cannot_be_read(make_vault, files, message):
    with pytest.raises(Kg2rdfError, match=message):
        paper.analyze(make_vault(files))


def test_latex_needs_no_typescript_parser(tmp_path):
    code = "import sys, kg2rdf.paper.mapping as m; m.paper_dataset(sys.argv[1]); sys.exit('tree_sitter' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code, write_blueprint(tmp_path, [[["a"]]], {})]).returncode == 0
    )
