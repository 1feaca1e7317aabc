export default definition({
  label: "def:normal",
  title: "Normal subgroup",
  uses: ["def:subgroup"],
});
