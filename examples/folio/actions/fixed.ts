export default definition({
  label: "def:fixed",
  title: "Fixed point",
  uses: ["def:action"],
  lean: { ref: "groups:fixed" },
});
