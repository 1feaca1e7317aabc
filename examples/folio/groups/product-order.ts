export default lemma({
  label: "lem:product-order",
  title: "Orders in a product",
  uses: ["def:product", "def:order"],
  examples: ["ex:klein"],
});
