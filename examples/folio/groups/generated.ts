export default definition({
  label: "def:generated",
  title: "Generators",
  uses: ["lem:intersection"],
});
