"""Check that `irdebug bisect` blames no pass on csmith's programs. Run by hand.

Needs csmith with its headers, and clang. Seeds are taken in order. One whose program does not
end within --max-steps is listed and does not count. Other flags go to `irdebug bisect`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path


def bisect(seed: int, folder: Path, flags: list[str]) -> dict:
    source = folder / f"{seed}.c"
    subprocess.run(["csmith", "--seed", str(seed), "-o", source], cwd=folder, check=True)
    command = [sys.executable, "-m", "irdebug", "bisect", source, "--json", *flags]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if not done.stdout:
        sys.exit(f"seed {seed}: {done.stderr.decode()[-2000:]}")
    return json.loads(done.stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--max-steps", default="3000000")
    parser.add_argument("--headers", default="/usr/include/csmith")
    options, others = parser.parse_known_args()
    flags = ["-I", options.headers, "--max-steps", options.max_steps, *others]
    verdicts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in count(options.first_seed):
            started = time.monotonic()
            found = bisect(seed, Path(folder), flags)
            case = found["case"] or {}
            too_long = case and case["a"]["status"] == "limit"
            verdict = "too long" if too_long else found["verdict"]
            verdicts[verdict] += 1
            error = case and (case["a"]["error"] or (case["b"] or {}).get("error"))
            why = error["message"] if error else case.get("doubt") or found["problem"] or ""
            seconds = time.monotonic() - started
            print(f"seed {seed:>3}  {verdict:<9} {seconds:5.1f} s  {why}", flush=True)
            if verdicts.total() - verdicts["too long"] == options.programs:
                break
    print(", ".join(f"{number} {verdict}" for verdict, number in verdicts.items()))
    return int(verdicts["ok"] != options.programs)


if __name__ == "__main__":
    sys.exit(main())
