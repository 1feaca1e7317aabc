"""OWL 2 RL entailment, and the reasons for what it infers."""
