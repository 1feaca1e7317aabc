"""The hooks' private git repository serves these tests too."""

from tests.setup.conftest import _private_git, make_repo, repo

__all__ = ["_private_git", "make_repo", "repo"]
