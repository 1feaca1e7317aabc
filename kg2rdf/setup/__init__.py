"""Sets a vault up, guards it with git hooks, and checks that all is well."""

from kg2rdf.setup.checkup import Check, Checkup, doctor
from kg2rdf.setup.hooks import Hook, HookResult, install_hooks, uninstall_hooks
from kg2rdf.setup.staged import StagedResult, validate_staged, warm
from kg2rdf.setup.starter import InitResult, init

__all__ = [
    "Check",
    "Checkup",
    "Hook",
    "HookResult",
    "InitResult",
    "StagedResult",
    "doctor",
    "init",
    "install_hooks",
    "uninstall_hooks",
    "validate_staged",
    "warm",
]
