"""Rule tests are data: each cases_*.py here has a list CASES of fails(...) and passes(...)."""
from dataclasses import dataclass


@dataclass
class Case:
    rule: str
    description: dict
    reported: set  # exactly the ids of its diagnostics
    verdict: str | None  # None: invalid if a diagnostic is an error, else valid
    says: str = ""  # in the message or hint of one of the rule's diagnostics
    options: tuple = ()


def fails(rule, description, also=(), verdict=None, says="", options=()):
    return Case(rule, description, {rule, *also}, verdict, says, tuple(options))


def passes(rule, description, also=(), verdict=None, options=()):
    """A near miss: the rule runs, and holds."""
    return Case(rule, description, set(also), verdict, "", tuple(options))
