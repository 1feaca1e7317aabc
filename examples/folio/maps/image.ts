export default definition({
  label: "def:image",
  title: "Image",
  uses: ["def:hom"],
});
