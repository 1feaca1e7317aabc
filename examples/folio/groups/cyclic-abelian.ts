export default proposition({
  label: "prop:cyclic-abelian",
  title: "Cyclic groups commute",
  uses: ["def:cyclic", "def:abelian", "lem:power-laws"],
});
