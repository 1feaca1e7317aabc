export default lemma({
  label: "lem:kernel-normal",
  title: "Kernels are normal",
  uses: ["def:kernel", "def:normal"],
});
