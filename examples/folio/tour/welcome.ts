export default prose({
  foreshadows: ["thm:cayley"],
});
