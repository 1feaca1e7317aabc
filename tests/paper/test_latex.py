"""What a blueprint brings in or hides is read as TeX reads it, or else named."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import paper
from kg2rdf.paper.reading import open_folder, read_sources
from tests.paper.test_readers import edges, faults
from tests.support import write_files


def lemma(label):
    return rf"\begin{{lemma}}\label{{{label}}}\end{{lemma}}"


A, B, C, D = map(lemma, "abcd")
NESTED = {
    "p/one.tex": rf"{A}\subimport{{q/}}{{two}}\input{{same}}",
    "p/q/two.tex": rf"{B}\input{{outer}}\import{{r/}}{{three}}",
    "p/outer.tex": C,
    "r/three.tex": D,
    "p/q/three.tex": lemma("x"),
    "p/same.tex": lemma("e"),
    "same.tex": lemma("f"),
}
ONE = {"p/one.tex": A}
SUBFILE = {
    "p/one.tex": rf"\documentclass[../web]{{subfiles}}\input{{gone}}\begin{{document}}\input{{two}}\end{{document}}"
    f"\n{D}",
    "p/two.tex": A,
}
UNDERSTOOD = [
    (r"\import{p/}{one}\input{same}", NESTED, "abcdef"),
    (r"\subimport*{p}{one.tex}", NESTED, "abcde"),
    *((rf"\{name}{{p/}}%" + "\n {one}", ONE, "a") for name in ("import*", "inputfrom", "subinputfrom")),
    *((rf"\{name}{{p/}}{{one}}", ONE, "a") for name in ("includefrom", "subincludefrom*")),
    (r"\import{p/}{one}", {"p/one.tex": r"\import{r/}{two}", "p/r/two.tex": A, "r/two.tex": B}, "a"),
    (rf"\subfile{{p/one}}{B}", SUBFILE, "ab"),
    (f"\\input p/one {B}", ONE, "ab"),
    (rf"\newcommand{{\dir}}{{p}}\input{{\dir/one}}{B}", ONE, "ab"),
    (r"\def\file{p/one}\input\file", ONE, "a"),
    (rf"\newcommand{{\chap}}[2][p]{{\input{{#1/#2}}}}\def\both#1{{\chap{{#1}}{B}}}\both{{one}}", ONE, "ab"),
    (r"\let\load\input\load{p/one}", ONE, "a"),
    (r"\usepackage{mine}\chap{one}", ONE | {"mine.sty": r"\newcommand\chap[1]{\input{p/#1}}"}, "a"),
    (rf"\InputIfFileExists{{p/one}}{{{B}}}{{{C}}}\InputIfFileExists{{gone}}{{{C}}}{{{D}}}", ONE, "bad"),
    (rf"\IfFileExists{{p/gone.tex}}{{\input{{p/gone}}}}{{{B}}}", {}, "b"),
    (r"\includeonly{p/one}\include{p/one}", ONE, "a"),
    (f"\\if0\n{A}\\input{{gone}}\n\\fi{B}", {}, "b"),
    (rf"\if0{A}\else{B}\fi\if 00{C}\else{D}\fi", {}, "bc"),
    (f"\\if0% why\n{A}\\fi{B}", {}, "b"),
    (rf"\def\blind{{1}}\if1\blind{A}\fi\if0\blind{B}\fi\ifnum\blind>0 {C}\else{D}\fi", {}, "ac"),
    (rf"\iftrue{A}\iffalse{B}\else{C}\fi\else{D}\fi", {}, "ac"),
    (rf"\iffalse\ifx\a\b{A}\else{B}\fi$\iff$\ifthenelse{{}}{{}}{{}}\newif\ifnew\else{C}\fi", {}, "c"),
    (rf"\newif\iflong\iflong{A}\fi\longtrue\iflong{B}\else{C}\fi\unless\iflong{D}\fi", {}, "b"),
    (rf"\newif\iflong{{\global\longtrue}}\iflong{A}\fi\def\off{{\longfalse}}\off\iflong{B}\fi", {}, "a"),
    (rf"\let\ifold\iffalse{A}\ifold{B}\fi", {}, "a"),
    (rf"\newif\iflong\newcommand{{\extra}}[1]{{\iflong#1\fi}}\extra{{{A}}}\longtrue\extra{{{B}}}", {}, "b"),
    (rf"\newcommand{{\ignore}}[1]{{}}\ignore{{{A}}}{B}", {}, "b"),
    (
        rf"\newenvironment{{key}}{{\begin{{lemma}}}}{{\end{{lemma}}}}\begin{{key}}\label{{a}}\end{{key}}{B}",
        {},
        "ab",
    ),
    (f"\\begin{{comment}}\n{A}\n\\end{{comment}}\n{B}", {}, "b"),
    (f"\\excludecomment{{old}}\n\\begin{{old}}\n{A}\n\\end{{old}}\n{B}", {}, "b"),
    (rf"\input{{one}}{D}", {"one.tex": f"{A}\\endinput{B}\n{C}"}, "abd"),
    (r"\input{one}", {"one.tex": f"\\iffalse\\endinput\\fi\n{A}"}, "a"),
    (rf"\input{{one}}{C}", {"one.tex": rf"{A}\end{{document}}{B}"}, "a"),
    (
        rf"\ifdefined\x\def\y{{}}\fi$\ifmmode a\else b\fi$\newcommand{{\important}}[1]{{#1}}\important{{{A}}}",
        {},
        "a",
    ),
    # A test that is not settled is no fault while it holds only definitions.
    (rf"\ifx\done\undefined\input{{m}}\fi{A}", {"m.tex": r"\def\done{}"}, "a"),
    (rf"\input{{glyphtounicode}}\input xy {A}", {}, "a"),
    (r"\newif\iflong\input{t}\longtrue\input{t}", {"t.tex": rf"\iflong{A}\fi"}, "a"),
    (r"\def\input@path{{q/}{p/}}\input{one}", ONE, "a"),
    (r"\subfile{p/x}", ONE | {"p/x.tex": rf"\ifSubfilesClassLoaded{{{B}}}{{}}\input{{\subfix{{one}}}}"}, "a"),
    (rf"\usepackage{{mine}}{A}", {"mine.sty": r"\begin{document}\end{document}"}, "a"),
    (r"\def\name#1{\label{#1}}\begin{lemma}\name{a}\end{lemma}", {}, "a"),
    (
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\begin{lemma}\be\label{x}\ee\label{a}\end{lemma}",
        {},
        "a",
    ),
    (rf"\def\loop{{\label{{x}}\loop\loop}}\loop\def\odd#1.{{\label{{#1}}}}\odd y.{A}", {}, "a"),
    (r"\newenvironment{key}[1]{\lemma}{\endlemma}\begin{key}{8}\label{a}\end{key}", {}, "a"),
    (r"\NewDocumentEnvironment{k}{O{}}{\begin{lemma}[#1]}{\end{lemma}}\begin{k}\label{a}\end{k}", {}, "a"),
    *(
        (rf"{declaration}\begin{{claim}}\label{{a}}\end{{claim}}", {}, "a")
        for declaration in (
            r"\def\make#1{\newtheorem{#1}{Claim}}\make{claim}",
            r"\newmdtheoremenv[linewidth=1]{claim}{Claim}",
            r"\declaretheorem{fact, claim}",
        )
    ),
    (rf"\newif\iflong\setboolean{{long}}{{true}}\iflong{A}\fi\boolfalse{{long}}\iflong{B}\fi", {}, "a"),
    (rf"\newif\iflong\newif\ifall\alltrue\let\iflong\ifall\iflong{A}\fi", {}, "a"),
    (rf"\newboolean{{long}}\ifthenelse{{\boolean{{long}}}}{{{A}}}{{{B}}}{C}", {}, "bc"),
    (
        rf"\newtoggle{{x}}\toggletrue{{x}}\newbool{{x}}\iftoggle{{x}}{{{A}}}{{{B}}}\ifbool{{x}}{{{C}}}{{}}",
        {},
        "a",
    ),
    (rf"\newif\iflong\longtrue\def\bc{{\begin{{center}}}}\bc\end{{center}}\iflong{A}\fi", {}, "a"),
    (rf"\iffalse\ifpdf{{}}\fi\ifstrempty {{}}{{}}{{}}{A}\fi{B}", {}, "b"),
    (rf"\loop\ifnum\n<3 \advance\n1 \repeat{A}", {}, "a"),
    (rf"\excludecomment{{old}}\includecomment{{old}}\begin{{old}}{A}\end{{old}}", {}, "a"),
    (rf"\lstnewenvironment{{code}}{{}}{{}}\begin{{code}}{A}\end{{code}}{B}", {}, "b"),
    (rf"\lstinline|n % 2|{A}\mintinline{{lean}}{{n % 2}}{B}\lstinline[style=x]{{\input{{gone}}}}", {}, "ab"),
    (r"\pretocmd{\include}{}{}{}\string\iffalse\NewCommandCopy\load\input\load{p/one}", ONE, "a"),
    (rf"\newcommand{{\code}}{{\lstinline}}{A}", {}, "a"),
]
NOT_UNDERSTOOD = [
    (rf"\long\def\off#1\on{{}}\off{A}\on", "a"),
    (rf"\newtheorem{{comment}}{{Comment}}{A}", "a"),
    (rf"\def\extra#1{{#1}}{{\def\extra#1{{}}}}\extra{{{A}}}", "a"),
    (rf"\newif\iflong\longtrue\ifx\x\undefined\newif\iflong\fi\iflong{A}\fi", "a"),
    (r"\NewDocumentEnvironment{k}{o}{\begin{lemma}}{\end{lemma}}\begin{k}\end{k}", ""),
    (r"\input{\jobname-body}", ""),
    (r"\def\a#1.{\input{#1}}\a p/one.", ""),
    (r"\def\again{\again\again\input{p/none}}\again", ""),
    (r"\ifpdf\def\file{p/one}\else\def\file{x}\fi\input{\file}", ""),
    (r"\ExecuteMetaData[p/one]{tag}", ""),
    (r"\import{p/one}", ""),
    (r"\includeonly{other}\include{p/one}", "a"),
    (r"\ifplastex\input{p/one}\fi", "a"),
    (rf"\ifx\x\undefined{A}\else{B}\fi", "ab"),
    (rf"\ifcase\n{A}\or{B}\fi", "ab"),
    (rf"\ifthenelse{{\boolean{{x}}}}{{{A}}}{{}}", "a"),
    (rf"\ifdef\x{{}}{{{A}}}", "a"),
    (rf"\newif\iflong\ifpdf\longtrue\fi\iflong{A}\fi", "a"),
    (rf"\newif\iflong{{\longtrue}}\iflong{A}\fi", "a"),
    (f"\\ifpdf\\endinput\\fi\n{A}", "a"),
    (rf"\iffalse{A}", "a"),
    (rf"\def\hide{{\iffalse}}\hide{A}\fi", "a"),
]


def read(folder, files):
    return read_sources(open_folder(write_files(folder, files))[0])


@pytest.mark.parametrize(("body", "files", "labels"), UNDERSTOOD)
def test_what_is_understood(tmp_path, body, files, labels):
    found = read(tmp_path, {"web.tex": f"\\begin{{document}}\n{body}\n\\end{{document}}{D}", **files})
    assert ("".join(found.blocks), found.problems) == (labels, ())


@pytest.mark.parametrize(("body", "labels"), NOT_UNDERSTOOD)
def test_what_is_not_understood_is_named(tmp_path, body, labels):
    found = read(tmp_path, {"web.tex": f"\n{body}", **ONE})
    assert [(p.kind, p.path, p.line) for p in found.problems] == [("not-followed", "web.tex", 2)]
    assert "".join(found.blocks) == labels


def test_a_missing_import_and_an_endless_comment_are_named(make_vault):
    files = {"web.tex": f"\\subimport{{q/}}{{one}}\n\\begin{{comment}}{B}", "one.tex": A}
    assert faults(paper.analyze(make_vault(files))) == [
        ("missing-file", "web.tex", 1),
        ("unparsable", "web.tex", 2),
    ]


def test_macros_may_give_a_status_and_a_proof(tmp_path):
    web = r"\def\done#1{\lean{#1}\leanok}\newenvironment{sketch}{\proof[Sketch]}{\endproof}" + A
    web += r"\begin{lemma}\label{b}\done{B}\end{lemma}\begin{sketch}\uses{a}\end{sketch}"
    found = read(tmp_path, {"web.tex": web})
    assert (found.blocks["b"].lean, found.blocks["b"].status) == (("B",), "stated")
    assert [edge[:2] for edge in found.edges] == [("b", "a")] and not found.problems


@pytest.mark.parametrize("declaration", [r"[name=Remark, sibling=lemma]{rmk}", r"{rmk}[name=Remark]"])
def test_a_declared_kind_goes_by_its_heading(tmp_path, declaration):
    found = read(tmp_path, {"web.tex": rf"\declaretheorem{declaration}\begin{{rmk}}\label{{a}}\end{{rmk}}"})
    assert found.blocks["a"].kind == "remark"


def test_styling_a_heading_makes_none(tmp_path):
    web = rf"\titleformat\section{{\bf}}{{}}\preto\chapter{{\relax}}\chapter{{C}}\section{{S}}{A}"
    found = read(tmp_path, {"web.tex": web})
    assert [(c.title, [s.title for s in c.sections]) for c in found.chapters] == [("C", ["S"])]


def test_input_that_doubles_at_each_step_comes_to_an_end(tmp_path):
    files = {f"f{number}.tex": rf"\input{{f{number + 1}}}" * 2 for number in range(40)}
    web = r"\def\x{a}" + r"{\def\x{b}}" * 60 + rf"\x\input{{f0}}{A}"
    found = read(tmp_path, {"web.tex": web, **files, "f40.tex": ""})
    assert list(found.blocks) == ["a"] and {problem.kind for problem in found.problems} == {"listed-twice"}


def test_what_a_macro_brings_in_keeps_its_line_and_is_not_moved(make_vault):
    web = "\\newcommand{\\keep}[1]{\n\n#1}\n"
    web += f"\\keep{{\n\\begin{{remark}}\\label{{r}}\\uses{{a}}\\end{{remark}}\n{A}}}"
    analysis = paper.analyze(make_vault({"web.tex": web}), proposals=True)
    assert [block.line for block in analysis.paper.blocks.values()] == [5, 6]
    assert analysis.summary.forward_references == 1 and not analysis.proposals


@pytest.mark.parametrize(
    ("begin", "end"),
    [
        (r"\begin{restatable}[Main]{thm}{main}\label{m}", r"\end{restatable}"),
        (r"\begin{restatable*}[name=Main]{thm}{main}\label{m}", r"\end{restatable*}"),
        (r"\begin{thm}[name={Main}, restate=main, label=m]", r"\end{thm}"),
    ],
)
def test_a_restated_theorem_is_one_block_and_owns_the_proof_after_it(make_vault, begin, end):
    web = rf"\newtheorem{{thm}}{{Theorem}}{A}{begin}\uses{{a}}{end}{B}\main*\begin{{proof}}\uses{{b}}\end{{proof}}"
    analysis = paper.analyze(make_vault({"web.tex": web}))
    blocks = analysis.paper.blocks
    assert list(blocks) == ["a", "m", "b"] and (blocks["m"].kind, blocks["m"].title) == ("theorem", "Main")
    assert edges(analysis) == {"m>a", "m>b"}
    assert not analysis.problems and analysis.summary.forward_references == 0


@pytest.mark.parametrize(("opening", "closing", "offered"), [("", "", True), (r"\iftrue", r"\fi", False)])
def test_no_move_takes_half_of_a_conditional_along(make_vault, opening, closing, offered):
    lines = [
        r"\begin{remark}\uses{a}\end{remark}",
        opening,
        r"\begin{proof}\end{proof}",
        closing,
        r"\section{S}",
        A,
    ]
    analysis = paper.analyze(make_vault({"web.tex": "\n".join(lines)}), proposals=True)
    assert any(proposal.moves for proposal in analysis.proposals) == offered


TESTS = {r"\iftrue ": True, r"\iffalse ": False, "\\if0\n": False, r"\if11": True, r"\ifnum 1>2 ": False}
trees = st.recursive(
    st.sampled_from(["lemma", "on", "off"]),
    lambda inner: st.tuples(
        st.sampled_from([*TESTS, r"\ifmine ", "file"]),
        st.lists(inner, max_size=3),
        st.lists(inner, max_size=3),
    ),
    max_leaves=20,
)


def written(nodes, files, state, live=True, folder=""):
    """The LaTeX of these nodes. `state` keeps the switch and the labels that TeX would reach."""
    parts = []
    for node in nodes:
        state["count"] += 1
        name = f"n{state['count']}"
        if node == "lemma":
            parts.append(lemma(name))
            state["labels"] += [name] * live
        elif node in ("on", "off"):
            parts.append(r"\minetrue " if node == "on" else r"\minefalse ")
            state["mine"] = node == "on" if live else state["mine"]
        elif node[0] == "file":
            files[f"{folder}{name}/f.tex"] = written(
                node[1] + node[2], files, state, live, f"{folder}{name}/"
            )
            parts.append(rf"\subimport{{{name}/}}{{f}}")
        else:
            value = TESTS.get(node[0], state["mine"])
            first = written(node[1], files, state, live and value, folder)
            second = written(node[2], files, state, live and not value, folder)
            parts.append(f"{node[0]}{first}\\else {second}\\fi ")
    return "\n".join(parts)


@settings(max_examples=60)
@given(st.lists(trees, max_size=4))
def test_nested_conditionals_and_imports(nodes):
    files, state = {}, {"count": 0, "labels": [], "mine": False}
    files["web.tex"] = "\\newif\\ifmine\n" + written(nodes, files, state)
    with tempfile.TemporaryDirectory() as scratch:
        found = read(Path(scratch), files)
    assert (list(found.blocks), found.problems) == (state["labels"], ())


@settings(max_examples=150)
@given(st.sampled_from([case[0] for case in (*UNDERSTOOD, *NOT_UNDERSTOOD)]), st.data())
def test_damaged_latex_is_never_a_crash(body, data):
    start, size = data.draw(st.integers(0, len(body))), data.draw(st.integers(0, 9))
    junk = data.draw(st.sampled_from(["", "{", "}", "\\", "#1", "%", "\\fi", "\\else", "\\endinput", "\n\n"]))
    with tempfile.TemporaryDirectory() as scratch:
        found = read(Path(scratch), {"web.tex": body[:start] + junk + body[start + size :], **ONE})
    assert all(problem.path == "web.tex" and problem.line >= 1 for problem in found.problems)
