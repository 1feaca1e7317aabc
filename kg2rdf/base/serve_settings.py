"""`[serve]` in kg2rdf.toml, which the server goes by and `doctor` checks."""

import dataclasses

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.settings import Settings


@dataclasses.dataclass(frozen=True)
class ServeSettings:
    """Who may connect is not here: a vault from elsewhere must not decide that."""

    port: int = 7337
    time_limit: float = 30.0
    memory_limit: int = 1024
    workers: int = 8


def serve_settings(settings: Settings, **options: float | None) -> ServeSettings:
    """An option that is not None wins over the file."""
    given = {name: value for name, value in options.items() if value is not None}
    chosen = dataclasses.replace(settings.table("serve", ServeSettings()), **given)  # type: ignore[arg-type]
    for name, value in vars(chosen).items():
        if name == "port" and not 0 <= value <= 65535:
            problem = f"The port must be from 1 to 65535, or 0 for any free one, not {value}."
        elif name != "port" and not value > 0:
            problem = f"The setting {name} must be more than 0, not {value}."
        else:
            continue
        raise Kg2rdfError(problem) if name in given else settings.config.error(problem, name)
    return chosen
