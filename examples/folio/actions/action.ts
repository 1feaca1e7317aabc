export default definition({
  label: "def:action",
  title: "Action",
  uses: ["def:group"],
  lean: { ref: "groups:Action" },
});
