export default corollary({
  label: "cor:order-divides",
  title: "Orders divide",
  uses: ["thm:lagrange", "def:order"],
  lean: { ref: "groups:order_dvd_card" },
});
