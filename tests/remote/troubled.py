"""Notes that, added to the example vault, give every named query something to find."""

from tests.support import typed_note


def _deprecated(name, successor):
    return typed_note(f"claim:{name}", kg={"status": "deprecated", "deprecated_by": f"claim:{successor}"})


def _mechanism(name, polarity, *edges):
    return typed_note(f"mechanism:{name}", *edges, cause="thick oil", effect="gear wear", polarity=polarity)


NOTES = {
    "Loose end.md": "---\niri: https://example.org/loose\n---\n[[Nowhere]] and [[nowhere]] and [[Élan]]",
    **{
        f"old/{name}.md": _deprecated(name, successor)
        for name, successor in ["ab", "bc", "ca", "da", "ef", "fg", "hh"]
    },
    "old/g.md": typed_note("claim:g", ("builds_on", "e"), ("contradicts", "Up"), ("contradicts", "e")),
    "Up.md": _mechanism("up", "increases", ("contradicts", "g"), ("before", "Down")),
    "Down.md": _mechanism("down", "decreases", ("before", "Up"), ("supports", "g"), ("opposes", "g")),
    "Less.md": _mechanism("less", "limits", ("different_from", "Up"), ("contradicted_by", "g")),
    "Doubt.md": typed_note(
        "claim:doubt", ("supports", "Up", {"status": "disputed"}), ("supports", "g", {"status": "deprecated"})
    ),
    "Shorthand.md": "---\nkg: {id: 'claim:short', type: claim}\nrelationships:\n  - '#supports [[Up]]'\n---\n",
    "self/Diary.md": "",
    **{f"garden/Guide to {name}.md": "---\ntags: [seedling]\n---\n" for name in ("rust", "glaze")},
    # Long paths, in the opposite order to their ids: Virtuoso compares such strings as it happened to store them.
    **{
        f"pairs/{name} has a long name.md": typed_note(
            f"concept:n{9 - number}", body=" ".join(f"[[{other} has a long name]]" for other in "ABCDE")
        )
        for number, name in enumerate("ABCDE")
    },
    **{f"islands/Brass cog polishing {n}.md": "---\ntags: [brass]\n---\n[[Polish]]" for n in range(4)},
}
