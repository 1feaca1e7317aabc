"""The library words its remedies for the command line. This words them for the explorer."""

import os
import re
from collections.abc import Iterable

from kg2rdf.session.vault import Vault

_REMEDIES = {
    r"Give --param (\w+)=NOTE\.": r'Choose one in the field "\1".',
    r"`kg2rdf query --list` shows the names\.": "The Query page lists the names.",
    r"`kg2rdf ontology show` lists them\.": "The field suggests them.",
    r"only `query --allow-service` may do": "the explorer never does. Query the vault alone",
    r", or query with --engine reference": "",
    r"give it with --data FILE": "list it under `data` in kg2rdf.toml",
    r"Ask again with inference on\.": 'Untick "Only what the notes say".',
    r" A higher --limit raises it\.": "",
}


def for_the_page(message: str) -> str:
    for pattern, remedy in _REMEDIES.items():
        message = re.sub(pattern, remedy, message)
    return message


def from_root(vault: Vault, notices: Iterable[str]) -> list[str]:
    """Each once, naming files by their path in the vault."""
    return [text.replace(f"{vault.root}{os.sep}", "") for text in dict.fromkeys(notices)]
