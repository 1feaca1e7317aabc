export default chapter({
  title: "Homomorphisms",
  sections: [
    section({
      title: "Maps and quotients",
      label: "sec:maps-and-quotients",
      blocks: [
        "hom",
        "hom-identity",
        "kernel",
        "image",
        "injective",
        "kernel-normal",
        "quotient",
        "normal",
        "iso",
        "first-iso",
        "first-iso-proof",
        "first-iso-diagram",
        "counting",
        "first-iso-remark",
        "sign",
        "determinant",
        "remainders",
        "notation",
      ],
    }),
    section({
      title: "Counting with symmetry",
      label: "sec:counting-with-symmetry",
      blocks: ["cayley", "class-equation", "cauchy"],
    }),
  ],
});
