export default definition({
  label: "def:conjugation",
  title: "Conjugation",
  uses: ["def:action"],
});
