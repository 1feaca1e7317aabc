export default definition({
  label: "def:quotient",
  title: "Quotient",
  uses: ["def:normal", "def:coset"],
});
