import re
import subprocess

import pytest

from harness import BUILD, ROOT, environment


@pytest.mark.plain
@pytest.mark.skipif(BUILD != ROOT / "build", reason="the quickstart builds there")
def test_it_shows_a_fault_the_cache_and_the_record(folder):
    done = subprocess.run([ROOT / "deploy/quickstart"], cwd=folder, env=environment(folder), text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout
    _, _, first, again, _, record = done.stdout.split("\n== ")
    assert "error[flash_attn.mask.shape]" in first and "daemon: 0 of" in first
    assert re.search(r"daemon: (\d+) of \1 answered from its cache, \1 recorded", again)
    assert "quickstart" in record and "FlashAttn" in record
