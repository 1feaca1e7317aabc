export default proof({
  label: "prf:first-iso",
  uses: ["lem:injective"],
  of: "thm:first-iso",
});
