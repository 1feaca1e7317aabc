"""The one code path that writes users' files: whole or not at all, inside the root, never over news."""

from kg2rdf.session.writer.change import Change, Refused, SaveSetAside, git_header, recode
from kg2rdf.session.writer.moving import move
from kg2rdf.session.writer.vetting import hard_link_notices, inside, read, vet
from kg2rdf.session.writer.writing import write, write_all

__all__ = [
    "Change",
    "Refused",
    "SaveSetAside",
    "git_header",
    "hard_link_notices",
    "inside",
    "move",
    "read",
    "recode",
    "vet",
    "write",
    "write_all",
]
