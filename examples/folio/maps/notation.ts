export default remark({
  label: "rem:notation",
  title: "Notation",
});
