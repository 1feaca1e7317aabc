export default example({
  label: "ex:klein",
  title: "Klein's four-group",
});
