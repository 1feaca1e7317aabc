export default example({
  label: "ex:clock",
  title: "Clock arithmetic",
  uses: ["def:group", "def:cyclic", "def:order", "def:abelian", "def:subgroup"],
});
