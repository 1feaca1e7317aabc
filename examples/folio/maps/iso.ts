export default definition({
  label: "def:iso",
  title: "Isomorphism",
  uses: ["def:hom"],
});
