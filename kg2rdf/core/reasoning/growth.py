"""Stops a rule that never stops making new values. No test can tell that for sure, so it has limits."""

from collections.abc import Collection

from kg2rdf.base.errors import ClosureTooLarge
from kg2rdf.base.settings import Limits
from kg2rdf.base.terms import Triple
from kg2rdf.core.reasoning.reach import too_many_triples
from kg2rdf.core.reasoning.rules import StagedRule

_LEAST_A_ROUND = 20
_CHARACTERS_A_TRIPLE = 1000


class Growth:
    """Of a rule that reads what it gives. Its first round reads none of that, and sets the scale."""

    def __init__(self, rule: StagedRule, limits: Limits, matched: int = 0):
        """`matched` is how many triples its patterns match at first."""
        self._rule, self._limits, self._matched = rule, limits, matched
        self._rounds = self._triples = self._characters = 0
        self.most = limits.rule_triples
        """Triples that it may give in all."""

    def after_round(self, new: Collection[Triple]) -> None:
        self._rounds += 1
        self._triples += len(new)
        self._characters += sum(len(term) for triple in new for term in triple)
        if not self._rule.invents:
            return
        if self._rounds == 1:
            further = self._limits.rule_rounds * (_LEAST_A_ROUND + max(self._matched, len(new)) // 10)
            self.most = min(self.most, len(new) + further)
        elif self._rounds > self._limits.rule_rounds or self._characters > _CHARACTERS_A_TRIPLE * self.most:
            raise self.refusal()

    def refusal(self) -> ClosureTooLarge:
        if not (self._rule.invents and self._rounds):
            return too_many_triples(self.most, self._rule)
        written = self._rule.written
        return ClosureTooLarge(
            f"The rule {written.name} does not stop: after {self._rounds:,} rounds and {self._triples:,} triples, it "
            "still makes new values from those that it gave. End it with a FILTER, or if it does end, raise "
            "rule_rounds under [limits] in kg2rdf.toml.",
            written.path,
            written.line,
        )
