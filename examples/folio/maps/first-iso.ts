export default theorem({
  label: "thm:first-iso",
  title: "First isomorphism theorem",
  uses: ["def:iso", "def:quotient", "def:image", "lem:kernel-normal"],
});
