export default theorem({
  label: "thm:cauchy",
  title: "Cauchy's theorem",
  uses: ["def:action", "def:fixed", "lem:p-fixed", "def:order"],
  lean: { ref: "groups:cauchy" },
});
