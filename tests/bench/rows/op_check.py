"""The instructions of one valid FlashAttn check: all that tv_decide() runs."""
import re
import subprocess

from bench.measure import Row
from harness import BUILD

ROUNDS = 100


def instructions(example):
    done = subprocess.run(
        ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", "--toggle-collect=tv_decide",
         BUILD / "tests/bench_op_check", example, str(ROUNDS)], capture_output=True, text=True, check=True)
    return int(re.search(r"Collected : (\d+)", done.stderr)[1]) / ROUNDS


def rows():
    # The rules about values loop over them, so a call that gives some has no fixed target.
    count, with_values = instructions("causal"), instructions("paged")
    yield Row("One valid FlashAttn check in-process (causal, BSND)",
              f"{count:,.0f} instructions (paged, with values: {with_values:,.0f})", "", count, "instructions",
              at_most=20000)
