"""The Python package of the build under test."""
import importlib
import sys

from harness import BUILD


def load():
    """Call it from a fixture: a sanitized build has no package, and its tests are only collected."""
    if str(BUILD / "python") not in sys.path:
        sys.path.insert(0, str(BUILD / "python"))
    return importlib.import_module("tensorvet")
