export default definition({
  label: "def:orbit",
  title: "Orbit",
  uses: ["def:action"],
  lean: { ref: "groups:orbit" },
});
