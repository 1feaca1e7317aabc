export default theorem({
  label: "thm:class-equation",
  title: "Class equation",
  uses: ["def:action", "def:orbit", "def:conjugation", "thm:orbit-stabiliser", "def:centre"],
});
