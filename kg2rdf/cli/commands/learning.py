"""`kg2rdf ontology learn`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from kg2rdf.base.settings import ONTOLOGY_NAME
from kg2rdf.base.text import count
from kg2rdf.cli import console
from kg2rdf.cli.options import JsonOption, VaultOptions, option, with_vault_options

if TYPE_CHECKING:
    from kg2rdf.schema import LearnedSchema


def show_learned(learned: "LearnedSchema") -> None:
    """What a draft that went to a file holds."""
    size = f"{count(len(learned.types), 'type')} and {count(len(learned.fields), 'field')}"
    console.say(f"Learned {size} from {count(learned.notes, 'note')}.")
    if used := [f"{name} ({notes:,})" for name, notes in learned.types.items() if notes]:
        console.say("  " + console.join_at_most(used, 8, ", "))
    for remark in learned.remarks:
        for line in console.message_lines(remark):
            console.say(line)
    if learned.drift:
        console.say("These seem to be spellings of one another. To mend one, run it in the vault:")
        for drift in console.first_few(learned.drift, 10):
            console.say(f"  {drift}")


@with_vault_options
def learn(
    options: VaultOptions,
    output: Annotated[
        Path | None, option("FILE", "A new file to write. Default: stdout.", "--output", "-o")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Draft types and field rules from the notes, and report spellings that have drifted.

    Nothing is overwritten. Beside an ontology of your own, the draft holds only additions to it.

    \b
    Examples:
      kg2rdf ontology learn
      kg2rdf ontology learn --output edge-ontology.yaml
    """
    from kg2rdf import schema

    vault = options.open()
    learned = schema.learn(vault, output)
    if as_json:
        return console.emit_json(learned.to_json())
    if not learned.output:
        return console.document(learned.text)
    show_learned(learned)
    console.say(f"Wrote {learned.output}")
    if learned.adds_to:
        console.say(f"It holds only additions. Copy those that you want into {learned.adds_to}.")
    elif learned.output.resolve() == vault.root / ONTOLOGY_NAME:
        console.say("Next: read it, and `kg2rdf validate` checks the notes against it.")
    else:
        trial = console.shell_command("validate", "--ontology", str(output))
        console.say(f"Next: `{trial}` tries it. As {ONTOLOGY_NAME} in the vault, every command uses it.")
