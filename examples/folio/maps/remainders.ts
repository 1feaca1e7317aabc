export default example({
  label: "ex:remainders",
  title: "Remainders",
  uses: ["def:quotient"],
});
