export default diagram({
  label: "dia:first-iso",
  title: "The factorisation",
  uses: ["thm:first-iso"],
});
