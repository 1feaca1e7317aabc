"""Keeps track of LaTeX's groups, and of the switches and macros that are changed inside one.

Braces may be a group, which undoes such a change, or an argument, which does not. So after them either may hold.
"""

from kg2rdf.paper.tex_macros import Macro, Macros


class Groups:
    def __init__(self, macros: Macros, switches: dict[str, bool | None]):
        self._macros, self._switches = macros, switches
        self._open: list[list[tuple[str, Macro | None]]] = []
        """For each group, the names changed in it, with the earlier macro of one that is no switch."""

    def enter(self) -> None:
        self._open.append([])

    def note_change(self, name: str, earlier: Macro | None = None) -> None:
        if self._open:
            self._open[-1].append((name, earlier))

    def leave(self) -> None:
        """There may be none to leave, if it was entered by a macro that was passed over."""
        for name, earlier in self._open.pop() if self._open else ():
            if earlier:
                self._macros.define(name, earlier, certain=False)
            else:
                self._switches[name] = None
