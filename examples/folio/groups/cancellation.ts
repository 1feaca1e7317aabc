export default lemma({
  label: "lem:cancellation",
  title: "Cancellation",
  uses: ["lem:unique-inverse"],
});
