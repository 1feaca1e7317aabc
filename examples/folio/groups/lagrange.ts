export default theorem({
  label: "thm:lagrange",
  title: "Lagrange's theorem",
  uses: ["def:index"],
  proofs: ["prf:lagrange"],
  lean: { ref: "groups:lagrange" },
});
