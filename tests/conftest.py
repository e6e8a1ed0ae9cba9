import tempfile
from pathlib import Path

import pytest

from harness import Daemon


@pytest.fixture
def folder():
    """An empty folder whose path is short enough for a Unix socket, which pytest's may not be."""
    with tempfile.TemporaryDirectory(prefix="tv-") as path:
        yield Path(path)


@pytest.fixture
def daemon(folder):
    with Daemon(folder) as running:
        yield running
