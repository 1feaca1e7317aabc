export default definition({
  label: "def:cyclic",
  title: "Cyclic group",
  uses: ["def:generated"],
});
