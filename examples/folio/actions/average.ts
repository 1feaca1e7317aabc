export default corollary({
  label: "cor:average",
  title: "Transitive actions",
  uses: ["prop:burnside"],
});
