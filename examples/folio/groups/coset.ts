export default definition({
  label: "def:coset",
  title: "Coset",
  uses: ["def:subgroup"],
  lean: { ref: "groups:coset" },
});
