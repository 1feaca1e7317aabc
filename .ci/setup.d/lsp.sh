# The language server is tried in a real Neovim. Debian's is older than 0.11, which the manual's set-up needs.
[ -x "$CI_WORK/nvim/bin/nvim" ] || micromamba create --quiet --yes --prefix "$CI_WORK/nvim" -c conda-forge "nvim>=0.11"
ln -sf "$CI_WORK/nvim/bin/nvim" "$CI_WORK/venv/bin/nvim"
