export default theorem({
  label: "thm:orbit-stabiliser",
  title: "Orbit–stabiliser theorem",
  uses: ["def:orbit", "def:stabiliser", "def:index"],
  lean: { ref: "groups:card_orbit" },
});
