export default lemma({
  label: "lem:coset-size",
  title: "Cosets are equal in size",
  uses: ["def:coset", "lem:cancellation"],
  lean: { ref: "groups:card_coset" },
});
