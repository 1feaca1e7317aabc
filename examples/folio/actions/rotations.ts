export default example({
  label: "ex:rotations",
  title: "Rotations of a cube",
  uses: ["def:orbit"],
});
