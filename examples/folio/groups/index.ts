export default definition({
  label: "def:index",
  title: "Index",
  uses: ["def:coset"],
  lean: { ref: "groups:index" },
});
