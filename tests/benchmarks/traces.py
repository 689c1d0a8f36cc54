#!/usr/bin/env python3
"""Times `coalescope analyze FILE --json` on generated traces, against md5sum on the same file.

The target is 1.5 times md5sum's time in 200 MB of memory, and 300 MB for files of ten times the size. The exit status
is 1 if it is missed, or if the totals differ from those that this script works out as it writes the trace.
"""

import argparse
import json
import os
import pathlib
import random
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
HEAP = 0x7F0000000000
WARPS = 8
PIECE_BYTES = 4_000_000

Lanes = dict[int, int]
Accesses = list[tuple[str, Lanes]]


def warp_accesses(rng: random.Random, warp: int, scattered_only: bool) -> Accesses:
    """One warp's accesses as (opcode, {lane: address}): a tile's worth of a kernel with some of every pattern."""
    def run(first: int, stride: int, lanes: int = 32) -> Lanes:
        return {lane: first + lane * stride for lane in range(lanes)}

    def gather() -> Lanes:
        return {lane: HEAP + 4 * rng.randrange(1 << 24) for lane in range(32) if lane == 0 or rng.random() < 0.9}

    if scattered_only:
        return [("LDG.E", gather()) for _ in range(8)]
    base = HEAP + 4096 * warp
    return [
        ("LDG.E", run(base, 4)),
        ("LDG.E.64", run(base + 8, 8)),
        ("LDG.E", run(base + 4 * (warp % 32), 4096)),
        ("LDG.E", gather()),
        ("STS", run(1024 + 132 * (warp % WARPS), 4)),
        ("LDS", run(1024 + 4 * (warp % WARPS), 128)),
        ("LDS.128", {lane: 1024 + 16 * (lane % 8) + 512 * (lane // 8) for lane in range(32)}),
        ("STG.E", run(base, 4, rng.choice([32, 32, 32, 17]))),
    ]


def nvbit_block(block: int, warps: list[Accesses]) -> str:
    """Warps take turns, as they do on a GPU."""
    lines = []
    for turn in zip(*warps):
        for warp, (opcode, lanes) in enumerate(turn):
            addresses = "".join(f"0x{lanes.get(lane, 0):016x} " for lane in range(32))
            lines.append(f"MEMTRACE: CTX 0x000055d0c0de0000 - grid_launch_id 0 - CTA {block},@,0 - warp {warp} - "
                         f"{opcode} - {addresses}\n")
    return "".join(lines)


def accelsim_block(block: int, warps: list[Accesses]) -> str:
    """Three instructions in four do not access memory."""
    lines = [f"#BEGIN_TB\n\nthread block = {block},@,0\n"]
    for warp, accesses in enumerate(warps):
        lines.append(f"\nwarp = {warp}\ninsts = {4 * len(accesses)}\n")
        for step, (opcode, lanes) in enumerate(accesses):
            addresses = list(lanes.values())
            deltas = [b - a for a, b in zip(addresses, addresses[1:])]
            even = len(set(deltas)) == 1 and max(lanes) == len(lanes) - 1
            payload = " ".join(["1" if even else "2", hex(addresses[0]), *map(str, deltas[:1] if even else deltas)])
            pc, mask = 64 * step, sum(1 << lane for lane in lanes)
            lines.append(f"{pc:04x} ffffffff 1 R4 IMAD.WIDE 2 R{step} R17 0 0 \n"
                         f"{pc + 16:04x} ffffffff 0 ISETP.GE.AND 1 R4 0 0 \n"
                         f"{pc + 32:04x} {mask:08x} 1 R8 {opcode} 1 R4 4 {payload} 0 \n"
                         f"{pc + 48:04x} ffffffff 1 R9 FFMA 3 R8 R12 R9 0 0 \n")
    return "".join(lines) + "\n#END_TB\n\n"


FORMATS = {
    "NVBit": ("MEMTRACE: CTX 0x000055d0c0de0000 - LAUNCH - Kernel pc 0x00007f0000000000 - Kernel name mixed(float*) - "
              "grid launch id 0\n", nvbit_block),
    "Accel-Sim": ("-kernel name = _Z5mixedPf\n-kernel id = 1\n-binary version = 90\n-nvbit version = 1.7\n"
                  "-accelsim tracer version = 5\n\n", accelsim_block),
}


def write_trace(path: pathlib.Path, name: str, size: int, scattered_only: bool) -> int:
    """Writes one row of blocks over and over, as the rows of a grid. Returns the sectors of all global loads."""
    header, write_block = FORMATS[name]
    rng = random.Random(1)
    piece, sectors, block = bytearray(), 0, 0
    while len(piece) < PIECE_BYTES:
        warps = [warp_accesses(rng, block * WARPS + warp, scattered_only) for warp in range(WARPS)]
        sectors += sum(len({address // 32 for address in lanes.values()})
                       for accesses in warps for opcode, lanes in accesses if opcode.startswith("LDG"))
        piece += write_block(block, warps).encode()
        block += 1
    rows = -(-size // len(piece))
    with open(path, "wb") as file:
        file.write(header.encode())
        for row in range(rows):
            file.write(piece.replace(b"@", str(row).encode()))
        os.fsync(file.fileno())
    return sectors * rows


def measure(command: list[str | pathlib.Path]) -> tuple[float, float, bytes]:
    """Returns seconds, peak memory in MB and the output. The memory is never below this script's own."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=ROOT / "build/release/coalescope")
    parser.add_argument("--megabytes", type=int, default=400)
    parser.add_argument("--runs", type=int, default=3, help="the best time of this many counts")
    parser.add_argument("--format", choices=FORMATS, help="only this one")
    parser.add_argument("--scattered", action="store_true", help="make every access a random gather, the worst case")
    options = parser.parse_args()

    passed = True
    for name in [options.format] if options.format else FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "trace")
            sectors = write_trace(path, name, options.megabytes * 1_000_000, options.scattered)
            runs = [(measure(["md5sum", path]), measure([options.program, "analyze", path, "--json"]))
                    for _ in range(options.runs)]
        hashing, analysing = min(run[0][0] for run in runs), min(run[1][0] for run in runs)
        memory = max(run[1][1] for run in runs)
        right = json.loads(runs[0][1][2])["totals"]["global"]["load"]["sectors"] == sectors
        print(f"{name}, {options.megabytes} MB: {analysing:.2f} s, {analysing / hashing:.2f} × md5sum's "
              f"{hashing:.2f} s; {memory:.0f} MB; totals {'right' if right else 'WRONG'}")
        passed &= right and analysing <= 1.5 * hashing and memory < (200 if options.megabytes <= 400 else 300)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
