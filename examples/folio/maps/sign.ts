export default example({
  label: "ex:sign",
  title: "The sign",
  uses: ["def:kernel"],
});
