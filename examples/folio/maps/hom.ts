export default definition({
  label: "def:hom",
  title: "Homomorphism",
  uses: ["def:group"],
});
