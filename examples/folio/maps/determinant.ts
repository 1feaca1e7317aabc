export default example({
  label: "ex:determinant",
  title: "The determinant",
  uses: ["def:hom"],
});
