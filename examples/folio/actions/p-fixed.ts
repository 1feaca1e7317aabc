export default lemma({
  label: "lem:p-fixed",
  title: "Fixed points modulo a prime",
  uses: ["def:fixed", "thm:orbit-stabiliser"],
  lean: { ref: "groups:card_fixed_mod" },
});
