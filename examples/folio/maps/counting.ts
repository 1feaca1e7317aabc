export default equation({
  label: "eq:counting",
  title: "Counting by the kernel",
  uses: ["thm:first-iso"],
});
