export default definition({
  label: "def:abelian",
  title: "Abelian group",
  uses: ["def:group"],
});
