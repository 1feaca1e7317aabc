export default table({
  label: "tbl:klein",
  title: "Products in the four-group",
  uses: ["ex:klein"],
});
