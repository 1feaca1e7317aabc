export default definition({
  label: "def:product",
  title: "Direct product",
  uses: ["def:group"],
});
