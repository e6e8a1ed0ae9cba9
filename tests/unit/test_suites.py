"""Runs each Check suite, so that one command runs and counts all the tests."""
import subprocess
from pathlib import Path

import pytest

from harness import BUILD


@pytest.mark.parametrize("name", sorted(source.stem for source in Path(__file__).parent.glob("*.c")))
def test_check_suite(name):
    done = subprocess.run([BUILD / "tests" / f"unit_{name}"], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
