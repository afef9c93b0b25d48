"""Time a tiled 64x64 matrix product, with race detection, against Oclgrind. Run by hand."""

from measuring import DEMOS, IRDEBUG, medians, scratch, timed

CELLS = 64 * 64
INPUT = f"<size={4 * CELLS} float range=0:1:{CELLS - 1}>"
LAUNCH = ["kernel_matmul.cl", "matmul", "64 64 1", "16 16 1", INPUT, INPUT]
OURS = [
    *["run", DEMOS / "kernel_matmul.ll", "--grid=4,4", "--block=16,16"],
    *[f"--arg=float:0..{CELLS - 1}"] * 2,
    *[f"--arg=float*{CELLS}", "--arg=64"],
]


def main() -> None:
    lines = [*LAUNCH, f"<size={4 * CELLS} float dump fill=0>", "<size=4 int fill=64>", ""]
    theirs = ["oclgrind-kernel", "--data-races", scratch("matmul.sim", "\n".join(lines))]
    commands = [theirs, [*theirs, "--num-threads", "1"], [*IRDEBUG, *OURS]]
    *peers, ours = medians(3, *(lambda run=run: timed(*run, cwd=DEMOS)[0] for run in commands))
    print(f"irdebug {ours:.2f} s")
    for name, peer in zip(("oclgrind", "oclgrind on one thread"), peers, strict=True):
        print(f"{name} {peer:.2f} s; irdebug takes {ours / peer:.1f} times as long")


if __name__ == "__main__":
    main()
