export default definition({
  label: "def:group",
  title: "Group",
  lean: { ref: "groups:Group" },
});
