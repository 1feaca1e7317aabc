export default example({
  label: "ex:integers",
  title: "The integers",
  uses: ["def:abelian"],
});
