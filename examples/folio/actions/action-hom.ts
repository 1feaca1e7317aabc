export default lemma({
  label: "lem:action-hom",
  title: "Actions are homomorphisms",
  uses: ["def:action", "def:hom"],
});
