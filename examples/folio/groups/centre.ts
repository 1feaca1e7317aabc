export default definition({
  label: "def:centre",
  title: "Centre",
  uses: ["def:group"],
});
