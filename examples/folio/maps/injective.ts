export default lemma({
  label: "lem:injective",
  title: "Injective maps",
  uses: ["def:kernel", "lem:hom-identity"],
});
