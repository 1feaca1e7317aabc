export default remark({
  label: "rem:roadmap",
  title: "The road ahead",
  uses: ["def:group", "thm:lagrange", "def:hom", "thm:first-iso", "def:stabiliser", "thm:orbit-stabiliser"],
});
