"""Notes to triples, and what can be done with triples. It keeps no cache, starts no process and prints nothing."""
