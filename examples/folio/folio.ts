export default paper({
  title: "A short course on groups",
  chapters: [
    chapterRef({ dir: "tour" }),
    chapterRef({ dir: "groups" }),
    chapterRef({ dir: "maps" }),
    chapterRef({ dir: "actions" }),
  ],
});
