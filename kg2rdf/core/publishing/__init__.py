"""The vault as linked data: its notes as things, in terms that a stranger's tool can use."""
