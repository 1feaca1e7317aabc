export default conjecture({
  label: "conj:coset-covers",
  title: "Herzog–Schönheim conjecture",
  uses: ["def:coset", "def:index"],
});
