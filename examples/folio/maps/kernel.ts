export default definition({
  label: "def:kernel",
  title: "Kernel",
  uses: ["def:hom"],
});
