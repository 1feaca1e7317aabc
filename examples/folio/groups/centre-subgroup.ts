export default lemma({
  label: "lem:centre-subgroup",
  title: "The centre is a subgroup",
  uses: ["def:centre", "lem:subgroup-test"],
});
