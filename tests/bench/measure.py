"""What each module in rows/ uses. A module has a function rows() that yields Row."""
import statistics
import subprocess
from dataclasses import dataclass

from harness import BUILD


@dataclass
class Row:
    work: str
    ours: str  # what was measured, with its unit
    peer: str  # the peer's name and its figure in the same run; "" if there is none
    figure: float  # what the target is about: usually the ratio of the two
    unit: str  # of the figure, such as "x its time"
    at_most: float | None = None
    at_least: float | None = None

    def holds(self):
        return ((self.at_most is None or self.figure <= self.at_most)
                and (self.at_least is None or self.figure >= self.at_least))


def interleaved(*measurements, rounds=7):
    """Calls each in turn, `rounds` times over, and returns the median of what each returned."""
    runs = [[measurement() for measurement in measurements] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*runs)]


def program(name, *arguments):
    """Runs the program built from tests/bench/NAME.c, and returns the numbers that it prints."""
    done = subprocess.run([BUILD / "tests" / f"bench_{name}", *map(str, arguments)],
                          stdout=subprocess.PIPE, text=True, check=True)
    return [float(word) for word in done.stdout.split()]
