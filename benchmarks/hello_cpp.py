"""Time `irdebug run hello.cpp`, with a warm cache, against compiling it with `clang++ -g`.

The target is at most 1.5 times as long, plus one second. Run by hand.
"""

import argparse
import os
import sys

from measuring import IRDEBUG, medians, scratch, timed

HELLO = '#include <iostream>\nint main() { std::cout << "Hello, world" << std::endl; }\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args()
    source = scratch("hello.cpp", HELLO)

    def seconds(*command: object) -> float:
        before = sum(os.times()[2:4])  # of child processes that have ended
        elapsed, _ = timed(*command)
        return sum(os.times()[2:4]) - before if options.cpu_time else elapsed

    if timed(*IRDEBUG, "run", source)[1] != b"Hello, world\n":  # this fills the cache
        sys.exit("irdebug printed something else")
    theirs, ours = medians(
        options.rounds,
        lambda: seconds("clang++-22", "-g", source, "-o", scratch("hello")),
        lambda: seconds(*IRDEBUG, "run", source),
    )
    most = 1.5 * theirs + 1
    print(f"clang++ -g {theirs:.2f} s  irdebug {ours:.2f} s  target {most:.2f} s")
    sys.exit(ours > most)


if __name__ == "__main__":
    main()
