export default chapter({
  title: "Groups",
  sections: [
    section({
      title: "Basics",
      label: "sec:basics",
      blocks: [
        "intro",
        "group",
        "unique-identity",
        "unique-inverse",
        "cancellation",
        "abelian",
        "integers",
        "power",
        "power-laws",
        "order",
        // Subgroups
        "subgroup",
        "subgroup-test",
        "intersection",
        "generated",
        "cyclic",
        "cyclic-abelian",
        "even",
        "centre",
        "centre-subgroup",
      ],
    }),
    section({
      title: "Cosets",
      label: "sec:cosets",
      blocks: [
        "coset-size",
        "coset-partition",
        "index",
        "coset",
        "lagrange",
        "lagrange-proof",
        "order-divides",
      ],
    }),
    section({
      title: "Products",
      label: "sec:products",
      blocks: ["product", "product-order"],
    }),
    section({
      title: "The four-group",
      label: "sec:the-four-group",
      blocks: ["klein", "klein-table"],
    }),
  ],
});
