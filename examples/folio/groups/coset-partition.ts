export default lemma({
  label: "lem:coset-partition",
  title: "Cosets partition",
  uses: ["def:coset"],
});
