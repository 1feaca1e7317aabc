# Gates the project's own ranking, on examples/vault. The queries are model-labelled.
cases:
  # Names
  - {query: Analytical Engine, path: machines/Analytical Engine.md, top: 1, kind: guard}
  - {query: the store, path: machines/The Store.md, top: 1, kind: guard}
  - {query: Ada Byron, path: people/Ada Lovelace.md, top: 1, kind: guard}
  - {query: Lady Byron, path: people/Annabella Milbanke.md, top: 1, kind: guard}
  - {query: arithmetic unit, path: machines/The Mill.md, top: 1, kind: guard}
  - {query: "person:ada", path: people/Ada Lovelace.md, top: 1, kind: guard}
  - {query: note g, path: writings/Note G.md, top: 1, kind: guard}
  - {query: difference engine, path: machines/Difference Engine.md, top: 1, kind: guard}
  - {query: Babbage, path: people/Charles Babbage.md, top: 1, kind: guard}
  - {query: Lovelace, path: people/Ada Lovelace.md, top: 1, kind: guard}
  - {query: Ménabréa, path: people/Luigi Menabrea.md, top: 1, kind: guard}
  # Summaries and bodies
  - {query: programmable computer, path: machines/Analytical Engine.md, top: 1, kind: guard}
  - {query: calculator that prints, path: machines/Difference Engine.md, top: 1, kind: guard}
  - {query: errors from a worn machine, path: claims/Worn gears add errors.md, top: 1, kind: guard}
  - {query: who translated Laplace, path: people/Mary Somerville.md, top: 1, kind: guard}
  - {query: carrying in addition, path: machines/Anticipating carriage.md, top: 1, kind: guard}
  - {query: sums of powers, path: ideas/Bernoulli numbers.md, top: 1, kind: guard}
  - {query: weaving patterns, path: machines/Jacquard loom.md, top: 1, kind: guard}
  - {query: cycle of operations, path: ideas/Loops.md, top: 1, kind: guard}
  - {query: what served as memory, path: machines/The Store.md, top: 1, kind: guard}
  - {query: government funding, path: places/Royal Society.md, top: 1, kind: guard}
  # The answer is a step away from the words
  - {query: who wrote the first program, path: claims/Lovelace published the first program.md, top: 1, kind: guard}
  - {query: Ada's tutor, path: people/Mary Somerville.md, top: 3, kind: guard}
  - {query: birthplace of the poet, path: places/London.md, top: 4, kind: guard}
  - {query: wife of the poet, path: people/Annabella Milbanke.md, top: 3, kind: guard}
  - {query: paper written after Turin, path: writings/Sketch of the Analytical Engine.md, top: 3, kind: guard}
  - {query: what the processor is part of, path: machines/Analytical Engine.md, top: 3, kind: guard}
  - {query: country of the Saturday parties, path: places/England.md, top: 6, kind: guard}
  - {query: pupil of the science writer, path: people/Ada Lovelace.md, top: 2, kind: guard}
  - {query: who quarrelled with Joseph Clement, path: people/Charles Babbage.md, top: 5, kind: guard}
  # No note has these words
  - {query: CPU, path: machines/The Mill.md, top: 3, kind: blocked}
  - {query: iteration, path: ideas/Loops.md, top: 3, kind: blocked}
