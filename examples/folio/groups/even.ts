export default example({
  label: "ex:even",
  title: "The even integers",
  uses: ["def:subgroup"],
});
