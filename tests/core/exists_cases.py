"""Random graphs, and random queries with EXISTS in every position."""

import itertools
import random

EX = "http://e/"
PREFIX = f"PREFIX : <{EX}> "
NODES = [f":n{n}" for n in range(6)]
PROPERTIES = [":p", ":q", ":r"]
VALUES = ["1", "2", '"x"', '"x"@en', "true", "-3"]


def turtle(rng: random.Random, size: int = 30) -> str:
    def triple() -> str:
        if rng.random() < 0.2:
            return f"{rng.choice(NODES)} a {rng.choice([':A', ':B'])} ."
        return f"{rng.choice(NODES)} {rng.choice(PROPERTIES)} {rng.choice(NODES * 4 + VALUES)} ."

    return PREFIX + " ".join(triple() for _ in range(size))


class Queries:
    """With `wild`, it also writes what the two engines answer differently, or refuse."""

    def __init__(self, rng: random.Random, wild: bool, subject: str = "?a"):
        self.rng, self.wild, self.numbers = rng, wild, itertools.count()
        self.outer = [subject, "?b"]

    def pick(self, *options):
        """Of those that are functions, only the chosen one is called."""
        chosen = self.rng.choice(options)
        return chosen() if callable(chosen) else chosen

    def path(self) -> str:
        p, q = self.rng.choices(PROPERTIES, k=2)
        paths = [p] * 12 + [f"^{p}", f"{p}/{q}", f"^({p}/^{q})", f"({p}|{q})", f"{p}+", f"{p}/{q}+", f"!{p}"]
        if self.wild:
            paths += [f"{p}*", f"{p}?", f"({p}/{q})*", f"{p}|^{q}/{p}", f"!(a|^{p})", f"^{p}*/a", "?v", "?c"]
        return self.rng.choice(paths)

    def verb(self, names, depth=0) -> str:
        if self.rng.random() < 0.2:
            return f"a {self.pick(':A', ':B')}"
        return f"{self.path()} " + ", ".join(
            self.value(names, depth) for _ in range(self.pick(1, 1, 1, 1, 2))
        )

    def value(self, names, depth) -> str:
        chance = self.rng.random()
        if chance < 0.12 and depth < 2:
            return self.pick("[]", lambda: f"[ {self.verb(names, depth + 1)} ]")
        return self.rng.choice(NODES + VALUES if chance > 0.88 else names)

    def triples(self, names) -> str:
        if self.rng.random() < 0.06:
            label = f"_:b{next(self.numbers)}"
            between = self.pick("", "FILTER (true)", "VALUES ?z { 1 }") if self.wild else ""
            return f"{self.rng.choice(names)} {self.path()} {label} . {between} {label} {self.verb(names)} ."
        verbs = " ; ".join(self.verb(names) for _ in range(self.pick(1, 1, 1, 2)))
        return f"{self.rng.choice(names * 5 + NODES[:1])} {verbs}{self.pick(' .', ' .', ' ; .', ' . # }' + chr(10))}"

    def test(self, names, depth) -> str:
        x, y = self.rng.choices(names, k=2)
        tests = [f"!sameTerm({x}, {y})", f"isIRI({x})", f"BOUND({x})"]
        tests += [f"{x} = {y}", f"{x} > 1", f"!BOUND({x})"] * self.wild
        return self.exists(names, depth + 1) if depth < 2 and self.rng.random() < 0.4 else self.pick(*tests)

    def clause(self, names, depth) -> str:
        def group() -> str:
            inner = (self.clause(names, depth + 1) if self.wild else self.triples(names) for _ in "ab")
            return f"{{ {' '.join(itertools.islice(inner, self.pick(1, 1, 2)))} }}"

        if depth > 2 or self.rng.random() < 0.65:
            return self.triples(names)
        x, y = self.rng.choices(names, k=2)
        kinds = [lambda: f"FILTER ({self.test(names, depth)})", lambda: f"{group()} UNION {group()}"]
        if self.wild:
            kinds += [
                group,
                *[lambda: f"OPTIONAL {group()}"] * 2,
                lambda: f"MINUS {group()}",
                lambda: f"GRAPH {self.pick('?g', ':g', ':h', ':none')} {group()}",
                f"BIND ({x} AS {self.pick(y, '?k', '?k')})",
                f"VALUES {x} {{ :n1 :n2 :nowhere UNDEF }}",
                lambda: f"{{ SELECT {x} {group()} }}",
            ]
        return self.pick(*kinds)

    def exists(self, outer, depth=0) -> str:
        own = [f"?x{depth}", f"?y{depth}"]
        names = [*self.rng.sample(outer, 1), *own, *own, *self.rng.sample([*outer, "?c"], 1)]
        clauses = " ".join(self.clause(names, depth) for _ in range(self.pick(1, 2, 2, 2, 3)))
        return f"{self.pick('EXISTS', 'NOT EXISTS', 'not exists')} {{ {clauses} }}"

    def condition(self) -> str:
        def one() -> str:
            return self.exists(self.outer)

        return self.pick(
            *[one] * 3,
            lambda: f"{one()} {self.pick('&&', '||')} {one()}",
            lambda: f"!({one()})",
            lambda: f"IF({one()}, isIRI(?b), true)",
        )

    def where(self) -> str:
        a, condition = self.outer[0], self.condition()
        start = f"{a} {self.pick(*PROPERTIES)} ?b ."
        forms = [
            f"{start} FILTER ({condition})",
            f"FILTER ({condition}) {start}",
            f"{start} BIND ({condition} AS ?found)",
            f"{start} OPTIONAL {{ ?b :q ?c }} FILTER ({condition})",
        ]
        if self.wild:
            forms += [
                f"{start} OPTIONAL {{ ?b :q ?c FILTER ({condition}) }}",
                f"{start} {{ ?b :q ?c FILTER ({condition}) }}",
                f"?x0 :r {a} . {{ {start} FILTER ({condition}) }}",
                f"?x0 :r {a} OPTIONAL {{ {{ {start} FILTER ({condition}) }} }}",
                f"GRAPH {self.pick('?g', ':g')} {{ {start} FILTER ({condition}) }}",
                f"VALUES ?b {{ :n1 :nowhere 1 }} FILTER ({condition})",
                f"{start} MINUS {{ ?b :r ?c FILTER ({condition}) }}",
            ]
        return self.pick(*forms)

    def query(self) -> str:
        return PREFIX + self.pick(
            *[lambda: f"SELECT * {{ {self.where()} }}"] * 4,
            lambda: f"SELECT * {{ {{ SELECT ?a (COUNT(*) AS ?n) {{ {self.where()} }} GROUP BY ?a }} }}",
            lambda: f"SELECT ?a {{ {self.where()} }}",
            *[lambda: f"SELECT ?a (({self.condition()}) AS ?found) {{ ?a :p ?b }}"] * self.wild,
        )
