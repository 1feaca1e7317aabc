export default lemma({
  label: "lem:power-laws",
  title: "Laws of powers",
  uses: ["def:power"],
});
