export default proposition({
  label: "prop:burnside",
  title: "Burnside's lemma",
  uses: ["cor:average", "def:orbit"],
  lean: { ref: "groups:burnside" },
});
