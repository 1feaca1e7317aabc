export default chapter({
  title: "Actions",
  sections: [
    section({
      title: "Orbits",
      label: "sec:orbits",
      blocks: [
        "action",
        "faithful",
        "action-hom",
        "rotations",
        "orbit",
        "stabiliser",
        "orbit-stabiliser",
      ],
    }),
    Object.freeze({
      title: "Fixed points",
      label: "sec:fixed-points",
      blocks: [
        "fixed",
        "conjugation",
        "p-fixed",
        "burnside",
        "average",
      ],
    }),
    section({
      title: "An open question",
      label: "sec:an-open-question",
      blocks: ["coset-covers"],
    }),
  ],
});
