export default lemma({
  label: "lem:unique-inverse",
  title: "One inverse",
  uses: ["lem:unique-identity"],
});
