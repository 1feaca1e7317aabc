export default remark({
  label: "rem:first-iso",
  title: "Images are quotients",
  interprets: "thm:first-iso",
});
