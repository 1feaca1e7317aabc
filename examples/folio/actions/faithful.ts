export default definition({
  label: "def:faithful",
  title: "Faithful action",
  uses: ["def:action"],
});
