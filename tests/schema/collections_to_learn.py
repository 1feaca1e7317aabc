"""Small collections in the shapes that people keep notes in. Each function gives {path: text}."""

import random

PEOPLE = ["Ada Byron", "Alan Moss", "Grace Hall", "Edsger Dijk", "Barbara Lisk", "Donald Kay"]
TOPICS = ["python", "rust", "travel", "cooking", "music", "linux", "garden", "maths"]


def note(body="", **fields):
    """A value is YAML as it stands. None leaves the key out, and `__` in a key is a hyphen."""
    lines = [f"{key.replace('__', '-')}: {value}\n" for key, value in fields.items() if value is not None]
    return f"---\n{''.join(lines)}---\n{body}"


def _day(n):
    return f"2024-{n % 12 + 1:02}-{n % 28 + 1:02}"


def _sometimes(rng, value, chance=0.4):
    return value if rng.random() < chance else None


def jekyll():
    rng, files = random.Random(1), {"README.md": "# My blog\n"}
    for n in range(60):
        files[f"_posts/{_day(n)}-post-{n}.md"] = note(
            layout="post",
            title=f"Post number {n}",
            date=f"{_day(n)} 10:{n:02}:00 +0100",
            categories=rng.choice(["news", "essays", "code"]),
            tags=f"[{', '.join(rng.sample(TOPICS, 2))}]",
            author=rng.choice(PEOPLE[:3]),
            image=_sometimes(rng, f"/img/{n}.png"),
        )
    return files | {
        f"{n}.md": note(layout="page", title=n, permalink=f"/{n}/") for n in ("about", "now", "cv")
    }


def hugo():
    rng, files = random.Random(2), {"content/posts/_index.md": note(title="Posts")}
    for n in range(30):
        files[f"content/posts/{2020 + n % 3}/p{n}/index.md"] = note(
            title=f"Post {n}", date=f"{_day(n)}T09:00:00Z", draft=rng.choice(["true", "false"]), slug=f"p{n}"
        )
    for n in range(8):
        files[f"content/talks/t{n}.md"] = note(
            title=f"Talk {n}", event=f"Conf {n}", video=f"https://example.org/{n}", length=f"{20 + n} min"
        )
    return files


def proposals():
    rng, files = random.Random(3), {"README.md": "# Proposals\n"}
    numbers = sorted(rng.sample(range(1, 5000), 80))
    for at, n in enumerate(numbers):
        kind = rng.choice(["Standards Track"] * 6 + ["Meta", "Informational"])
        status = rng.choice(["Draft", "Final", "Final", "Stagnant", "Last Call", "Withdrawn"])
        needed = rng.sample(numbers[:at], min(at, rng.choice([0, 0, 1, 2])))
        files[f"EIPS/eip-{n}.md"] = note(
            eip=n,
            title=f"Proposal on {rng.choice(TOPICS)} {n}",
            author=", ".join(rng.sample(PEOPLE, 2)),
            status=status,
            last__call__deadline=_day(n) if status == "Last Call" else None,
            withdrawal__reason=f"Reason {n}" if status == "Withdrawn" else None,
            type=kind,
            category=rng.choice(["Core", "ERC", "Interface"]) if kind == "Standards Track" else None,
            created=_day(n),
            requires=", ".join(map(str, needed)) or None,
        )
    return files


def reference_site():
    rng, files = random.Random(4), {}
    for n in range(90):
        kind = rng.choice(["css-property", "web-api-interface", "guide", "glossary-definition"])
        files[f"web/{kind[:3]}/page_{n}/index.md"] = note(
            title=f"Page {n}",
            slug=f"Web/{kind[:3]}/Page_{n}",
            page__type=kind,
            status=_sometimes(rng, f"[{rng.choice(['deprecated', 'experimental'])}]"),
            browser__compat=f"api.page{n}" if kind[0] in "cw" else None,
        )
    return files


def dendron():
    rng = random.Random(5)
    return {
        f"{rng.choice(TOPICS)}.part{n}.md": note(
            id=f"n{rng.getrandbits(80):x}", title=f"Part {n}", desc="''", created=1650000000000 + n * 7919
        )
        for n in range(40)
    }


def zettelkasten():
    rng, files = random.Random(6), {}
    for n in range(45):
        topic, uid = rng.choice(TOPICS[:4]), 202401010000 + n
        if n % 3 == 0:
            fields = {"tags": f"[quelle, {topic}]", "citekey": f"key{n}", "year": 1990 + n}
        else:
            fields = {"tags": f"[gedanke, {topic}]", "source": f'"[[{uid - n % 3}]]"'}
        files[f"{uid}.md"] = note(id=uid, **fields)
    return files


def para():
    files = {f"1 Projects/Project {n}.md": note(status="active", due=_day(n)) for n in range(6)}
    files |= {f"2 Areas/Area {n}.md": "Text\n" for n in range(4)}
    files |= {f"3 Resources/{topic}/Notes on {topic}.md": "Text\n" for topic in TOPICS}
    return files | {f"4 Archive/Old {n}.md": note(status="done", due=_day(n)) for n in range(3)}


def dataview():
    rng, files = random.Random(7), {}
    for n in range(25):
        files[f"Journal/{_day(n)}.md"] = f"mood:: {n % 5 + 1}\nI ran [distance:: {n}.5] km.\n"
    for n in range(8):
        files[f"Books/Book {n}.md"] = f"Author:: [[{rng.choice(PEOPLE)}]]\nDate Read:: [[{_day(n)}]]\n"
    files["Scratch.md"] = "std::vector is a container\n"
    return files | {f"People/{name}.md": f"met:: {_day(len(name))}\n" for name in PEOPLE}


def german():
    rng, files = random.Random(8), {}
    for n in range(24):
        files[f"Buch {n}.md"] = note(
            Gattung="Buch",
            Verfasser=f'"[[{rng.choice(PEOPLE)}]]"',
            Gelesen=f"{n + 1:02}.03.2024",
            Zustand=rng.choice(["neu", "gelesen"]),
        )
    return files | {f"{name}.md": note(Gattung="Mensch", Wohnort="Köln", Größe=1.8) for name in PEOPLE}


def registry():
    """One kind of note. Its `field` and `activity` are values, though one of them goes with two keys."""
    rng, files = random.Random(9), {}
    for n in range(70):
        active = n % 4 > 0
        files[f"item{n}.md"] = note(
            id=f"r{n}x",
            title=f"Item {n}",
            field=rng.choice(["health", "anatomy", "soil"]),
            activity="alive" if active else "retired",
            homepage=f"https://example.org/{n}",
            contact=f"{{name: {rng.choice(PEOPLE)}, email: a{n}@example.org}}",
            tracker=_sometimes(rng, f"https://example.org/{n}/issues", 0.9 if active else 0.3),
            successor=None if active else _sometimes(rng, f"r{n + 1}x", 0.6),
        )
    return files
