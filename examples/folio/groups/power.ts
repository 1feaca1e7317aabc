export default definition({
  label: "def:power",
  title: "Powers",
  uses: ["def:group"],
});
