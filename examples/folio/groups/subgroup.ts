export default definition({
  label: "def:subgroup",
  title: "Subgroup",
  uses: ["def:group"],
  lean: { ref: "groups:Subgroup" },
});
