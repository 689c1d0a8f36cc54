#!/usr/bin/env python3
"""Runs each kernel of cases.json and its rewrites on the GPU, compares their outputs and reads their counters.

Usage: measure.py > measured.json, or measure.py --compile-only where there is no GPU.
"""
import array
import concurrent.futures
import csv
import json
import pathlib
import random
import re
import subprocess
import sys
import tempfile
from typing import Any

HERE = pathlib.Path(__file__).resolve().parent
COUNTERS = {}
for operation, short in (("load", "ld"), ("store", "st")):
    COUNTERS[f"l1tex__t_sectors_pipe_lsu_mem_global_op_{short}.sum"] = f"global_{operation}_sectors"
    COUNTERS[f"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{short}.sum"] = f"shared_{operation}_wavefronts"

Record = dict[str, Any]
Words = dict[str, list[int]]


def build(source: pathlib.Path, folder: pathlib.Path) -> pathlib.Path:
    kernel = re.findall(r"__global__ void (\w+)", source.read_text())[0]
    program = folder / source.stem
    subprocess.run(["nvcc", "-O3", "-arch=sm_90", f'-DSOURCE="{source}"', f"-DKERNEL={kernel}",
                    HERE / "driver.cu", "-o", program], check=True)
    return program


def run(program: pathlib.Path, case: Record, fix: Record) -> tuple[Words, dict[str, int]]:
    """The words of every array after the launch, in the original's order, and the counters."""
    launch = dict(re.findall(r"(\w+)=(\S+)", (HERE / case["file"]).read_text().splitlines()[0]))
    command = [program, launch["grid"], launch["block"], str(fix.get("shared_bytes", case.get("shared_bytes", 0)))]
    places = {}
    for name, words in case["arguments"].items():
        if words is None:
            command.append(launch[name])
            continue
        # The host's part of a fix, as its note gives it: where word w of the original array goes.
        formula = compile(fix.get("places", {}).get(name, "w"), name, "eval")
        places[name] = [eval(formula, {"w": w}) for w in range(words)]
        numbers = random.Random(name)
        data = array.array("f", [-1] * (max(places[name]) + 1))
        for place in places[name]:
            data[place] = numbers.randrange(1, 4096) / 8
        program.with_suffix("." + name).write_bytes(data.tobytes())
        command.append(f"{program}.{name}+{launch.get(name, 0)}")

    def contents() -> Words:
        stored = {name: array.array("I", program.with_suffix("." + name).read_bytes()) for name in places}
        return {name: [stored[name][place] for place in places[name]] for name in places}

    given = contents()
    subprocess.run(command, check=True)
    output = contents()
    assert output != given, f"{program.name} wrote nothing"
    report = subprocess.run(["ncu", "--clock-control", "none", "--csv", "--metrics", ",".join(COUNTERS), *command],
                            check=True, capture_output=True, text=True).stdout
    rows = csv.DictReader(line for line in report.splitlines() if line.startswith('"'))
    return output, {COUNTERS[row["Metric Name"]]: int(row["Metric Value"].replace(",", "")) for row in rows}


def main() -> None:
    cases = json.loads((HERE / "cases.json").read_text())
    sources = [HERE / entry["file"] for case in cases for entry in [case, *case["fixes"]]]
    with tempfile.TemporaryDirectory() as folder, concurrent.futures.ThreadPoolExecutor() as pool:
        programs = dict(zip(sources, pool.map(lambda source: build(source, pathlib.Path(folder)), sources)))
        if "--compile-only" in sys.argv:
            return
        results = {}
        for case in cases:
            original, results[case["file"]] = run(programs[HERE / case["file"]], case, {})
            for fix in case["fixes"]:
                output, counters = run(programs[HERE / fix["file"]], case, fix)
                results[fix["file"]] = {**counters, "same_output": output == original}
    print("{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(found)}" for name, found in results.items()) + "\n}")


main()
