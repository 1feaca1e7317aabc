export default theorem({
  label: "thm:cayley",
  title: "Cayley's theorem",
  uses: ["def:action", "def:faithful", "lem:action-hom", "lem:injective"],
});
