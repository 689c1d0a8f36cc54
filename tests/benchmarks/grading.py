#!/usr/bin/env python3
"""Times `coalescope grade` on 30 and on 300 hand-ins. It fails if the second takes over ten times as long."""

import json
import pathlib
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data/homework"


def seconds_to_grade(students: int) -> float:
    hand_in = json.loads((DATA / "hand-in.json").read_text())
    with tempfile.TemporaryDirectory() as folder:
        for student in range(students):
            hand_in["name"] = f"Student {student}"
            hand_in["work"][2]["set"]["pitch"] = student
            pathlib.Path(folder, f"{student}.json").write_text(json.dumps(hand_in))
        times = []
        for _ in range(5):
            start = time.perf_counter()
            subprocess.run([ROOT / "build/release/coalescope", "grade", DATA / "lesson.coalescope", folder, "--json"],
                           check=True, stdout=subprocess.DEVNULL)
            times.append(time.perf_counter() - start)
    return min(times)


few, many = seconds_to_grade(30), seconds_to_grade(300)
print(f"30 hand-ins: {few:.3f} s; 300: {many:.3f} s, {many / few:.1f} times as long")
sys.exit(many > 10 * few)
