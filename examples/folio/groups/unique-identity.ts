export default lemma({
  label: "lem:unique-identity",
  title: "One identity",
  uses: ["def:group"],
});
