export default proof({
  label: "prf:lagrange",
  uses: ["lem:coset-size", "lem:coset-partition"],
});
