export default lemma({
  label: "lem:intersection",
  title: "Intersections",
  uses: ["lem:subgroup-test"],
});
