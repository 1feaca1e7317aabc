export default definition({
  label: "def:stabiliser",
  title: "Stabiliser",
  uses: ["def:action", "def:subgroup"],
  lean: { ref: "groups:stabiliser" },
});
