export default lemma({
  label: "lem:subgroup-test",
  title: "Subgroup test",
  uses: ["def:subgroup"],
});
