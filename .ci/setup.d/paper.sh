# The tests of `paper draw` render SVG, and those of `paper check` make Git repositories.
debian graphviz git
