export default definition({
  label: "def:order",
  title: "Order",
  uses: ["def:power"],
  lean: { ref: "groups:order" },
});
