export default lemma({
  label: "lem:hom-identity",
  title: "Identities are preserved",
  uses: ["def:hom", "lem:cancellation"],
});
