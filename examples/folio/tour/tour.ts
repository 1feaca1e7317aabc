export default chapter({
  title: "A tour",
  tabLabel: "Tour",
  sections: [
    section({
      title: "What lies ahead",
      label: "sec:what-lies-ahead",
      blocks: ["welcome", "clock", "roadmap"],
    }),
  ],
});
